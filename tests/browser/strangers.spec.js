import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { DESKTOP, expect, pair, playTogether, range, test } from "./support/fixtures.js";

test("two strangers are paired, are found in /watch, see their ratings move and open the replay", async ({ person }) => {
  const [ann, bob, watcher] = [await person(), await person(), await person(DESKTOP)];
  await (await ann.open()).seek();
  await expect(ann.page.getByText("Finding a 3×3 opponent")).toBeVisible();
  await ann.draw(0);
  await (await bob.open()).press("Play online");
  await bob.hit(bob.sheet.getByRole("button", { name: /1500\?.*3×3 · 1 min \+ 1 s/ }));
  for (const { connection } of [ann, bob]) await expect(connection).toHaveText("Connected");
  const [first, second] = (await ann.status.textContent()) === "Your turn" ? [ann, bob] : [bob, ann];

  await playTogether([first, second], [0, 1]);
  await watcher.open("/watch");
  await playTogether([first, second], [2]);
  await expect(watcher.page.locator(".game.featured .line.drawn")).toHaveCount(3);
  await watcher.hit(watcher.page.locator(".game.featured"));
  await expect(first.page.getByText("1 watching")).toBeVisible();
  await expect.poll(() => watcher.clock(1)).toBeLessThan(60);
  await playTogether([first, second, watcher], range(3, 24));
  await expect(first.card(0)).toContainText("1338? −162");
  await expect(first.card(1)).toContainText("1662? +162");
  await expect(watcher.page.getByText("Series 0–1")).toBeVisible();

  await second.follow("Replay");
  await expect(second.drawn).toHaveCount(24);
  await second.press("To the start");
  await second.press("Next line");
  await second.hit(second.box(5));
  expect(await second.drawnLines()).toEqual([0, 1]);
  await watcher.open(new URL(second.page.url()).pathname);
  await expect(watcher.drawn).toHaveCount(24);
  await watcher.page.keyboard.press("ArrowLeft");
  await expect(watcher.status).toHaveText("Line 23 of 24");
  const download = watcher.page.waitForEvent("download");
  await watcher.follow("Export");
  expect(readFileSync(await (await download).path(), "utf8")).toContain("1. b7\n2. d7\n");

  await second.open("/me");
  await expect(second.page.getByText("Rating 1662")).toBeVisible();
  await expect(second.page.locator(".game .state")).toHaveText("Won");
});

test("someone alone is offered a labelled computer, and can stop looking", async ({ person }) => {
  const [ann, bob] = [await person(), await person()];
  await ann.page.clock.install();
  await (await ann.open()).seek();
  await (await bob.open()).press("Play online");
  await expect(bob.page.locator(".waiting .row")).toHaveCount(1);
  await ann.press("Stop looking");
  await expect(bob.page.locator(".waiting .row")).toHaveCount(0);

  await ann.seek();
  await expect(bob.page.locator(".waiting .row")).toHaveCount(1);
  await ann.page.clock.runFor(6000);
  await ann.press("Play a computer");
  await expect(ann.card(1)).toContainText("computer");
  await expect(bob.page.locator(".waiting .row")).toHaveCount(0);
});

test.describe("with a short wait for a first move", () => {
  test.use({ settings: { FIRST_MOVE_WAIT: "4s" } });

  test("after a no-show, one tap looks again or starts a computer game", async ({ person }) => {
    const [ann, bob] = await pair(await person(), await person());
    await expect(ann.status).toHaveText("Game aborted");
    await ann.press("New opponent");
    await expect(ann.page.getByText("Finding a 3×3 opponent")).toBeVisible();
    await bob.press("Play a computer");
    await bob.draw(0);
    await expect(bob.drawn).toHaveCount(2);
  });
});

