// Starts the page's WebAssembly, which does everything else. It is part of the HTML, so it cannot go missing.

const glue = /** @type {HTMLLinkElement} */ (document.getElementById("glue")).href;
/** Its name has a hash, so it also stands for the build. */
const wasm = document.getElementById("wasm")?.dataset.src ?? "";
/** @type {Promise<Response> | undefined} From preflight.js. It is missing if this browser cannot run the game. */
const firstModule = Reflect.get(window, "firstModule");

const workerScript = document.getElementById("app")?.dataset.worker ?? "";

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

/** Reloads unless this build has done so already, and returns whether it did. */
function reloadOnce() {
  if (history.state?.reloadedBy === wasm) return false;
  history.replaceState({ ...history.state, reloadedBy: wasm }, "");
  location.reload();
  return true;
}

/** Files go missing when a new build is deployed. The service worker's script names the server's present ones. */
async function reloadIfOutdated() {
  const listing = await fetch("service-worker.js").then((response) => (response.ok ? response.text() : ""), () => "");
  if (listing && !listing.includes(wasm)) reloadOnce();
}

/** Reloads if that may help, and otherwise shows the message that names the cause. @param {unknown} error */
async function recover(error) {
  console.error(error);
  const serverIsUp = await fetch("healthz").then(({ ok }) => ok, () => false);
  if (serverIsUp && reloadOnce()) return;
  let message = "failed";
  if (error instanceof WebAssembly.RuntimeError) message = "crashed";
  if (error instanceof WebAssembly.CompileError || error instanceof SyntaxError) message = "too-old";
  document.getElementById(message)?.removeAttribute("hidden");
}

/** @param {Promise<Response>} module */
async function run(module) {
  addEventListener("error", ({ error }) => error instanceof WebAssembly.RuntimeError && recover(error));
  addEventListener("outdated", reloadIfOutdated);
  const page = /** @type {typeof import("./engine.js")} */ (await import(glue));
  await page.default({ module_or_path: module });
  // Missing on plain http, and refused where storage is blocked. The game works without it.
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});
}

// A browser is slow to format its first number, so that is done while the module downloads.
if (firstModule) {
  const language = document.documentElement.lang;
  (1).toLocaleString(language);
  new Intl.PluralRules(language).select(1);
}

if (firstModule) run(firstModule).catch(recover);
