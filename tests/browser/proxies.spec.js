import { readFileSync } from "node:fs";
import { trustingLaunchOptions } from "./support/browser.js";
import { test as base, expect, playTogether, range } from "./support/fixtures.js";
import { Caddy, Nginx } from "./support/proxy.js";
import { scan } from "./support/qr.js";
import { Server } from "./support/server.js";

const TRUSTED_PROXIES = JSON.parse(readFileSync("deploy/dots-and-boxes.toml", "utf8").match(/^trusted_proxies = (.*)/m)[1]).join();

const test = base.extend({
  settings: { TRUSTED_PROXIES },

  /** Starts a proxy, which is stopped after the test. */
  start: async ({}, use) => {
    const proxies = [];
    await use((proxy) => {
      proxies.push(proxy);
      return proxy.start();
    });
    for (const proxy of proxies) await proxy.stop();
  },

  /** Makes someone who comes by way of a proxy. */
  via: async ({ person }, use) => use(async ({ url }) => Object.assign(await person(), { origin: url })),
});

// Playwright's own ignoreHTTPSErrors does not extend to service workers.
test.use({ launchOptions: trustingLaunchOptions });

/** Opens a bare socket from this person's page, as a new player. Its handle has the `socket`, and the `answer` to the request. */
function bareSocket({ page }, request) {
  return page.evaluateHandle(async (request) => {
    const socket = new WebSocket(new URL("ws", document.baseURI.replace("http", "ws")));
    socket.onopen = () => [{ hello: { version: 1 } }, request].forEach((message) => socket.send(JSON.stringify(message)));
    const closed = new Promise((resolve) => (socket.onclose = () => resolve({})));
    const answered = new Promise((resolve) => {
      socket.onmessage = ({ data }) => JSON.parse(data).welcome || resolve(JSON.parse(data));
    });
    return { socket, closed, answer: await Promise.race([answered, closed]) };
  }, request);
}

const roomOf = (handle) => handle.evaluate(({ answer }) => answer.room);
const CREATE = { create: { cols: 3, rows: 3 } };
const NO_ROOM = "/r/K7M2QX";
const ONE_VISITOR = [404, 404, 404, 429];

async function lookUpUnderFourAliases(status) {
  const statuses = [];
  for (const alias of range(1, 5)) statuses.push(await status(NO_ROOM, { "x-forwarded-for": `192.0.2.${alias}` }));
  return statuses;
}

