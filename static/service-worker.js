// Keeps the site working without its server. The packager puts `DEPLOYMENT` above this text.
//
// Every cached URL holds a hash of its content, so one cache serves all deployments without mixing
// them, and a new worker can take over at once: an older page still gets the files that it names.
"use strict";

/** How long a visit waits for a newer page before it settles for the offline one. */
const PATIENCE_MS = 1000;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const root = new URL(".", location.href);
const cacheName = `refsift:${root.pathname}`;

/** @param {URL} url */
const isPage = ({ pathname }) => [root.pathname, `${root.pathname}index.html`].includes(pathname);

/** Some hosts redirect `refsift.html` to `refsift`. @param {URL} url */
const isSingleFile = ({ pathname }) => [`${root.pathname}refsift.html`, `${root.pathname}refsift`].includes(pathname);

/** @param {ArrayBuffer} buffer */
function base64(buffer) {
  // A multiple of three needs no padding.
  const SLICE = 3 << 12;
  const bytes = new Uint8Array(buffer);
  let text = "";
  for (let at = 0; at < bytes.length; at += SLICE) text += btoa(String.fromCharCode(...bytes.subarray(at, at + SLICE)));
  return text;
}

/**
 * Most of the single file is the WebAssembly that is cached already, so it is put together here and not fetched.
 * @param {Cache} cache
 */
async function assembleSingleFile(cache) {
  const { singleFile, recipe } = DEPLOYMENT;
  if (await cache.match(singleFile.url)) return;
  /** @type {(string | Link)[]} */
  const parts = await (await fetch(recipe.url, { integrity: recipe.integrity })).json();
  const text = async (/** @type {string | Link} */ part) =>
    typeof part === "string" ? part : base64(await (await asset(part.url)).arrayBuffer());
  const file = new Blob(await Promise.all(parts.map(text)), { type: "text/html" });
  const hash = await crypto.subtle.digest("SHA-256", await file.arrayBuffer());
  if (singleFile.integrity === `sha256-${base64(hash)}`) await cache.put(singleFile.url, new Response(file));
}

/**
 * Fetches whatever is missing, and fails unless the app itself is this deployment's. Any other file
 * that the server lacks or rewrites costs only that file, and is tried again on the next visit.
 */
async function fill() {
  const cache = await caches.open(cacheName);
  const add = async (/** @type {Link} */ { url, integrity }) => {
    if (await cache.match(url)) return;
    await cache.add(new Request(url, { integrity })).catch((error) => {
      if (!url.startsWith("seeds/") && url.includes(".wasm")) throw error;
      console.warn(`refsift cannot keep ${url} for offline use: it is out of reach, or the server changed it`);
    });
  };
  await Promise.all(DEPLOYMENT.eager.map(add));
  await assembleSingleFile(cache).catch(() => {});
  await add(DEPLOYMENT.singleFile);
}

/** Drops other deployments' files, unless another tab or a newer worker may need them. */
async function prune() {
  const cache = await caches.open(cacheName);
  const requests = await cache.keys();
  const tabs = await worker.clients.matchAll({ includeUncontrolled: true });
  if (tabs.filter((tab) => isPage(new URL(tab.url))).length > 1) return;
  if (worker.registration.installing || worker.registration.waiting) return;
  const current = new Set(DEPLOYMENT.urls.map((url) => new URL(url, root).href));
  await Promise.all(requests.filter(({ url }) => !current.has(url)).map((old) => cache.delete(old)));
}

/**
 * The server's page, or else the offline one if there is any.
 * @param {Request} request
 * @param {() => Promise<BodyInit | undefined>} offlineText
 */
async function page(request, offlineText) {
  const fresh = fetch(request, { cache: "no-cache" }).catch(() => null);
  /** @type {Promise<null>} */
  const timeout = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, null));
  const response = await Promise.race([fresh, timeout]);
  // A redirect is passed on: a private site sends its visitors to sign in.
  if (response?.ok || response?.type === "opaqueredirect") return response;
  const text = await offlineText();
  if (!text) return (await fresh) ?? Response.error();
  // The response is made anew, since a browser refuses to navigate to one that was redirected.
  return new Response(text, { headers: { "Content-Type": "text/html; charset=utf-8" } });
}

/** @param {RequestInfo} request */
const cached = (request) => caches.match(request, { cacheName, ignoreVary: true }).catch(() => undefined);

/** The single file is cached under an address with its hash, which nobody types. */
const offlineSingleFile = async () => (await cached(DEPLOYMENT.singleFile.url))?.blob();

/** @param {RequestInfo} request */
const asset = async (request) => (await cached(request)) ?? fetch(request);

worker.addEventListener("install", (event) => {
  event.waitUntil(fill().then(() => worker.skipWaiting()));
});

worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener("message", (event) => {
  if (event.data === "which build?") event.source?.postMessage(DEPLOYMENT.build);
  // Filling again repairs a cache that something else has cleared.
  if (event.data.tidyFor === DEPLOYMENT.build) event.waitUntil(Promise.allSettled([prune(), fill()]));
});

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const url = new URL(request.url);
  if (request.method !== "GET" || url.origin !== root.origin) return;
  if (isPage(url)) event.respondWith(page(request, async () => DEPLOYMENT.page));
  else if (request.mode !== "navigate") event.respondWith(asset(request));
  else if (isSingleFile(url)) event.respondWith(page(request, offlineSingleFile));
});
