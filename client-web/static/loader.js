// Starts the page's WebAssembly, which does everything else. It is part of the HTML, so it cannot go missing.

const glue = /** @type {HTMLLinkElement} */ (document.getElementById("glue")).href;
/** Its name has a hash, so it also stands for the build. */
const wasm = document.getElementById("wasm")?.dataset.src;
/** @type {Promise<Response> | undefined} From preflight.js. It is missing if this browser cannot run the game. */
const firstModule = Reflect.get(window, "firstModule");

const { worker: workerScript = "", next = "" } = document.getElementById("app")?.dataset ?? {};
const RETRY_MS = 2000;

// Pinned, so that changing the address bar cannot move it.
document.querySelector("base")?.setAttribute("href", document.baseURI);

try {
  // Set before the first paint, so that a chosen theme does not flash.
  document.documentElement.dataset.theme = JSON.parse(localStorage[`dots:${new URL(document.baseURI).pathname}prefs`]).data.theme;
} catch {
  // Nothing is stored, or storage is blocked.
}

// These screens wait for the solver, so its worker starts beside the page, which then takes it over.
if (firstModule && /\/(review|analysis)$/.test(location.pathname)) {
  const worker = new Worker(workerScript, { type: "module" });
  worker.onerror = () => Reflect.deleteProperty(window, "earlyWorker");
  Reflect.set(window, "earlyWorker", worker);
}

/** Files go missing when a new build is deployed. If the server is there, its page mends that, and one try is enough. */
async function reloadOnce() {
  const serverIsUp = await fetch("healthz").then(({ ok }) => ok, () => false);
  if (!serverIsUp || history.state?.reloadedBy === wasm) return false;
  history.replaceState({ ...history.state, reloadedBy: wasm }, "");
  location.reload();
  return true;
}

/** Reloads if that may help, and otherwise shows the message that names the cause. @param {unknown} error */
async function recover(error) {
  console.error(error);
  if (await reloadOnce()) return;
  let message = "failed";
  if (error instanceof WebAssembly.RuntimeError) message = "crashed";
  if (error instanceof WebAssembly.CompileError || error instanceof SyntaxError) message = "too-old";
  document.getElementById(message)?.removeAttribute("hidden");
}

/** How many parts of the page are waiting for the next module. */
let waiting = 0;
addEventListener("outgrown", () => (waiting += 1));
addEventListener("contented", () => (waiting -= 1));
addEventListener("outdated", reloadOnce);

/** @param {string} script @param {string | Promise<Response> | WebAssembly.Module} module */
async function start(script, module) {
  const loaded = /** @type {typeof import("./engine.js")} */ (await import(script));
  await loaded.default({ module_or_path: module });
}

/** Gets the next module ready at once, however often that takes, and starts it when the present one asks. */
async function prepareNext() {
  const [nextWasm, nextGlue] = next.split(" ").map((file) => new URL(file, document.baseURI).href);
  // The script too is fetched before it is imported, since an import that has failed is never tried again.
  const get = () => Promise.all([nextWasm, nextGlue].map(download)).catch(() => undefined);
  let files;
  while (!(files = await get())) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  // If it has gone, that matters only once it is needed.
  const module = await WebAssembly.compile(files[0]).catch(() => nextWasm);
  if (waiting === 0) await new Promise((resolve) => addEventListener("outgrown", resolve));
  await start(nextGlue, module);
}

/** Fails only where trying again may help. @param {string} file */
async function download(file) {
  const response = await fetch(file, { priority: "low" });
  if (response.status >= 429) throw new Error(response.statusText);
  return response.arrayBuffer();
}

/** @param {Promise<Response>} module */
async function run(module) {
  addEventListener("error", ({ error }) => error instanceof WebAssembly.RuntimeError && recover(error));
  await start(glue, module);
  if (next) prepareNext().catch(recover);
  // Missing on plain http, and refused where storage is blocked. The game works without it.
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});
}

if (firstModule) run(firstModule).catch(recover);
