// Starts a worker, which either unpacks one file for `assets.js` or runs the engine for `engine.js`.
// Starting within the first message's event leaves every later one in the queue until the engine listens.

/** How long to wait before asking again for the whole engine. */
const RETRY_MS = 2000;

/** @param {ArrayBuffer} packed @param {WebAssembly.Module} unpacker */
function unpacked(packed, unpacker) {
  // Some servers have the browser undo a quick build's gzip.
  if (new DataView(packed).getUint32(0) === 0x0061736d) return packed;
  unpacker_bindgen.initSync({ module: unpacker });
  const bytes = unpacker_bindgen.unpack(new Uint8Array(packed));
  if (!bytes) throw new Error("its code arrived damaged");
  return bytes.buffer;
}

/** What `src/packager/starter.rs` has written in a module. @param {WebAssembly.Module} module @param {string} name */
function section(module, name) {
  const [bytes] = WebAssembly.Module.customSections(module, name);
  return bytes && JSON.parse(new TextDecoder().decode(bytes));
}

/** @param {FetchNews["fetching"]} fetching */
const tellPage = (fetching) => postMessage({ fetching });

/**
 * Blocks until the whole engine has come, since the call that needs it cannot be left and taken up again.
 * @param {Rest} rest
 */
function fetchWhole({ url, unpacker }) {
  tellPage("begun");
  for (let attempt = 0; ; attempt++) {
    try {
      const request = new XMLHttpRequest();
      request.open("GET", url, false);
      request.responseType = "arraybuffer";
      request.send();
      const fetched = { packed: request.response, unpacked: unpacked(request.response, unpacker) };
      const module = new WebAssembly.Module(fetched.unpacked);
      tellPage(fetched);
      return module;
    } catch {
      if (attempt === 0) tellPage("failed");
      // Only shared memory can be slept on, and only WebAssembly makes that for every page.
      const { buffer } = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
      Atomics.wait(new Int32Array(buffer), 0, 0, RETRY_MS);
    }
  }
}

/** More than this would only wait for the engine, which reads the input and takes in all that they make. */
const MOST_HELPERS = 6;

/** The whole engine, once it is here. @type {WebAssembly.Module | undefined} */
let wholeModule;

/** One for each other core. `src/worker/helpers.rs` calls this. */
// oxlint-disable-next-line no-unused-vars
function spawnHelpers() {
  const length = wholeModule ? Math.min(navigator.hardwareConcurrency - 1, MOST_HELPERS) : 0;
  return Array.from({ length }, () => {
    const helper = new Worker(location.href, { name: "helper" });
    helper.postMessage({ module: wholeModule });
    return helper;
  });
}

/** @param {WebAssembly.Module} first @param {Rest} [rest] Is given if the first module is a starter. */
function runEngine(first, rest) {
  /** A quick build has no starters, and shares nothing. @type {Layout | undefined} */
  const layout = section(first, "layout");
  const shared = layout && {
    memory: new WebAssembly.Memory({ initial: layout.pages }),
    references: new WebAssembly.Table({ element: "externref", initial: layout.references }),
    functions: new WebAssembly.Table({ element: "anyfunc", initial: layout.functions }),
    needWhole,
  };

  /** From now on the browser's events go to this module. @param {WebAssembly.Module} module */
  function instantiate(module) {
    const { exports } = new WebAssembly.Instance(module, { ...wasm_bindgen.imports(), shared: shared ?? {} });
    wasm_bindgen.use(exports);
    return /** @type {{ __wbindgen_start(): void }} */ (exports);
  }

  /** @param {WebAssembly.Module} whole */
  function takeOver(whole) {
    if (!rest || !shared) return;
    rest = undefined;
    wholeModule = whole;
    // Instantiating writes the first values of all statics.
    const start = new Uint8Array(shared.memory.buffer, 0, layout.pages << 16);
    const before = start.slice();
    instantiate(whole);
    start.set(before);
  }

  /** A starter calls this in place of a function that it lacks. @param {number} lacking */
  function needWhole(lacking) {
    if (!rest) return;
    const whole = fetchWhole(rest);
    console.debug(`refsift fetched the whole engine for ${section(whole, "lacking")[lacking]}`);
    takeOver(whole);
  }

  if (rest) addEventListener("message", ({ data }) => data.module && takeOver(data.module));
  else wholeModule = first;
  instantiate(first).__wbindgen_start();
}

addEventListener(
  "message",
  ({ data }) => {
    if (!data.packed) return runEngine(data.module, data.rest);
    const bytes = unpacked(data.packed, data.unpacker);
    postMessage(bytes, { transfer: [bytes] });
  },
  { once: true },
);
