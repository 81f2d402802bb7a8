// Keeps one whole build for use offline. Pages come from the network first, so a new build arrives with no reload.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const scope = worker.registration.scope;

/** Filled in by the build. */
const files = ["FILES"];
/** The words and the manifest of every language. Only those that the kept pages name are kept. */
const languageFiles = ["LANGUAGE_FILES"];
const cacheName = `dots ${scope} ${files.join()} ${languageFiles.join()}`;
/** How long a visitor waits for the network before the kept page is shown instead. */
const NETWORK_WAIT_MS = 1500;

/** The kept pages. The first stands in for the screens with a board, and the second for all the others. */
const [BOARD_PAGE, OTHER_PAGE] = ["./", "learn"];
const BOARD_PATHS = /^(r\/[^/]*\/?)?$/;
/** What is opened at these addresses is a file and no screen. */
const FILE_PATHS = /\.\w+$|^(healthz|readyz)$/;

/** @param {string} path */
async function fetchPage(path) {
  const page = await fetch(path, { cache: "no-cache" });
  const html = await page.text();
  /** @type {string[]} */
  const mentioned = html.match(/assets\/[\w.-]+\.(?:js|wasm|txt|webmanifest)/g) ?? [];
  if (mentioned.length === 0 || !mentioned.every((file) => files.includes(file) || languageFiles.includes(file))) {
    throw new Error("the page is from another build");
  }
  // The kept page stands in at any depth, so it needs an absolute base.
  const anywhere = html.replace(/<base href="[^"]*">/, () => `<base href="${scope}">`);
  const headers = ["content-type", "content-security-policy"].map(
    (name) => /** @type {[string, string]} */ ([name, page.headers.get(name) ?? ""]),
  );
  return { path, mentioned, page: new Response(anywhere, { headers }) };
}

async function keepBuild() {
  const pages = await Promise.all([BOARD_PAGE, OTHER_PAGE].map(fetchPage));
  const cache = await caches.open(cacheName);
  await cache.addAll([...new Set([...files, ...pages.flatMap(({ mentioned }) => mentioned)])]);
  await Promise.all(pages.map(({ path, page }) => cache.put(path, page)));
  await worker.skipWaiting();
}

async function dropOtherBuilds() {
  const others = (await caches.keys()).filter((name) => name.startsWith(`dots ${scope} `) && name !== cacheName);
  await Promise.all(others.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {RequestInfo} request */
function kept(request) {
  return caches.match(request, { cacheName, ignoreVary: true }).catch(() => undefined);
}

/** @param {Request} request */
async function openPage(request) {
  const fresh = fetch(request);
  const path = new URL(request.url).pathname.slice(new URL(scope).pathname.length);
  if (FILE_PATHS.test(path)) return fresh;
  const standIn = BOARD_PATHS.test(path) ? BOARD_PAGE : OTHER_PAGE;
  /** @type {Promise<undefined>} */
  const tooSlow = new Promise((resolve) => setTimeout(resolve, NETWORK_WAIT_MS));
  const response = await Promise.race([fresh.catch(() => undefined), tooSlow]);
  return response && response.status < 500 ? response : ((await kept(standIn)) ?? fresh);
}

worker.addEventListener("install", (event) => event.waitUntil(keepBuild()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOtherBuilds()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode === "navigate") {
    event.respondWith(openPage(request));
  } else if (request.url.startsWith(`${scope}assets/`)) {
    event.respondWith(kept(request).then((response) => response ?? fetch(request)));
  }
});
