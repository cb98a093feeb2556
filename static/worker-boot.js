// Starts the worker, whose first message is its compiled code. Starting within that one event
// leaves every later message in the queue until the engine listens.
addEventListener("message", (event) => wasm_bindgen.initSync({ module: event.data }), {
  once: true,
});
