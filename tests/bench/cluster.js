// One, two and four nodes at 2,000 moves a second, the death of one, and an event. Run by `make bench`, under scripts/cluster.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Server } from "../browser/support/server.js";
import { BINARY, judge, load, usage } from "./support.js";

const { CLUSTER_DIR, CLUSTER_NATS, CLUSTER_POSTGRES } = process.env;
const MOVES_PER_SECOND = 2000;

const psql = (...commands) => execFileSync("psql", [`${CLUSTER_POSTGRES}/postgres`, ...commands.flatMap((command) => ["--command", command])]);
const pidIn = (file) => parseInt(readFileSync(`${CLUSTER_DIR}/${file}`, "utf8"));
const cpu = (pids) => pids.reduce((sum, pid) => sum + usage(pid).cpuSeconds, 0);

/** The CPU time used so far by each part. PostgreSQL's ended processes count with their parent. */
function used(nodes) {
  const postmaster = pidIn("postgres/postmaster.pid");
  const backends = readFileSync(`/proc/${postmaster}/task/${postmaster}/children`, "utf8").trim().split(" ");
  return { nodes: cpu(nodes.map(({ process }) => process.pid)), PostgreSQL: cpu([postmaster, ...backends]), NATS: cpu([pidIn("nats.pid")]) };
}

async function onCluster(name, count, run) {
  psql(`CREATE DATABASE ${name}`, "CHECKPOINT");
  const settings = { DATABASE_URL: `${CLUSTER_POSTGRES}/${name}`, NATS_URL: CLUSTER_NATS };
  const nodes = await Promise.all(Array.from({ length: count }, () => new Server(settings, BINARY).start()));
  console.log(name);
  judge(await run(nodes).finally(() => Promise.all(nodes.map((node) => node.remove()))));
}

// A new PostgreSQL stalls whenever it fills a fresh log file with zeros. One that has run a while has them to reuse.
psql(...Array(5).fill(["SELECT pg_logical_emit_message(false, '', '')", "SELECT pg_switch_wal()"]).flat(), "CHECKPOINT");

let alone;
for (const count of [1, 2, 4]) {
  await onCluster(`nodes_${count}`, count, async (nodes) => {
    const samples = [];
    const sample = () => samples.push(used(nodes));
    const options = `--games 500 --rate ${MOVES_PER_SECOND / 500} --duration 15s`;
    const report = await load(nodes, options, { measuring: sample, finishing: sample });
    const costs = Object.keys(samples[0]).map((part) => [`${part}, µs a move`, (1e6 * (samples[1][part] - samples[0][part])) / report.moves]);
    const total = costs.reduce((sum, [, cost]) => sum + cost, 0);
    alone ??= total;
    return [
      ["moves a second", report.moves_per_second],
      ["to the opponent, median ms", report.latency_ms.move_to_opponent.p50],
      ["to the opponent, p99 ms", report.latency_ms.move_to_opponent.p99, 50],
      ...costs,
      ["each node, µs a move", costs[0][1] / count],
      ["in all, µs a move", total, Math.round(1.5 * alone)],
      ["memory of a node, MiB", usage(nodes[0].process.pid).mebibytes],
    ];
  });
}

await onCluster("one_of_three_dies", 3, async (nodes) => {
  const report = await load(nodes, "--games 200 --duration 6s", { measuring: () => nodes[0].kill() });
  return [["until the last of its clients is back, ms", report.latency_ms.return.max, 3000]];
});

await onCluster("event_on_two", 2, async (nodes) => {
  const { next_game: wait, move_to_opponent: move } = (await load(nodes, "--entrants 2000 --duration 30s")).latency_ms;
  return [
    ["next game, median ms", wait.p50],
    ["next game, p99 ms", wait.p99, 2000],
    ["next game, longest ms", wait.max],
    ["to the opponent, p99 ms", move.p99, 50],
  ];
});