test.describe("with a short wait for the absent", () => {
  test.use({ settings: { ABSENCE_WAIT: "3s" } });

  test("a stranger who vanishes gets a countdown and then a choice, while a friend is waited for", async ({ friends, person }) => {
    await playTogether([friends.ann, friends.bob], [0, 1]);
    friends.bob.network.goDown();
    const [ann, bob] = await pair(await person(), await person());
    await playTogether([ann, bob], [0, 1]);
    bob.network.goDown();
    await expect(ann.remark).toHaveText(/\d s for .* to come back/);
    await expect(ann.button("Let a computer finish, unrated")).toBeVisible();
    await ann.press("Keep waiting");
    await ann.draw(2);
    await ann.press("End wait");
    await ann.press("Claim the win");
    await expect(ann.status).toHaveText("You win");

    await expect(friends.ann.remark).toHaveText(/their seat is kept/);
    friends.bob.network.mode = "pass";
    await playTogether([friends.ann, friends.bob], [2, 3]);
  });
});

/** A friends' game with a minute each, in which Ann's clock is running. */
async function timed(ann, bob) {
  const path = await (await ann.open()).host();
  await ann.press("Options");
  await ann.pick("Fast");
  await ann.press("Apply");
  await expect(ann.page.getByText("1 min + 1 s")).toBeVisible();
  await bob.join(path);
  await expect.poll(() => bob.clock(0)).toBeLessThan(60);
}

test("a clock agrees with the server's after delay, a wrong device clock and a frozen page", async ({ person }) => {
  const [ann, bob] = [await person(), await person()];
  await ann.page.addInitScript(() => (Date.now = new Proxy(Date.now, { apply: (now) => now() + 300_000 })));
  ann.network.delayMs = 200;
  await timed(ann, bob);

  // Frozen until Bob's clock has run for some seconds, with the message that started it waiting unread.
  await playTogether([ann, bob], [0]);
  const session = await ann.page.context().newCDPSession(ann.page);
  await session.send("Debugger.enable");
  await session.send("Debugger.pause");
  await bob.draw(1);
  const frozenAt = await bob.clock(0);
  await expect.poll(() => bob.clock(0)).toBeLessThan(frozenAt - 4);
  await session.send("Debugger.resume");

  const gap = async () => Math.abs((await Promise.all([ann.clock(0), bob.clock(0)])).reduce((one, other) => one - other));
  await expect(ann.drawn).toHaveCount(2);
  await expect.poll(gap).toBeLessThanOrEqual(1);
  await playTogether([ann, bob], [2]);
});

for (const signal of ["SIGTERM", "SIGKILL"]) {
  test(`after ${signal} the game resumes, the downtime is not charged, and the players are told`, async ({ person, server }) => {
    const [ann, bob] = [await person(), await person()];
    await timed(ann, bob);
    await server.kill(signal);
    const before = await ann.clock(0);
    await expect.poll(() => ann.clock(0)).toBeLessThan(before - 3);
    await server.start();
    for (const { toast } of [ann, bob]) await expect(toast).toHaveText(/restarted/);
    await expect(ann.connection).toHaveText("Connected");
    expect(await ann.clock(0)).toBeGreaterThanOrEqual(before - 1);
    await playTogether([ann, bob], [0, 1]);
  });
}

test("reactions reach the opponent until they are muted", async ({ friends: { ann, bob } }) => {
  await ann.press("React");
  await ann.press("Nice move");
  await expect(bob.card(0)).toContainText("👏 Nice move");

  await ann.press("React");
  await ann.hit(ann.sheet.getByRole("switch", { name: "Mute reactions" }));
  await ann.press("Close");
  await bob.press("React");
  await bob.press("Wow");
  await expect(bob.card(1)).toContainText("Wow");
  await playTogether([ann, bob], [0]);
  expect(await ann.card(1).textContent()).not.toContain("Wow");
});

test("the example bot in the protocol's document plays a round, badged as a bot", async ({ visitor, server }) => {
  const script = test.info().outputPath("bot.mjs");
  const [, source] = readFileSync("docs/protocol.md", "utf8").match(/```js\n(.*?)```/s);
  writeFileSync(script, source);
  const code = (await visitor.host()).slice(3);
  const bot = promisify(execFile)(process.execPath, ["--experimental-websocket", script, `ws://127.0.0.1:${server.port}/ws`, code]);
  await expect(visitor.card(1).locator(".tag")).toHaveText("bot");
  await visitor.playOut();
  expect((await bot).stdout).toMatch(/Final score: \d-\d/);
});
