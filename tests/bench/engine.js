// Compares Master's speed in the page's worker with its native speed, on the same positions.
// `make bench` runs it.
import { chromium } from "@playwright/test";
import { launchOptions } from "../browser/support/browser.js";
import { Server } from "../browser/support/server.js";
import { BINARY, hardPositions, startEngine } from "./support.js";

// Master's index in `Level::ALL`.
const MASTER = 4;
const PASSES = 3;

// These positions are too early to solve, so every search does Master's whole amount of work.
const positions = hardPositions()
  .slice(-10)
  .map((moves) => moves.slice(0, 14));

const server = await new Server({}, BINARY).start();
const browser = await chromium.launch(launchOptions);
const page = await browser.newPage();
await page.goto(`http://localhost:${server.port}`);
await page.evaluate(() => {
  window.engine = new Worker(document.getElementById("app").dataset.worker, { type: "module" });
});
const engine = startEngine();

function millisInWorker(moves) {
  const timeOneMove = async ([level, moves]) => {
    const [seed, cols, rows, seats, first] = [0, 5, 5, 2, 0];
    const request = ["choose", level, seed, cols, rows, seats, first, Uint8Array.from(moves)];
    const started = performance.now();
    window.engine.postMessage(request);
    await new Promise((resolve) => (window.engine.onmessage = resolve));
    return performance.now() - started;
  };
  return page.evaluate(timeOneMove, [MASTER, moves]);
}

async function millisNatively(moves) {
  const started = performance.now();
  await engine.ask(`move 5x5 master 0 ${moves.join(" ")}`);
  return performance.now() - started;
}

// The two alternate, and only the best pass counts, so that other work on the machine matters less.
const totals = { worker: 0, native: 0 };
for (const moves of positions) {
  const best = { worker: Infinity, native: Infinity };
  for (let pass = 0; pass < PASSES; pass += 1) {
    best.worker = Math.min(best.worker, await millisInWorker(moves));
    best.native = Math.min(best.native, await millisNatively(moves));
  }
  totals.worker += best.worker;
  totals.native += best.native;
}

engine.stop();
await browser.close();
await server.remove();
const perMove = (total) => Math.round(total / positions.length);
console.log(
  `Master, ${positions.length} positions: ${perMove(totals.native)} ms a move natively, ` +
    `${perMove(totals.worker)} ms in the worker`,
);
console.log(`The worker's speed is ${(totals.native / totals.worker).toFixed(2)} of native`);
