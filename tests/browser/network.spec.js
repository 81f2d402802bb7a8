import { expect, playTogether, test } from "./support/fixtures.js";

/** From here on, the page's timers fire only as the test runs them, so a limit in seconds can be checked exactly. */
async function stopTime(person) {
  await person.page.clock.install();
  await person.reload();
  await expect(person.connection).toHaveText("Connected");
  await person.pauseTime();
}

/** Runs the page's time until it tries the server again, and returns how much that took. */
async function timeUntilRedial({ page }) {
  await page.evaluate(() => {
    window.redialled = false;
    const construct = (Real, url) => ((window.redialled = true), new Real(...url));
    for (const way of ["WebSocket", "XMLHttpRequest"]) window[way] = new Proxy(window[way], { construct });
  });
  let elapsed = 0;
  for (; !(await page.evaluate(() => window.redialled)) && elapsed < 60_000; elapsed += 250) await page.clock.runFor(250);
  return elapsed;
}

test("a phone that wakes with a dead socket opens a fresh one without waiting for it to close", async ({ friends: { ann, bob } }) => {
  await stopTime(bob);
  bob.network.blackhole();
  await ann.draw(5);
  await bob.wake();
  expect(await timeUntilRedial(bob)).toBeLessThanOrEqual(1500);
  await expect(bob.line(5)).toHaveAttribute("data-state", "drawn");
});

test("retries never run out, and coming back to the page retries at once", async ({ friends: { ann, bob } }) => {
  await stopTime(bob);
  bob.network.goDown();
  await expect(bob.connection).toHaveText("No connection");
  await ann.draw(5);
  await bob.page.clock.runFor(120_000);
  expect(await timeUntilRedial(bob)).toBeLessThan(15_000);

  bob.network.mode = "pass";
  await bob.wake();
  await expect(bob.line(5)).toHaveAttribute("data-state", "drawn");
  bob.network.cut();
  await expect(bob.connection).toHaveText("No connection");
  expect(await timeUntilRedial(bob), "the back-off starts afresh").toBe(250);
});

// Firefox delays each socket for longer than the last that failed.
test("an outage costs one failed socket, however long it lasts", async ({ friends: { ann, bob } }) => {
  await stopTime(bob);
  let tries = 0;
  bob.page.on("websocket", () => (tries += 1)).on("requestfailed", () => (tries += 1));
  const upgrades = bob.network.upgrades;
  bob.network.goDown();
  await expect.poll(() => bob.page.clock.runFor(4000).then(() => tries), { intervals: [50] }).toBeGreaterThan(8);
  await bob.wake();
  await ann.draw(5);
  expect(bob.network.upgrades - upgrades).toBeLessThanOrEqual(1);

  bob.network.mode = "pass";
  await bob.page.clock.resume();
  await expect(bob.line(5)).toHaveAttribute("data-state", "drawn");
});

test("Connected shows only once fresh state has arrived", async ({ friends: { ann, bob } }) => {
  bob.network.mode = "hold";
  const held = bob.page.waitForEvent("websocket").then((socket) => socket.waitForEvent("framesent"));
  bob.network.cut();
  await held;
  await ann.draw(5);
  await expect(bob.connection).toHaveText("No connection");

  await bob.connection.evaluate((link) => {
    const drawn = () => document.querySelectorAll('[data-state="drawn"]').length;
    new MutationObserver(() => (window.drawnWhenConnected ??= link.textContent === "Connected" ? drawn() : undefined))
      .observe(link, { subtree: true, childList: true });
  });
  bob.network.mode = "pass";
  await expect(bob.connection).toHaveText("Connected");
  expect(await bob.page.evaluate(() => window.drawnWhenConnected)).toBe(1);
});

for (const [moment, direction] of [["before it reaches the server", {}], ["just before the reply", { up: true }]]) {
  test(`a capture cut off ${moment} lands once, and keeps its bonus line`, async ({ friends: { ann, bob } }) => {
    await playTogether([ann, bob], [0, 3, 12]);
    bob.network.blackhole(direction);
    await bob.draw(13);
    await expect(bob.line(13)).toHaveClass(/unconfirmed/);
    await expect(ann.drawn).toHaveCount(direction.up ? 4 : 3);
    bob.network.cut();

    await expect(bob.line(13)).not.toHaveClass(/unconfirmed/);
    await expect(ann.box(0)).toHaveAttribute("data-owner", "1");
    await expect(bob.status).toHaveText("Your turn");
    await playTogether([ann, bob], [23]);
    await expect(ann.status).toHaveText("Your turn");
    await expect(ann.drawn).toHaveCount(5);
  });
}

test("a line that an outage kept from its round is visibly withdrawn, and stays out of the next", async ({ friends: { ann, bob, path }, person }) => {
  await ann.draw(0);
  await expect(bob.status).toHaveText("Your turn");
  const sameSeat = await person();
  const token = await bob.page.evaluate(() => localStorage.getItem("dots:/identity"));
  await sameSeat.page.addInitScript((token) => localStorage.setItem("dots:/identity", token), token);
  await sameSeat.open(path);

  bob.network.mode = "refuse";
  bob.network.blackhole();
  await bob.draw(7);
  await ann.press("Resign");
  await ann.press("Yes, resign");
  await ann.press("Rematch");
  await sameSeat.press("Rematch");
  await expect(sameSeat.status).toHaveText("Your turn");

  bob.network.mode = "pass";
  bob.network.cut();
  await expect(bob.toast).toHaveText(/Your line did not count/);
  await playTogether([ann, bob], [9]);
  expect(await ann.drawnLines()).toEqual([9]);
});

test.describe("with a quick heartbeat", () => {
  test.use({ settings: { HEARTBEAT: "1s" } });

  test("each player can tell whose connection is down", async ({ friends: { ann, bob } }) => {
    await stopTime(ann);
    ann.network.mode = "swallow";
    ann.network.blackhole();
    await ann.page.clock.runFor(10_000);
    await expect(ann.status).toHaveText("You are offline. Reconnecting…");
    await expect(ann.card(0)).toContainText("offline");
    await expect(ann.card(1)).not.toContainText("offline");

    await expect(bob.card(0)).toContainText("offline");
    await expect(bob.remark).toHaveText(/is offline/);
    await expect(bob.connection).toHaveText("Connected");
  });
});