for (const Proxy of [Nginx, Caddy]) {
  test.describe(`behind ${Proxy.name}`, () => {
    test("everything keeps the scheme, the port and a sub-path", async ({ server, start, via }) => {
      const proxy = await start(new Proxy(server, { subPath: true }));
      const [ann, bob] = [await via(proxy), await via(proxy)];
      const [addresses, failures] = [[], []];
      for (const { page } of [ann, bob]) {
        page.on("websocket", (socket) => addresses.push(socket.url().replace("wss:", "https:")));
        page.context().on("request", (request) => addresses.push(request.url()));
        page.context().on("response", (response) => response.status() >= 400 && failures.push(response.url()));
      }

      await ann.open("");
      await expect(ann.page).toHaveURL(`${proxy.url}/`);
      expect(await ann.page.evaluate(async () => (await navigator.serviceWorker.ready).scope)).toBe(`${proxy.url}/`);
      await ann.draw(0);
      await expect(ann.drawn, "the computer replies from its worker").toHaveCount(2);

      const room = (await ann.host()).slice(-"/r/K7M2QX".length);
      await expect(ann.page.getByLabel("Invite link")).toHaveValue(proxy.url + room);
      expect(await scan(ann.page.getByRole("img", { name: "QR code" }))).toBe(proxy.url + room);
      await bob.join(room);
      await playTogether([ann, bob], [0, 1]);
      await bob.open("/me");
      await expect(bob.page.getByLabel("Your name")).not.toBeEmpty();

      await (await ann.open("/events")).press("Create event");
      const event = await ann.page.getByLabel("Event link").inputValue();
      await expect(ann.page).toHaveURL(event);
      await bob.page.goto(await ann.page.getByRole("link", { name: "Open projector view" }).evaluate(({ href }) => href));
      expect(await scan(bob.page.getByRole("img", { name: "QR code" }))).toBe(event);

      expect(addresses).toContain(`${proxy.url}/ws`);
      expect(addresses.filter((address) => address !== proxy.url && !address.startsWith(`${proxy.url}/`))).toEqual([]);
      expect(failures).toEqual([]);
    });

    test("a class of 35 players and 35 watchers gets in from one address", async ({ server, start, via }) => {
      const proxy = await start(new Proxy(server));
      const teacher = await (await via(proxy)).open();
      const code = (await teacher.host()).slice(-6);
      // One by one, since the browser delays a socket while others are still opening.
      for (const [request, seat] of [[CREATE, 0], [{ watch: { code } }, null]]) {
        for (let pupils = 0; pupils < 35; pupils += 1) expect(await roomOf(await bareSocket(teacher, request))).toMatchObject({ seat });
      }

      const latecomer = await via(proxy);
      await latecomer.join(`/r/${code}`);
      await playTogether([teacher, latecomer], [0, 1]);
      await expect(teacher.page.getByText("35 watching")).toBeVisible();
      expect(server.log).not.toContain("WARN");
    });

    test.describe("with low limits", () => {
      test.use({ settings: { TRUSTED_PROXIES, LIMITS__CONNECTIONS_PER_ADDRESS: "1", LIMITS__LOOKUPS_PER_MINUTE: "3" } });

      test("a limit is explained on screen and in the log", async ({ server, start, via }) => {
        const proxy = await start(new Proxy(server));
        const path = await (await (await via(proxy)).open()).host();
        const refused = await (await via(proxy)).open(path);
        await expect(refused.page.getByText("too many connections from your network").first()).toBeVisible();
        await expect.poll(() => server.log).toMatch(/WARN.*limit.*connections_per_address/);
      });

      test("visitors are told apart by their own addresses, whatever they claim", async ({ server, start }) => {
        const proxy = await start(new Proxy(server));
        expect(await lookUpUnderFourAliases((path, headers) => proxy.status(path, { from: "127.0.0.2", headers }))).toEqual(ONE_VISITOR);
        expect(await proxy.status(NO_ROOM, { from: "127.0.0.3" })).toBe(404);
        await expect.poll(() => server.log).toMatch(/limit.*address=127\.0\.0\.2/);
      });
    });
  });
}

test.describe("with no proxy trusted", () => {
  test.use({ settings: { LIMITS__LOOKUPS_PER_MINUTE: "3" } });

  test("a forwarded address is ignored, and the log names the setting", async ({ server, start }) => {
    const direct = async (path, headers) => (await fetch(`http://127.0.0.1:${server.port}${path}`, { headers })).status;
    expect(await lookUpUnderFourAliases(direct)).toEqual(ONE_VISITOR);
    const proxy = await start(new Nginx(server));
    expect(await proxy.status(NO_ROOM, { from: "127.0.0.2" })).toBe(429);
    await expect.poll(() => server.log).toMatch(/WARN.*trusted_proxies/);
  });
});

test.describe("with nginx's timeout and the heartbeat both 20 times as short", () => {
  test.use({ settings: { TRUSTED_PROXIES, HEARTBEAT: "250ms" } });
  const edits = [["proxy_read_timeout 60s", "proxy_read_timeout 3s"]];

  test("silent sockets outlast the timeout three times over", async ({ server, start, via }) => {
    const host = await (await via(await start(new Nginx(server, { edits })))).open();
    const player = await bareSocket(host, CREATE);
    const watcher = await bareSocket(host, { watch: { code: (await roomOf(player)).code } });

    // The clock: nginx hanging up on a server that never pings.
    const mute = await new Server({ HEARTBEAT: "1h" }).start();
    try {
      const timekeeper = await (await via(await start(new Nginx(mute, { edits })))).open();
      for (let times = 0; times < 3; times += 1) {
        const silent = await bareSocket(timekeeper, CREATE);
        expect(await roomOf(silent)).toBeDefined();
        await silent.evaluate(({ closed }) => closed);
      }
    } finally {
      await mute.remove();
    }

    for (const silent of [player, watcher]) expect(await silent.evaluate(({ socket }) => socket.readyState === socket.OPEN)).toBe(true);
  });
});

test("when nginx drops the upgrade headers, the page and the log name the cause", async ({ server, start, via }) => {
  const proxy = await start(new Nginx(server, { edits: [[/proxy_set_header (Upgrade|Connection) .*/g, ""]] }));
  const visitor = await (await via(proxy)).open();
  await visitor.press("Play a friend");
  await expect(visitor.page.getByText(/proxy/).first()).toBeVisible();
  await expect.poll(() => server.log).toMatch(/WARN.*Upgrade/);
});
