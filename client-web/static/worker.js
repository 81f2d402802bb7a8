// Starts the engine's WebAssembly, and passes it the page's questions: a function's name, then its arguments.

// Both files are asked for at once.
const wasm = fetch(new URL("./engine_bg.wasm", import.meta.url));
const started = import("./engine.js").then(async (engine) => {
  await engine.default({ module_or_path: wasm });
  return engine;
});
// A rejected promise alone would not reach the page's error handler.
started.catch(reportError);

onmessage = (/** @type {MessageEvent<["assess" | "choose" | "puzzle", ...unknown[]]>} */ { data: [name, ...question] }) => {
  started.then((engine) => postMessage(engine[name](...question) ?? new Uint8Array())).catch(reportError);
};
