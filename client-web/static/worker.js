// Starts the engine's WebAssembly, and passes it the page's questions.
import start, { choose } from "./engine.js";

const started = start({ module_or_path: new URL("./engine_bg.wasm", import.meta.url) });
// A rejected promise alone would not reach the page's error handler.
started.catch(reportError);

onmessage = (/** @type {MessageEvent<[number, ...Parameters<typeof choose>]>} */ { data: [id, ...question] }) => {
  started.then(() => postMessage([id, choose(...question)])).catch(reportError);
};
