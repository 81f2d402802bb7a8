// Crowds, under the default limits. Run by `make bench`; arguments pick scenarios by name.
import { Server } from "../browser/support/server.js";
import { BINARY, judge, load, usage } from "./support.js";

const P99_MS = 25;
const EVERYTHING = (times) =>
  `--games ${100 * times} --seekers ${40 * times} --watchers ${100 * times} --lobby ${50 * times} ` +
  `--computer sharp=${10 * times} --churn ${2 * times} --reconnects ${2 * times} --browse --board 3x3`;

const p99 = (report, kind, budget) => [`${kind}, p99 ms`, report.latency_ms[kind].p99, budget];

/** Runs a crowd, and returns its report with the server's share of a core and its peak memory. */
async function measure(server, options, duration = "10s") {
  const used = {};
  const note = (phase) => () => (used[phase] = usage(server.process.pid));
  const phases = { measuring: note("before"), finishing: note("after") };
  const report = await load([server], `${options} --duration ${duration}`, phases);
  const core = (100 * (used.after.cpuSeconds - used.before.cpuSeconds)) / report.seconds;
  return { report, cost: [["server CPU, % of a core", core], ["peak memory, MiB", used.after.peakMebibytes, 200]] };
}

const beside = (crowd, kind, budget) => async (server) => {
  const { report, cost } = await measure(server, `--games 1000 ${crowd}`);
  return [p99(report, "move_to_opponent", P99_MS), p99(report, kind, budget), ...cost];
};

const mixed = (times) => async (server) => {
  const { report, cost } = await measure(server, EVERYTHING(times));
  const kinds = Object.keys(report.latency_ms).filter((kind) => kind !== "own_delay");
  return [...kinds.map((kind) => p99(report, kind)), ...cost];
};

const scenarios = {
  async sockets(server) {
    const { report, cost } = await measure(server, "--games 9000");
    return [p99(report, "move_to_opponent", P99_MS), p99(report, "own_delay"), ...cost];
  },
  async restart(server) {
    const measuring = () => server.kill("SIGTERM").then(() => server.start());
    const [restart] = (await load([server], "--games 9000 --duration 10s", { measuring })).restarts;
    return [
      ["down, s", restart.down_seconds],
      ["until all 18,000 are back, s", restart.down_seconds + restart.all_back_seconds, 10],
      ["peak memory, MiB", usage(server.process.pid).peakMebibytes, 200],
    ];
  },
  // From a second process, or the players' moves would wait in the tool behind the watchers' own.
  async watchers(server) {
    let games;
    const measuring = () => (games = measure(server, "--games 1000"));
    const watched = await load([server], "--games 1 --watchers 10000 --duration 16s", { measuring });
    const { report, cost } = await games;
    return [p99(report, "move_to_opponent", P99_MS), p99(watched, "move_to_watcher"), ...cost];
  },
  lobby: beside("--lobby 2000", "lobby"),
  master: beside("--computer master=200 --warm-up 8s", "master", 5000),
  async event(server) {
    const { report, cost } = await measure(server, "--entrants 2000 --warm-up 5s", "60s");
    const { p50, max } = report.latency_ms.next_game;
    const waits = [["next_game, median ms", p50], p99(report, "next_game"), ["next_game, longest ms", max, 2000]];
    return [p99(report, "join_event"), ...waits, p99(report, "move_to_opponent", P99_MS), p99(report, "own_delay"), ...cost];
  },
  usual: mixed(1),
  tenfold: mixed(10),
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(scenarios)) {
  const server = await new Server({}, BINARY).start();
  console.log(name);
  judge(await scenarios[name](server).finally(() => server.remove()));
}
