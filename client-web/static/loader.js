// Starts the page's WebAssembly, which does everything else.

// Pinned, so that changing the address bar cannot move it.
document.querySelector("base")?.setAttribute("href", document.baseURI);

/** Files go missing when a new build is deployed. Fetching its page mends that, and one try is enough. */
function recover() {
  if (navigator.onLine && history.state?.reloadedBy !== import.meta.url) {
    history.replaceState({ reloadedBy: import.meta.url }, "");
    location.reload();
  } else {
    document.getElementById("failed")?.removeAttribute("hidden");
  }
}
addEventListener("outdated", recover);

try {
  const { default: start } = await import("./page.js");
  await start({ module_or_path: new URL("./page_bg.wasm", import.meta.url) });
  // Missing on plain http, and refused where storage is blocked. The game works without it.
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});
} catch (error) {
  console.error(error);
  recover();
}

export {};
