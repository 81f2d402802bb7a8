// Master's fixed amount of work, in the page's worker and natively, on the same positions. Run by `make bench`.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { chromium } from "@playwright/test";
import { launchOptions } from "../browser/support/browser.js";
import { Server } from "../browser/support/server.js";

const BINARY = process.env.SERVER_BINARY ?? "target/release/dots-and-boxes";
const MASTER = 4;
const PASSES = 3;

// Earlier than the solver can reach, so that every search spends all its work.
const hard = readFileSync("tests/data/hard.jsonl", "utf8").trim().split("\n").map(JSON.parse);
const positions = hard.slice(-10).map(({ moves }) => moves.slice(0, 14));

const server = await new Server({}, BINARY).start();
const browser = await chromium.launch(launchOptions);
const page = await browser.newPage();
await page.goto(`http://localhost:${server.port}`);
await page.evaluate(() => (window.engine = new Worker(document.getElementById("app").dataset.worker, { type: "module" })));
const inWorker = (moves) =>
  page.evaluate(async ([level, moves]) => {
    const started = performance.now();
    window.engine.postMessage(["choose", level, 0, 5, 5, 2, 0, Uint8Array.from(moves)]);
    await new Promise((answered) => (window.engine.onmessage = answered));
    return performance.now() - started;
  }, [MASTER, moves]);

const native = spawn(BINARY, ["engine"]);
const answers = createInterface(native.stdout)[Symbol.asyncIterator]();
async function natively(moves) {
  const started = performance.now();
  native.stdin.write(`move 5x5 master 0 ${moves.join(" ")}\n`);
  await answers.next();
  return performance.now() - started;
}

// The best of a few passes, taken in turns, so that neither side is charged for the machine's other work.
const totals = { worker: 0, native: 0 };
for (const moves of positions) {
  const best = { worker: Infinity, native: Infinity };
  for (let pass = 0; pass < PASSES; pass += 1) {
    best.worker = Math.min(best.worker, await inWorker(moves));
    best.native = Math.min(best.native, await natively(moves));
  }
  for (const side in totals) totals[side] += best[side];
}

native.stdin.end();
await browser.close();
await server.remove();
const perMove = (total) => Math.round(total / positions.length);
console.log(`Master, ${positions.length} positions: ${perMove(totals.native)} ms a move natively, ${perMove(totals.worker)} ms in the worker`);
console.log(`The worker's speed is ${(totals.native / totals.worker).toFixed(2)} of native`);
