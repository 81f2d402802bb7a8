// Starts the page's WebAssembly, which does everything else. It is part of the HTML, so it cannot go missing.

const [wasm, glue] = ["wasm", "glue"].map((id) => /** @type {HTMLLinkElement} */ (document.getElementById(id)).href);

// Pinned, so that changing the address bar cannot move it.
document.querySelector("base")?.setAttribute("href", document.baseURI);

try {
  // Set before the first paint, so that a chosen theme does not flash.
  document.documentElement.dataset.theme = JSON.parse(localStorage[`dots:${new URL(document.baseURI).pathname}prefs`]).data.theme;
} catch {
  // Nothing is stored, or storage is blocked.
}

// These screens wait for the solver, so its worker starts beside the page, which then takes it over.
if (/\/(review|analysis)$/.test(location.pathname)) {
  const worker = new Worker(document.getElementById("app")?.dataset.worker ?? "", { type: "module" });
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

async function recover() {
  if (!(await reloadOnce())) document.getElementById("failed")?.removeAttribute("hidden");
}

addEventListener("outdated", reloadOnce);
addEventListener("error", ({ error }) => error instanceof WebAssembly.RuntimeError && recover());

try {
  const { default: start } = /** @type {typeof import("./engine.js")} */ (await import(glue));
  await start({ module_or_path: wasm });
  // Missing on plain http, and refused where storage is blocked. The game works without it.
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});
} catch (error) {
  console.error(error);
  recover();
}
