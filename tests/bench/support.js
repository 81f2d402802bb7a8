// Helpers that the benchmarks share.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

export const BINARY = process.env.SERVER_BINARY ?? "target/release/dots-and-boxes";
const LOAD_BINARY = process.env.LOAD_BINARY ?? "target/release/dots-load";
const CLOCK_TICKS_PER_SECOND = 100;

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/**
 * Runs the load tool against the servers, and returns its report.
 * `onPhase` maps the name of a phase, such as `measuring`, to a function to call when it begins.
 */
export async function runLoad(servers, options, onPhase = {}) {
  const urls = servers.map(({ port }) => `http://127.0.0.1:${port}`);
  const tool = spawn(LOAD_BINARY, [...urls, "--json", ...options.split(" ")]);
  createInterface(tool.stderr).on("line", (phase) => onPhase[phase]?.());
  const [report, [status]] = await Promise.all([text(tool.stdout), once(tool, "exit")]);
  if (status !== 0) throw new Error(`the load tool found a fault: ${report}`);
  return JSON.parse(report);
}

/** A process's memory, open files and CPU time, read from Linux's /proc. */
export function processUsage(pid) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const mebibytes = (field) => Number(status.match(`${field}:\\s+(\\d+)`)[1]) / 1024;
  const fieldsAfterName = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  // User and system time, of the process and of its children that have ended.
  const ticks = fieldsAfterName.slice(11, 15).map(Number);
  return {
    mebibytes: mebibytes("VmRSS"),
    peakMebibytes: mebibytes("VmHWM"),
    files: readdirSync(`/proc/${pid}/fd`).length,
    cpuSeconds: sum(ticks) / CLOCK_TICKS_PER_SECOND,
  };
}

/**
 * Prints rows of `[name, measured, budget]` as a table. The budget is optional.
 * If any measurement is over its budget, the process will exit with 1.
 */
export function checkBudgets(rows) {
  const table = {};
  for (const [name, measured, budget] of rows) {
    table[name] = { measured: Number(measured.toPrecision(3)), budget };
    if (measured > budget) process.exitCode = 1;
  }
  console.table(table);
}

/** Starts `dots-and-boxes engine`. `ask` sends one request, and resolves to its answer. */
export function startEngine() {
  const engine = spawn(BINARY, ["engine"]);
  const answers = createInterface(engine.stdout)[Symbol.asyncIterator]();
  return {
    async ask(request) {
      engine.stdin.write(`${request}\n`);
      return (await answers.next()).value;
    },
    stop: () => engine.stdin.end(),
  };
}

/** The moves that lead to each of the solver's hard 5x5 test positions. */
export function hardPositions() {
  const rows = readFileSync("tests/data/hard.jsonl", "utf8").trim().split("\n");
  return rows.map((row) => JSON.parse(row).moves);
}
