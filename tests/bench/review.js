// How soon a review's verdicts appear, from the tap on Review. Run by `make bench`; exits with 1 if a budget is missed.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { chromium } from "@playwright/test";
import { PHONE, launchOptions } from "../browser/support/browser.js";
import { Person } from "../browser/support/person.js";
import { Server } from "../browser/support/server.js";

const BINARY = process.env.SERVER_BINARY ?? "target/release/dots-and-boxes";
const GAMES = 15;

const engine = spawn(BINARY, ["engine"]);
const answers = createInterface(engine.stdout)[Symbol.asyncIterator]();
async function finish(side, opening) {
  const moves = [...opening];
  while (moves.length < 2 * side * (side + 1)) {
    engine.stdin.write(`move ${side}x${side} sharp 0 ${moves.join(" ")}\n`);
    moves.push(Number((await answers.next()).value));
  }
  return moves;
}

const server = await new Server({}, BINARY).start();
const browser = await chromium.launch(launchOptions);
const page = await (await browser.newContext(PHONE)).newPage();
const person = new Person(page, { origin: `http://localhost:${server.port}`, touch: true });
// Notes when each of the graph's solid bars is painted. A review is a new page, and its worker starts knowing nothing.
await page.addInitScript(() => {
  addEventListener("pointerup", () => (sessionStorage.tappedAt = Date.now()));
  window.provenAt = [];
  new MutationObserver(() => {
    const bars = [...document.querySelectorAll(".plot .proven")].map((path) => path.getAttribute("d")).join("").split("z").length - 1;
    const painted = () => {
      while (window.provenAt.length < bars) window.provenAt.push(Date.now() - sessionStorage.tappedAt);
    };
    requestAnimationFrame(() => setTimeout(painted));
  }).observe(document, { subtree: true, attributeFilter: ["d"] });
});

/** Milliseconds until the first verdict, and until all are proven that have this many lines open or fewer. */
async function review(side, opening, open) {
  await (await person.open()).restore({ side, moves: await finish(side, opening) });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await person.press("Review");
  await page.waitForURL(/review/);
  const times = await page.waitForFunction((open) => window.provenAt[open] && window.provenAt, open, { polling: 200 });
  const { 0: first, [open]: exact } = await times.jsonValue();
  return { first, exact };
}

const hard = readFileSync("tests/data/hard.jsonl", "utf8").trim().split("\n").map(JSON.parse);
const [large, small] = [[], []];
for (let game = 0; game < GAMES; game += 1) {
  large.push(await review(5, hard[3 * game].moves, 36));
  small.push(await review(3, [game], 24));
}
engine.stdin.end();
await browser.close();
await server.remove();

const rows = [
  ["5x5, first verdict", large.map(({ first }) => first), 300],
  ["5x5, exact over the last 36 lines", large.map(({ exact }) => exact), 3000],
  ["3x3, exact throughout", small.map(({ exact }) => exact), 1000],
].map(([name, times, budget]) => [`${name}, ms`, { median: times.toSorted((a, b) => a - b)[GAMES >> 1], worst: Math.max(...times), budget }]);
console.table(Object.fromEntries(rows));
process.exitCode = rows.some(([, { worst, budget }]) => worst > budget) ? 1 : 0;
