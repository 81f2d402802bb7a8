import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

export const BINARY = process.env.SERVER_BINARY ?? "target/release/dots-and-boxes";
const LOAD = process.env.LOAD_BINARY ?? "target/release/dots-load";

/** Runs the load tool and returns its report. `on` holds what to do as each of its phases begins. */
export async function load(servers, options, on = {}) {
  const tool = spawn(LOAD, [...servers.map(({ port }) => `http://127.0.0.1:${port}`), "--json", ...options.split(" ")]);
  createInterface(tool.stderr).on("line", (phase) => on[phase]?.());
  const [report, [status]] = await Promise.all([text(tool.stdout), once(tool, "exit")]);
  if (status !== 0) throw new Error(`the load tool found a fault: ${report}`);
  return JSON.parse(report);
}

/** What a process holds and has used, on Linux. */
export function usage(pid) {
  const kibibytes = (field) => Number(readFileSync(`/proc/${pid}/status`, "utf8").match(`${field}:\\s+(\\d+)`)[1]);
  const ticks = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 15);
  return {
    mebibytes: kibibytes("VmRSS") / 1024,
    peakMebibytes: kibibytes("VmHWM") / 1024,
    files: readdirSync(`/proc/${pid}/fd`).length,
    cpuSeconds: ticks.reduce((sum, count) => sum + Number(count), 0) / 100,
  };
}

/** Takes rows of [name, measured, budget], and fails the run if a budget is missed. */
export function judge(rows) {
  const row = ([name, value, budget]) => [name, { measured: Number(value.toPrecision(3)), budget }];
  console.table(Object.fromEntries(rows.map(row)));
  if (rows.some(([, value, budget]) => value > budget)) process.exitCode = 1;
}
