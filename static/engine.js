// Starts the engine's workers. A first visit runs a starter, which is a part of the engine, until the
// whole has arrived. `worker-boot.js` is the other side, and `docs/offline.md` has the design.
/* oxlint-disable no-unused-vars -- `boot.js` uses it */

const engine = (() => {
  /** @type {(module: WebAssembly.Module) => void} */
  let arrive;
  /** Resolves once the whole has arrived, whether the page or a worker fetched it. @type {Promise<WebAssembly.Module>} */
  const whole = new Promise((resolve) => (arrive = resolve));
  let ownFetch = new AbortController();
  const fetchWhole = untilDone(async () => {
    const module = await compile(index.worker, ownFetch.signal);
    arrive(module);
    return module;
  });

  /** The latest worker to wait for the whole, for as long as its download goes well. @type {Worker | undefined} */
  let fetcher;
  let hasMissed = false;
  /** @type {((value: void) => void) | undefined} */
  let reportOutOfReach;

  /** The starter that can show what the address names. A wrong guess costs only time. */
  async function starter() {
    const address = new URLSearchParams(location.hash.slice(1));
    const listings = [...address.getAll("listing"), ...address.getAll("against")];
    const needsTree = address.has("tree") || address.has("local") || listings.some((it) => it.startsWith("search:"));
    const starters = index.site?.starters;
    if (!starters?.listing || needsTree || (await isKept(/** @type {Link} */ (index.worker)))) return undefined;
    // A listing that a link carries, or that was published, is a review file.
    const isSeed = (/** @type {string} */ name) => index.seeds.some((seed) => seed.name === name);
    return !address.has("data") && listings.every(isSeed) ? starters.listing : starters.review;
  }

  const firstModule = untilDone(async () => {
    const link = await starter();
    return link ? WebAssembly.compile(await unpack(download(link))) : fetchWhole();
  });

  /** @param {Worker} worker @param {FetchNews} news */
  function hear(worker, { fetching }) {
    fetcher = fetching === "begun" ? worker : undefined;
    if (fetching === "begun") {
      // A worker cannot wait for the page's download, so its own takes the place of that.
      hasMissed = true;
      ownFetch.abort();
      ownFetch = new AbortController();
    } else if (fetching === "failed") {
      reportOutOfReach?.();
    } else {
      keep(/** @type {Link} */ (index.worker).url, new Response(fetching.packed));
      compileUnpacked(index.worker, fetching.unpacked).then(arrive);
    }
  }

  async function spawn() {
    const worker = new Worker(workerScript);
    worker.addEventListener("message", (event) => {
      if (!event.data.fetching) return;
      event.stopImmediatePropagation();
      hear(worker, event.data);
    });
    try {
      const module = await Promise.race([whole, firstModule()]);
      if (module === (await Promise.race([whole, null]))) {
        worker.postMessage({ module });
      } else {
        const url = new URL(/** @type {Link} */ (index.worker).url, location.href).href;
        worker.postMessage({ module, rest: { url, unpacker: await unpackerModule() } });
        whole.then((later) => worker.postMessage({ module: later }));
      }
    } catch (error) {
      worker.terminate();
      throw error;
    }
    fetcher = undefined;
    return worker;
  }

  /** Resolves once the whole has arrived, or has proved out of reach. */
  async function complete() {
    if (!hasMissed) await fetchWhole().catch(() => {});
    if (fetcher) await whole;
  }

  return {
    firstModule,
    spawn,
    complete,
    isFetching: () => fetcher !== undefined,
    /** @returns {Promise<void>} */
    outOfReach: () => new Promise((resolve) => (reportOutOfReach = resolve)),
  };
})();
