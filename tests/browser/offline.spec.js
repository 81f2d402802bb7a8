import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { expect, playTogether, recordSent, test } from "./support/fixtures.js";

const SECURE = { host: "localhost" };
const controlled = ({ page }) => page.waitForFunction(() => navigator.serviceWorker.controller);

test("the board is visible from the HTML alone, just where the live one will be", async ({ person }) => {
  const [early, live] = [await person({ javaScriptEnabled: false }), await (await person()).open()];
  await early.page.goto(early.origin);
  await expect(early.page.locator("[data-line]")).toHaveCount(24);
  expect(await early.line(23).boundingBox()).toEqual(await live.line(23).boundingBox());
});

test("with the network off, a returning visitor plays a whole round against Sharp", async ({ person }) => {
  const first = await (await person(SECURE)).open();
  await controlled(first);
  const session = await first.page.context().newCDPSession(first.page);
  const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
  await session.send("Network.clearBrowserCache");
  first.network.goDown();
  await first.page.context().setOffline(true);

  const again = await first.newTab("/r/K7M2QX");
  await first.page.close();
  await expect(again.status).toHaveText(/You are offline/);
  await again.open();
  await again.choose("Sharp");
  await again.playOut();
  await expect(again.status).toHaveText("Sharp wins");
});

const STORAGE_FAULTS = {
  blocked: () => Object.defineProperty(window, "localStorage", { get: () => { throw new DOMException("", "SecurityError"); } }),
  full: () => { Storage.prototype.setItem = () => { throw new DOMException("", "QuotaExceededError"); }; },
  damaged: () => {
    const illegal = { mode: "two_players", seed: 1, round: 1, take_backs: 0, game: { grid: { cols: 3, rows: 3 }, seats: 2, first: 0, moves: [5, 5] } };
    const items = { round: JSON.stringify({ version: 1, data: illegal }), prefs: '{"version":1,"da', totals: "null", identity: '{"version":1,"data":7}', rooms: "[]" };
    for (const [name, item] of Object.entries(items)) localStorage.setItem(`dots:/${name}`, item);
  },
};

for (const [fault, breakStorage] of Object.entries(STORAGE_FAULTS)) {
  test(`${fault} storage still allows play, here and online`, async ({ person }) => {
    const [ann, bob] = [await person(), await person()];
    await ann.page.addInitScript(breakStorage);
    await (await ann.open()).playOut();
    await expect(ann.drawn).toHaveCount(24);
    await bob.join(await ann.host());
    await expect(ann.status).toHaveText("Your turn");
    const redialled = ann.page.waitForEvent("websocket");
    ann.network.cut();
    await redialled;
    await playTogether([ann, bob], [0, 1, 2]);
  });
}

test("a stored number that is not whole is damage, and is not rounded", async ({ visitor }) => {
  await visitor.restore({ moves: [4, 7] });
  expect(await visitor.drawnLines()).toEqual([4, 7]);
  await visitor.restore({ moves: [4, 7.5] });
  expect(await visitor.drawnLines()).toEqual([]);
});

test("stored data carries a version, and a later release's is left alone", async ({ visitor }) => {
  const stored = () => visitor.page.evaluate(() => JSON.parse(localStorage.getItem("dots:/round")));
  await visitor.draw(4);
  expect(await stored()).toMatchObject({ version: 1, data: { mode: { computer: "rookie" } } });
  await visitor.canMove();
  await visitor.page.evaluate(() => localStorage.setItem("dots:/round", '{"version":2,"data":"later"}'));
  await visitor.reload();
  await visitor.draw(4);
  expect(await stored()).toEqual({ version: 2, data: "later" });
});

/**
 * Stands in for a deploy. Every file's hash gets the build's number, and other builds' files are gone,
 * which is all that a browser can see of a new binary.
 */
async function deployable(server) {
  const site = { build: 1, onPage: () => {} };
  const front = createServer(async (request, response) => {
    const [, build] = request.url.match(/\.b(\d)-/) ?? [];
    if (build && Number(build) !== site.build) return response.writeHead(404).end();
    const real = await fetch(`http://127.0.0.1:${server.port}${request.url.replace(/\.b\d-/, ".")}`);
    const type = real.headers.get("content-type");
    const body = /text|json/.test(type) ? (await real.text()).replace(/\.([0-9a-f]{12})\./g, `.b${site.build}-$1.`) : Buffer.from(await real.arrayBuffer());
    if (/html/.test(type)) site.onPage();
    response.writeHead(real.status, { "content-type": type, "cache-control": real.headers.get("cache-control") }).end(body);
  });
  front.on("upgrade", (request, client) => {
    const upstream = connect(server.port, "127.0.0.1");
    const headers = Object.entries(request.headers).map((header) => header.join(": "));
    upstream.write([`GET ${request.url} HTTP/1.1`, ...headers, "", ""].join("\r\n"));
    client.on("error", () => {}).pipe(upstream.on("error", () => {})).pipe(client);
  });
  await once(front.listen(0, "127.0.0.1").unref(), "listening");
  return Object.assign(site, { port: front.address().port });
}

const buildsLoaded = ({ page }) =>
  page.evaluate(() => [...new Set(performance.getEntriesByType("resource").flatMap(({ name }) => name.match(/\.b(\d)-/)?.[1] ?? []))]);

