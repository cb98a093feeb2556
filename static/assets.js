// Loads the page's files, from the site or from inside the single file, and unpacks its WebAssembly.
// The packager joins this, `engine.js` and `boot.js` into the page's one script.
/* oxlint-disable no-unused-vars -- the scripts that follow use these */

/** @param {string} id */
const dataBlock = (id) => document.getElementById(id)?.textContent ?? "";

/** @type {Index} */
const index = JSON.parse(dataBlock("refsift-index"));
const storageName = `refsift:${(index.site ? new URL(".", location.href) : location).pathname}`;

/** Unlike a worker from a URL, one from a blob is bound by the page's security policy. */
const workerScript = URL.createObjectURL(new Blob([dataBlock("refsift-worker")], { type: "text/javascript" }));

/** What is on its way into the cache, which the service worker would otherwise fetch again. @type {Promise<void>[]} */
const keeping = [];

/**
 * On a first visit there is no service worker yet to do this. The page works without it.
 * @param {string} url
 * @param {Response} response
 */
function keep(url, response) {
  const put = async () => {
    const cache = await caches.open(storageName);
    if (await cache.match(url)) await response.body?.cancel();
    else await cache.put(url, response);
  };
  keeping.push(put().catch(() => {}));
}

/** How long the page's start waits for the browser's cache, which it can do without. */
const CACHE_PATIENCE_MS = 1000;

/** What the cache gives, unless it fails or is silent. @param {Promise<unknown> | undefined} answer */
const unlessSlow = (answer) =>
  Promise.race([answer?.catch(() => {}), new Promise((resolve) => setTimeout(resolve, CACHE_PATIENCE_MS))]);

/** @param {Link} link */
const isKept = async ({ url }) =>
  Boolean(await unlessSlow(globalThis.caches?.match(url, { cacheName: storageName, ignoreVary: true })));

/** @param {Link} link @param {AbortSignal} [signal] */
async function download({ url, integrity }, signal) {
  const response = await fetch(url, { integrity, signal }).catch(() => null);
  if (!response?.ok) {
    throw new Error("the site is out of reach or has been updated. Reconnect, then reload");
  }
  return response;
}

/** @param {Asset} asset @param {AbortSignal} [signal] */
async function load(asset, signal) {
  if ("url" in asset) {
    const response = await download(asset, signal);
    keep(asset.url, response.clone());
    return response;
  }
  const binary = atob(dataBlock(asset.element));
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Response(bytes);
}

/** @param {Blob} blob */
const gunzip = (blob) => new Response(blob.stream().pipeThrough(new DecompressionStream("gzip")));

/** A seed, or the single file. @param {Asset} asset */
async function loadFile(asset) {
  const blob = await (await load(asset)).blob();
  return "url" in asset ? blob : gunzip(blob).blob();
}

/**
 * Makes a function that does its work once, unless that fails.
 * @template T
 * @param {() => Promise<T>} work
 */
function untilDone(work) {
  /** @type {Promise<T> | undefined} */
  let outcome;
  return () => (outcome = outcome ? outcome.catch(work) : work());
}

const unpackerModule = untilDone(async () => WebAssembly.compile(await (await load(index.unpacker)).arrayBuffer()));

/**
 * Undoes a release's LZMA, in a worker of its own so that the page stays free, or a quick build's gzip.
 * @param {Promise<Response>} arriving
 * @returns {Promise<ArrayBuffer>}
 */
async function unpack(arriving) {
  const worker = new Worker(workerScript);
  const unpacked = new Promise((resolve, reject) => {
    worker.addEventListener("message", ({ data }) => resolve(data));
    worker.addEventListener("error", ({ message }) => reject(new Error(message ?? "its worker could not be loaded")));
  });
  unpacked.catch(() => {});
  try {
    const [packed, unpacker] = await Promise.all([arriving.then((it) => it.arrayBuffer()), unpackerModule()]);
    if (new DataView(packed).getUint16(0) === 0x1f8b) return await gunzip(new Blob([packed])).arrayBuffer();
    worker.postMessage({ packed, unpacker }, [packed]);
    return await unpacked;
  } finally {
    worker.terminate();
  }
}

/** Keeps the bytes too, which spares later visits the unpacking. @param {Code} code @param {ArrayBuffer} bytes */
function compileUnpacked({ unpacked }, bytes) {
  if (unpacked) keep(unpacked.url, new Response(bytes, { headers: { "Content-Type": "application/wasm" } }));
  return WebAssembly.compile(bytes);
}

/** @param {Code} code @param {AbortSignal} [signal] */
async function compile(code, signal) {
  // Only the service worker answers for the unpacked copy, which the site does not have.
  if (code.unpacked && navigator.serviceWorker?.controller && (await isKept(code.unpacked))) {
    const module = await WebAssembly.compileStreaming(download(code.unpacked)).catch(() => null);
    if (module) return module;
  }
  return compileUnpacked(code, await unpack(load(code, signal)));
}
