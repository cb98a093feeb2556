// Starts the page in both builds, and does what cannot wait for WebAssembly. `src/site/boot.rs`
// is the other side of `refsiftBoot`.

/** Leaves the network to the first listing before the rest of the engine and the offline copy are fetched. */
const OFFLINE_COPY_DELAY_MS = 500;

/** How long to wait for a newer list of trees, which holds up the whole page, if there is an earlier one. */
const LIST_PATIENCE_MS = 3000;
/** Likewise for a tree's manifest. An earlier one may show older code, so it is the last resort. */
const MANIFEST_PATIENCE_MS = 20_000;

/**
 * A file that keeps its address when it changes: the site's, or else the copy from an earlier visit.
 * @param {string} url
 */
async function loadLatest(url, patience = MANIFEST_PATIENCE_MS) {
  const opening = globalThis.caches?.open(`${storageName} lists`);
  const earlier = opening?.then((cache) => cache.match(url)).catch(() => undefined);
  const fresh = fetch(url, { cache: "no-cache" }).then(async (response) => {
    const { ok, status } = response;
    if (!ok) throw new Error(`the site answered with status ${status}`, { cause: status });
    const blob = await response.blob();
    await unlessSlow(opening?.then((cache) => cache.put(url, new Response(blob))));
    return blob;
  });
  const timeout = new Promise((_, reject) => setTimeout(reject, patience));
  return Promise.race([fresh, timeout]).catch(async (error) => {
    const copy = error?.cause === 404 ? undefined : await earlier;
    return copy ? copy.blob() : fresh;
  });
}

/** Resolves once a deployment other than this page's is ready to work offline. */
async function workOffline() {
  const container = navigator.serviceWorker;
  if (!index.site || !container) return new Promise(() => {});
  const { build } = index.site;
  const tidy = () => container.controller?.postMessage({ tidyFor: build });
  const askForBuild = () => container.controller?.postMessage("which build?");
  const updated = new Promise((resolve) => {
    container.onmessage = ({ data }) => (data === build ? tidy() : resolve(undefined));
  });
  container.addEventListener("controllerchange", askForBuild);
  await completed;
  await Promise.all(keeping);
  tidy();
  // Both fail when offline, or where storage is refused.
  const check = async () => {
    const registration = await container.register("service-worker.js");
    if (!registration.installing) await registration.update();
    // A worker that is about to be replaced may be older than this page.
    if (!registration.installing && !registration.waiting) askForBuild();
  };
  const checkIfVisible = () => document.hidden || check().catch(() => {});
  check().catch(() => {});
  document.addEventListener("visibilitychange", checkIfVisible);
  addEventListener("online", checkIfVisible);
  return updated;
}

async function start() {
  await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  // The single file cannot fetch itself, so it remembers how it looked before the app ran.
  const pristine = /** @type {Element} */ (document.documentElement.cloneNode(true));
  pristine.querySelector("#refsift-report")?.remove();
  const boot = {
    storageName,
    load: (/** @type {string} */ asset) => loadFile(JSON.parse(asset)),
    spawnWorker: engine.spawn,
    isFetchingEngine: engine.isFetching,
    engineOutOfReach: engine.outOfReach,
    loadLatest,
    siteList: () => siteList,
    updated: () => updated,
    ownSource: () => `<!doctype html>\n${pristine.outerHTML}\n`,
  };
  Object.assign(globalThis, { refsiftBoot: boot });
  await wasm_bindgen({ module_or_path: await pageModule });
}

const pageModule = compile(index.page);
// Whoever needs one of these reports its failure.
const completed = Promise.allSettled([pageModule, engine.firstModule()])
  .then(() => new Promise((resolve) => setTimeout(resolve, OFFLINE_COPY_DELAY_MS)))
  .then(engine.complete);
const siteList = index.site
  ? loadLatest("trees/index.json", LIST_PATIENCE_MS).then(
      (blob) => blob.text(),
      (error) => (error.cause === 404 ? null : Promise.reject(error)),
    )
  : Promise.resolve(null);
siteList.catch(() => {});
const updated = workOffline().catch(() => new Promise(() => {}));

start().catch((error) => {
  const alert = document.createElement("p");
  alert.setAttribute("role", "alert");
  const advice =
    error.name === "CompileError" || error.name === "ReferenceError"
      ? " It needs WebAssembly with SIMD: Chrome 123, Firefox 121, Safari 17.5 or later."
      : "";
  alert.textContent = `refsift could not start: ${error.message}.${advice}`;
  document.body.replaceChildren(alert);
});