test("an upgrade mixes no builds, and loses neither a seat nor a round", async ({ person, server }) => {
  const site = await deployable(server);
  const [ann, bob] = [await person(SECURE), await person()];
  ann.origin = `http://localhost:${site.port}`;
  await (await ann.open()).choose("Two players");
  await ann.draw(5);
  await controlled(ann);
  const path = await ann.host();
  await bob.join(path);

  site.build = 2;
  const revisit = await ann.newTab("/");
  expect([await buildsLoaded(revisit), await revisit.drawnLines()]).toEqual([["2"], [5]]);
  const kept = () => revisit.page.evaluate(async () => (await caches.keys()).map((name) => name.match(/\.b(\d)-/)[1]));
  await expect.poll(kept).toEqual(["2"]);

  await playTogether([ann, bob], [0, 1]);
  await ann.press("Leave");
  await ann.choose("Steady");
  await ann.draw(0);
  await expect(ann.drawn).toHaveCount(2);
  expect(await buildsLoaded(ann)).toEqual(["1"]);
  await revisit.open(path);
  await playTogether([revisit, bob], [2]);
});

test("a deploy between the page and its files costs one reload", async ({ person, server }) => {
  const [site, visitor] = [await deployable(server), await person()];
  let pages = 0;
  site.onPage = () => {
    site.build = 2;
    pages += 1;
  };
  await visitor.page.goto(`http://phone.test:${site.port}`, { waitUntil: "commit" });
  await visitor.ready();
  await visitor.draw(0);
  expect([pages, await buildsLoaded(visitor)]).toEqual([2, ["2"]]);
});

test("a first game waits for no other code, and an invitation whose code fails to load says so and then comes", async ({ person }) => {
  const ann = await person();
  const [held, sent] = [[], recordSent(ann)];
  await ann.page.route(/split_sheets/, (route) => held.push(route));
  await (await ann.open()).draw(0);
  await ann.host();
  await expect(ann.page.locator(".cover")).toHaveText("Loading…");

  const failed = expect(ann.page.locator(".cover")).toContainText("could not be loaded");
  await ann.page.route(/split_sheets/, (route) => route.abort());
  await held[0].abort();
  await failed;
  await ann.page.unrouteAll();
  await expect(ann.page.getByLabel("Invite link")).toHaveValue(ann.page.url());
  await ann.reload();
  await expect(ann.connection).toHaveText("Connected");
  expect(sent.filter((kind) => kind === "create")).toHaveLength(1);
});

test("a screen whose code cannot be fetched says so, can be left, and opens once the network is back", async ({ visitor }) => {
  await visitor.page.evaluate(() => (window.isFirstDocument = true));
  visitor.network.goDown();
  await visitor.press("Learn");
  await expect(visitor.page.getByRole("main")).toContainText("could not be loaded");
  await visitor.follow("Play");
  await visitor.draw(0);
  await visitor.page.goBack();
  await expect(visitor.page.getByRole("main")).toContainText("could not be loaded");

  visitor.network.mode = "pass";
  await expect(visitor.page.getByRole("heading", { name: "Lessons" })).toBeVisible();
  expect(await visitor.page.evaluate(() => window.isFirstDocument)).toBe(true);
});

test("a page that comes back from the tab's history takes what is stored over what it remembers", async ({ person }) => {
  const ann = await person();
  // As in the browser's history, this page hears nothing of what other pages store.
  await ann.page.addInitScript(() => addEventListener("storage", (event) => event.stopImmediatePropagation()));
  await ann.open();
  const newer = await ann.newTab("/");
  await newer.draw(7);
  await newer.canMove();
  await newer.page.close();
  await ann.page.evaluate(() => dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true })));
  await ann.press("Play online");
  await expect(ann.sheet).toContainText("Quick match");
  await expect(ann.line(7)).toHaveAttribute("data-state", "drawn");
});

test("going online keeps the round and the keyboard's place, even with storage blocked", async ({ person }) => {
  const ann = await person();
  await ann.page.addInitScript(STORAGE_FAULTS.blocked);
  // With no worker, the computer is still to move when the sheet opens.
  await ann.page.route(/engine_bg/, () => {});
  await (await ann.open()).draw(7);
  await ann.button("Play online").press("Enter");
  await expect(ann.sheet).toContainText("Quick match");
  await ann.page.keyboard.press("Escape");
  await expect(ann.button("Play online")).toBeFocused();
  await expect(ann.line(7)).toHaveAttribute("data-state", "drawn");
});

test("a deploy before a screen's code is fetched costs one reload, and only once that screen is wanted", async ({ person, server }) => {
  const [site, ann] = [await deployable(server), await person()];
  let pages = 0;
  site.onPage = () => (pages += 1);
  ann.origin = `http://phone.test:${site.port}`;
  const held = [];
  await ann.page.route(/split_sheets\.b1/, (route) => held.push(route));
  await (await ann.open()).draw(0);
  await ann.canMove();
  site.build = 2;
  await held[0].continue();
  await ann.playOut();
  expect(pages).toBe(1);
  await Promise.all([ann.page.waitForEvent("load"), ann.press("Review")]);
  await expect(ann.page.locator(".story")).toBeVisible();
  expect([pages, await buildsLoaded(ann)]).toEqual([2, ["2"]]);
});
