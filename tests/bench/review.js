// Measures how soon a review's verdicts appear after the tap on Review. `make bench` runs it.
// It exits with 1 if a budget is missed.
import { chromium } from "@playwright/test";
import { PHONE, launchOptions } from "../browser/support/browser.js";
import { Person } from "../browser/support/person.js";
import { Server } from "../browser/support/server.js";
import { BINARY, hardPositions, startEngine } from "./support.js";

const GAMES = 15;

const engine = startEngine();
const server = await new Server({}, BINARY).start();
const browser = await chromium.launch(launchOptions);
const page = await (await browser.newContext(PHONE)).newPage();
const person = new Person(page, { origin: `http://localhost:${server.port}`, touch: true });

// The review's graph has a solid bar for each proven verdict, from the end of the game backwards.
// `provenAt[n]` is the time from the last tap until n + 1 of those bars were painted.
await page.addInitScript(() => {
  addEventListener("pointerup", () => (sessionStorage.tappedAt = Date.now()));
  window.provenAt = [];
  new MutationObserver(() => {
    const paths = [...document.querySelectorAll(".plot .proven")];
    // Each bar is one closed subpath, which ends in "z".
    const commands = paths.map((path) => path.getAttribute("d")).join("");
    const bars = commands.split("z").length - 1;
    const afterPaint = () => {
      const elapsed = Date.now() - sessionStorage.tappedAt;
      while (window.provenAt.length < bars) window.provenAt.push(elapsed);
    };
    requestAnimationFrame(() => setTimeout(afterPaint));
  }).observe(document, { subtree: true, attributeFilter: ["d"] });
});

/** The moves of a whole game on a square board, in which Sharp plays on from the opening. */
async function playOut(side, opening) {
  const moves = [...opening];
  const lineCount = 2 * side * (side + 1);
  while (moves.length < lineCount) {
    moves.push(Number(await engine.ask(`move ${side}x${side} sharp 0 ${moves.join(" ")}`)));
  }
  return moves;
}

/**
 * Reviews a game on a newly loaded page. Returns the milliseconds until the `first` verdict, and
 * until it is `exact` for every position with at most `openLines` lines open.
 */
async function timeReview(side, opening, openLines) {
  await person.open();
  await person.restore({ side, moves: await playOut(side, opening) });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await person.press("Review");
  await page.waitForURL(/review/);
  const timesOnceProven = (openLines) => window.provenAt[openLines] && window.provenAt;
  const handle = await page.waitForFunction(timesOnceProven, openLines, { polling: 200 });
  const times = await handle.jsonValue();
  return { first: times[0], exact: times[openLines] };
}

const openings = hardPositions();
const large = [];
const small = [];
for (let game = 0; game < GAMES; game += 1) {
  large.push(await timeReview(5, openings[3 * game], 36));
  small.push(await timeReview(3, [game], 24));
}
engine.stop();
await browser.close();
await server.remove();

const measures = [
  ["5x5, first verdict", large.map(({ first }) => first), 300],
  ["5x5, exact over the last 36 lines", large.map(({ exact }) => exact), 3000],
  ["3x3, exact throughout", small.map(({ exact }) => exact), 1000],
];
const table = {};
for (const [name, times, budget] of measures) {
  const sorted = times.toSorted((a, b) => a - b);
  const worst = sorted.at(-1);
  table[`${name}, ms`] = { median: sorted[Math.floor(GAMES / 2)], worst, budget };
  if (worst > budget) process.exitCode = 1;
}
console.table(table);
