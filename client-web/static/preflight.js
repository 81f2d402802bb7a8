// Starts the download of the page's WebAssembly, or says why this browser cannot run it.
// It is ES5 and no module, so that the browsers which it is about can read it.

(function () {
  /** A module with only a function type that takes a reference. Reference types are the newest feature that ours use. */
  var PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 1, 111, 0];

  /** @returns {string | undefined} The id of the message that explains it. */
  function findObstacle() {
    if (typeof HTMLDialogElement === "undefined") return "too-old";
    if (typeof WebAssembly === "undefined") return "no-webassembly";
    try {
      // Safari 15 refuses any module, since it does not know the 'wasm-unsafe-eval' in our security policy.
      new WebAssembly.Module(new Uint8Array(PROBE));
    } catch (refusal) {
      console.error(refusal);
      return "too-old";
    }
  }

  var obstacle = findObstacle();
  if (obstacle) {
    document.addEventListener("DOMContentLoaded", function () {
      var message = document.getElementById(String(obstacle));
      if (message) message.removeAttribute("hidden");
    });
    return;
  }

  // The loader takes this over. With any other options, WebKit would not use the file that the
  // page's Link header has preloaded.
  var file = String(/** @type {HTMLElement} */ (document.currentScript).dataset.src);
  var download = fetch(file, { mode: "no-cors", credentials: "include" });
  // The loader reports a failure, but may start only after it.
  download.catch(function () {});
  Reflect.set(window, "firstModule", download);
})();
