// Each test breaks one thing in a healthy scene, to show that the checks at the end of a walk notice it.

import { expect } from "@playwright/test";
import { checkWalk } from "./support/checks.js";
import { test as base } from "./support/fixtures.js";
import { hostEvent, localRound, seatFriends } from "./support/scenes.js";
import { PATIENCE_MS } from "./support/waiting.js";

/** How long the problem that a test has caused must last. Any other gets the usual patience. */
const LASTING_MS = 1500;
const GRID = { cols: 2, rows: 2 };

const test = base.extend({
  walk: async ({ startWalk }, use) => use(await startWalk(1)),

  /** The tab of Ann, who is to open a round against Bob. */
  ann: async ({ walk }, use) => {
    await seatFriends(walk, GRID);
    const { tab } = walk.walkers[0];
    await tab.page.locator(".surface.playable").waitFor();
    await use(tab);
  },
});

async function expectFault(walk, words) {
  await expect(checkWalk(walk, (problem) => (words.test(problem) ? LASTING_MS : PATIENCE_MS))).rejects.toThrow(words);
}

const change = ({ page }, selector, edit) => page.locator(selector).first().evaluate(edit);

test("an error in a page is noticed", async ({ walk, ann }) => {
  await ann.page.evaluate(() => setTimeout(() => new WebAssembly.Module(new Uint8Array())));
  await expectFault(walk, /Ann's page threw/);
});

test("a breach of the content security policy is noticed", async ({ walk, ann }) => {
  await change(ann, "body", (body) => body.append(Object.assign(document.createElement("script"), { text: "0" })));
  await expectFault(walk, /Content Security Policy/);
});

test("the failure toast is noticed", async ({ walk, ann }) => {
  await change(ann, "#failed", (toast) => (toast.hidden = false));
  await expectFault(walk, /Ann\/1 says/);
});

test("a page that never connects is noticed", async ({ walk, ann }) => {
  ann.walker.network.goDown();
  await ann.page.locator(".link:not(.up)").waitFor();
  await expectFault(walk, /is stuck at/);
});

test("a line that the server does not have is noticed", async ({ walk, ann }) => {
  await change(ann, "[data-line]", (line) => (line.dataset.state = "drawn"));
  await expectFault(walk, /shows the lines \[0\], but the server has \[\]/);
});

test("a wrong score is noticed", async ({ walk, ann }) => {
  await change(ann, ".card .score", (score) => (score.textContent = "1"));
  await expectFault(walk, /shows the score \[1,0\], but the server has \[0,0\]/);
});

test("a wrong turn is noticed", async ({ walk, ann }) => {
  await change(ann, ".surface", (surface) => surface.classList.remove("playable"));
  await expectFault(walk, /shows a playable board: false/);
});

test("a result that the server does not have is noticed", async ({ walk, ann }) => {
  await change(ann, ".dock", (dock) => dock.classList.add("result"));
  await expectFault(walk, /shows the result \{"winner":0\}, but the server has null/);
});

test("a result that changes is noticed", async ({ walk, ann }) => {
  await change(ann, ".dock", (dock) => dock.classList.add("result"));
  await expect.poll(async () => (await ann.look(), walk.results.shown.size)).toBe(1);
  await change(ann, ".dock .status", (status) => (status.textContent = "Steady wins"));
  await expectFault(walk, /changed from .* to "Steady wins"/);
});

test("a board that takes no taps is noticed", async ({ walk, ann }) => {
  await change(ann, ".surface", (surface) => (surface.inert = true));
  await expectFault(walk, /line 0 cannot be drawn/);
});

test("a sheet that does not close is noticed", async ({ walk, ann }) => {
  await ann.page.locator("header button").last().click();
  await change(ann, "dialog[open] button", (close) => (close.disabled = true));
  await expectFault(walk, /cannot close the sheet/);
});

test("a lost player is noticed", async ({ walk, ann }) => {
  await ann.page.evaluate(() => Object.keys(localStorage).forEach((key) => key.startsWith("dots:") && localStorage.removeItem(key)));
  await ann.walker.context.clearCookies();
  await expectFault(walk, /Ann has lost the player Ann/);
});

test("a computer that never moves is noticed", async ({ walk }) => {
  const storage = localRound({ computer: "rookie" }, GRID);
  const { tab, context } = await walk.addWalker({ name: "Ann", startPath: "/", storage });
  await context.addInitScript(() => (Worker.prototype.postMessage = () => {}));
  await tab.navigate("reload");
  await tab.lookWhenLoaded();
  await expectFault(walk, /waits for a computer that does not move/);
});

test("wrong points on a projector are noticed", async ({ walk }) => {
  const teacher = await hostEvent(walk, GRID, { entrants: 1, isStarted: false });
  await change(teacher.tabs[0], ".projector .points", (points) => (points.textContent = "2"));
  await expectFault(walk, /shows the points \["Ann: 2"\], but the server has \["Ann: 0"\]/);
});
