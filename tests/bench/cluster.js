// Measures clusters: the cost of a move on one, two and four nodes, the recovery when a node dies,
// and a large event. `make bench` runs it through scripts/cluster, which starts PostgreSQL and
// NATS.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Server } from "../browser/support/server.js";
import { BINARY, checkBudgets, processUsage, runLoad, sum } from "./support.js";

const { CLUSTER_DIR, CLUSTER_NATS, CLUSTER_POSTGRES } = process.env;
const GAMES = 500;
const MOVES_PER_SECOND = 2000;
const MOVE_BUDGET_MS = 50;
// How many times the CPU time of a single node a cluster may use for a move.
const CPU_BUDGET_FACTOR = 1.5;

function psql(...commands) {
  const options = commands.flatMap((command) => ["--command", command]);
  execFileSync("psql", [`${CLUSTER_POSTGRES}/postgres`, ...options]);
}

const readPid = (file) => parseInt(readFileSync(`${CLUSTER_DIR}/${file}`, "utf8"));
const cpuSeconds = (pids) => sum(pids.map((pid) => processUsage(pid).cpuSeconds));

/** The CPU time that each part has used so far. PostgreSQL's includes its ended processes. */
function cpuSecondsByPart(nodes) {
  const postmaster = readPid("postgres/postmaster.pid");
  const children = readFileSync(`/proc/${postmaster}/task/${postmaster}/children`, "utf8");
  return {
    nodes: cpuSeconds(nodes.map((node) => node.process.pid)),
    PostgreSQL: cpuSeconds([postmaster, ...children.trim().split(" ")]),
    NATS: cpuSeconds([readPid("nats.pid")]),
  };
}

/** Starts `count` nodes on a new database, and checks the rows that `measure` returns. */
async function scenario(name, count, measure) {
  psql(`CREATE DATABASE ${name}`, "CHECKPOINT");
  const settings = { DATABASE_URL: `${CLUSTER_POSTGRES}/${name}`, NATS_URL: CLUSTER_NATS };
  const startNode = () => new Server(settings, BINARY).start();
  const nodes = await Promise.all(Array.from({ length: count }, startNode));
  console.log(name);
  try {
    checkBudgets(await measure(nodes));
  } finally {
    await Promise.all(nodes.map((node) => node.remove()));
  }
}

// A new PostgreSQL stalls each time it creates a write-ahead log file. One that has been running
// for a while reuses old files instead, so create some first.
for (let file = 0; file < 5; file += 1) {
  psql("SELECT pg_logical_emit_message(false, '', '')", "SELECT pg_switch_wal()");
}
psql("CHECKPOINT");

let singleNodeTotal;
for (const count of [1, 2, 4]) {
  await scenario(`nodes_${count}`, count, async (nodes) => {
    let before, after;
    const options = `--games ${GAMES} --rate ${MOVES_PER_SECOND / GAMES} --duration 15s`;
    const report = await runLoad(nodes, options, {
      measuring: () => (before = cpuSecondsByPart(nodes)),
      finishing: () => (after = cpuSecondsByPart(nodes)),
    });
    const parts = Object.keys(before);
    const microsPerMove = (part) => (1e6 * (after[part] - before[part])) / report.moves;
    const total = sum(parts.map(microsPerMove));
    singleNodeTotal ??= total;
    const move = report.latency_ms.move_to_opponent;
    return [
      ["moves a second", report.moves_per_second],
      ["to the opponent, median ms", move.p50],
      ["to the opponent, p99 ms", move.p99, MOVE_BUDGET_MS],
      ...parts.map((part) => [`${part}, µs a move`, microsPerMove(part)]),
      ["each node, µs a move", microsPerMove("nodes") / count],
      ["in all, µs a move", total, Math.round(CPU_BUDGET_FACTOR * singleNodeTotal)],
      ["memory of a node, MiB", processUsage(nodes[0].process.pid).mebibytes],
    ];
  });
}

await scenario("one_of_three_dies", 3, async (nodes) => {
  const report = await runLoad(nodes, "--games 200 --duration 6s", {
    measuring: () => nodes[0].kill(),
  });
  return [["until the last of its clients is back, ms", report.latency_ms.return.max, 3000]];
});

await scenario("event_on_two", 2, async (nodes) => {
  const report = await runLoad(nodes, "--entrants 2000 --duration 30s");
  const nextGame = report.latency_ms.next_game;
  return [
    ["next game, median ms", nextGame.p50],
    ["next game, p99 ms", nextGame.p99, 2000],
    ["next game, longest ms", nextGame.max],
    ["to the opponent, p99 ms", report.latency_ms.move_to_opponent.p99, MOVE_BUDGET_MS],
  ];
});
