import { expect, test } from "./support/fixtures.js";

/** Serves the page with this change to its HTML or headers. */
const rewritePage = ({ page, origin, network }, change) =>
  page.route(`${origin}/`, async (route) => {
    const response = await route.fetch({ url: `http://127.0.0.1:${network.port}/` });
    await route.fulfill({ response, ...(await change(response)) });
  });

async function expectMessage({ page, origin }, message, path = "/") {
  await page.goto(origin + path, { waitUntil: "commit" });
  await expect(page.getByRole("alert")).toHaveText(message);
  await expect(page.getByRole("alert")).toBeInViewport();
}

test("with no WebAssembly, every kind of page names that and Lockdown Mode", async ({ person }) => {
  const ann = await person();
  await ann.page.addInitScript(() => delete window.WebAssembly);
  for (const path of ["/", "/r/K7M2QX", "/analysis", "/events"]) await expectMessage(ann, /needs WebAssembly.*Lockdown Mode/, path);
});

test("a browser that does not know 'wasm-unsafe-eval', as on iOS 15, is told that it is too old", async ({ browser, server }) => {
  // Apart from `person`, which takes a breach of the policy for a fault.
  const ann = { page: await browser.newPage(), origin: `http://127.0.0.1:${server.port}`, network: server };
  await rewritePage(ann, (response) => {
    const headers = response.headers();
    return { headers: { ...headers, "content-security-policy": headers["content-security-policy"].replace("'wasm-unsafe-eval'", "") } };
  });
  await expectMessage(ann, /too old.*iOS 16/);
  await ann.page.close();
});

test("a browser with no dialogs that cannot read the loader is told that it is too old", async ({ person }) => {
  const ann = await person();
  await ann.page.addInitScript(() => delete window.HTMLDialogElement);
  await rewritePage(ann, async (response) => ({ body: (await response.text()).replace('type="module"', 'type="unknown"') }));
  await expectMessage(ann, /too old/);
});

test("only a download that fails is put down to the connection", async ({ person }) => {
  const ann = await person();
  await ann.page.route(/page_bg|healthz/, (route) => route.abort());
  await expectMessage(ann, /could not load. Check your connection/);
});
