import { readFileSync } from "node:fs";
import { expect, playTogether, range, recordSent, test } from "./support/fixtures.js";
import { scan } from "./support/qr.js";

test("two phones play two rounds on plain http, watched, through a reload and a crash", async ({ friends, person, server }) => {
  const { ann, bob, path } = friends;
  const watcher = await (await person()).open(path);
  const everyone = [ann, bob, watcher];
  expect(await ann.page.evaluate(() => [isSecureContext, "clipboard" in navigator])).toEqual([false, false]);
  await expect(ann.page.getByText("1 watching")).toBeVisible();
  await expect(ann.remark).toHaveText("Round 1 · You open");
  await expect(watcher.button("Confirm")).toHaveCount(0);

  const { moves, margin } = JSON.parse(readFileSync("tests/data/games.jsonl", "utf8").split("\n")[1]);
  expect(margin).toBe(-1);
  await playTogether(everyone, moves.slice(0, 8));
  await bob.reload();
  await expect(bob.drawn).toHaveCount(8);
  await playTogether(everyone, moves.slice(8, 17));

  await server.kill();
  for (const { connection } of everyone) await expect(connection).toHaveText("No connection");
  await server.start();
  for (const { connection } of everyone) await expect(connection).toHaveText("Connected");
  await playTogether(everyone, moves.slice(17));
  await expect(bob.status).toHaveText("You win");
  for (const { page } of everyone) await expect(page.locator(".score")).toHaveText(["4", "5"]);

  await ann.press("Rematch");
  await expect(bob.remark).toHaveText(/wants a rematch/);
  await bob.press("Rematch");
  await expect(bob.remark).toHaveText("Round 2 · You open");
  await expect(watcher.drawn).toHaveCount(0);
  await playTogether(everyone, moves);
  await expect(ann.status).toHaveText("You win");
  await expect(watcher.page.locator('[data-owner="0"]')).toHaveCount(5);
  for (const { page } of everyone) expect(new URL(page.url()).pathname).toBe(path);
});

test("an invite is a link, a QR code and a code, and can be copied on plain http", async ({ visitor: ann, person }) => {
  const path = await ann.host();
  await expect(ann.page.getByLabel("Invite link")).toHaveValue(ann.origin + path);
  expect(await scan(ann.page.getByRole("img", { name: "QR code" }))).toBe(ann.origin + path);
  await ann.page.evaluate(() => addEventListener("copy", () => (window.copied = String(getSelection()))));
  await ann.press("Copy link");
  await expect(ann.button("Copied")).toBeVisible();
  expect(await ann.page.evaluate(() => window.copied)).toBe(ann.origin + path);

  const bob = await (await person()).open();
  await bob.press("Play online");
  await bob.page.getByLabel("Room or event code").fill("oops");
  await bob.press("Open");
  await expect(bob.sheet.getByRole("alert")).toHaveText(/six letters and digits/);
  await bob.page.getByLabel("Room or event code").fill(` ${path.slice(3, 6)}-${path.slice(6)} `.toLowerCase());
  await bob.press("Open");
  await bob.press("Join");
  await expect(ann.status).toHaveText("Your turn");
});

test.describe("listening on every interface", () => {
  test.use({ settings: { LISTEN: "0.0.0.0:0" } });

  test("a host on localhost gets the LAN address that the terminal shows", async ({ person, server }) => {
    const banner = await server.banner;
    const lan = banner.match(/On phones: +(http:\S+)\//)?.[1];
    test.skip(!lan, "this machine is on no network");
    expect(lan).toMatch(new RegExp(`^http://(?!127\\.)[\\d.]+:${server.port}$`));
    expect(banner).toContain("█");

    const host = await (await person({ host: "localhost" })).open();
    const path = await host.host();
    await expect(host.page.getByLabel("Invite link")).toHaveValue(lan + path);
  });
});

test("opening an invite takes no seat until Join is tapped", async ({ visitor: ann, person }) => {
  const path = await ann.host();
  const preview = await (await person()).open(path);
  await expect(preview.page.getByRole("heading", { name: /invites you to play/ })).toBeVisible();
  await preview.press("Watch");

  const bob = await person();
  await bob.join(path);
  await playTogether([ann, bob, preview], [0, 1]);
  await expect(preview.page.getByText("you", { exact: true })).toHaveCount(0);
});

test("the host may leave to send the invite, and the friend may join meanwhile", async ({ visitor: ann, person }) => {
  const path = await ann.host();
  await ann.page.goto("about:blank");
  const bob = await person();
  await bob.join(path);
  await expect(bob.card(0)).toContainText("offline");

  await ann.open(path);
  await expect(bob.card(0)).not.toContainText("offline");
  await playTogether([ann, bob], [0, 1]);
});

test("one tap on the home page resumes a seat whose tab was closed", async ({ friends: { ann, bob } }) => {
  await ann.draw(0);
  const later = await bob.newTab("/");
  await bob.page.close();
  await later.press("Resume");
  await playTogether([ann, later], [1, 2]);
});

test("a seat open in two tabs is followed by both, and stays present when one closes", async ({ friends: { ann, bob, path } }) => {
  const tab = await ann.newTab(path);
  await playTogether([ann, bob, tab], [0, 1]);
  await playTogether([tab, bob, ann], [2, 3]);
  await ann.page.close();
  await playTogether([tab, bob], range(4, 8));
  await expect(bob.card(0)).not.toContainText("offline");
  expect(tab.network.upgrades).toBe(2);
});

test("a rematch offer is withdrawn when its sender leaves for another game", async ({ friends: { ann, bob } }) => {
  await ann.press("Resign");
  await ann.press("Yes, resign");
  await expect(bob.status).toHaveText("You win");
  await ann.press("Rematch");
  await expect(bob.remark).toHaveText(/wants a rematch/);
  await ann.press("Leave");
  await ann.host();
  await expect(bob.toast).toHaveText(/offer is withdrawn/);

  await bob.press("Rematch");
  await expect(bob.button("Rematch offered")).toBeVisible();
  await bob.reload();
  await expect(bob.remark).toHaveText(/resigned/);
});

test("the host can seat the server's computer instead of waiting", async ({ visitor: ann }) => {
  await ann.host();
  await ann.press("Options");
  await ann.pick("Steady");
  await ann.press("Apply");
  await expect(ann.card(1)).toContainText("computer");
  await ann.playOut();
  await expect(ann.status).toHaveText("Steady wins");
  await ann.press("Rematch");
  await expect(ann.drawn).toHaveCount(1);
});

test.describe("with rooms that expire quickly", () => {
  test.use({ settings: { ROOM_LIFETIME: "2s" } });

  test("a page that comes back to an expired room gets one final answer", async ({ person, server }) => {
    const ann = await person();
    await ann.page.clock.install();
    const path = await (await ann.open()).host();
    ann.network.goDown();
    await expect.poll(async () => (await fetch(`http://127.0.0.1:${server.port}${path}`)).status).toBe(404);
    ann.network.mode = "pass";
    await expect(ann.page.getByText(/This room has expired/)).toBeVisible();

    // The tab keeps its connection, but not even a new socket asks for the room again.
    const reopened = ann.page.waitForEvent("websocket");
    const sent = recordSent(ann);
    ann.network.cut();
    await (await reopened).waitForEvent("framereceived");
    await ann.wake();
    await ann.page.clock.runFor(120_000);
    expect(sent.filter((kind) => kind !== "listen" && kind !== "ping")).toEqual([]);
    await ann.press("Back to the board");
    await expect(ann.button("Resume")).toHaveCount(0);
  });
});
