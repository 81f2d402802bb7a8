// Measures one server, with its default limits, under several kinds of load. `make bench` runs it.
// To run only some scenarios, give their names as arguments.
import { Server } from "../browser/support/server.js";
import { BINARY, checkBudgets, processUsage, runLoad } from "./support.js";

const MOVE_BUDGET_MS = 25;
const MEMORY_BUDGET_MIB = 200;

const p99Row = (report, kind, budget) => [`${kind}, p99 ms`, report.latency_ms[kind].p99, budget];
const moveRow = (report) => p99Row(report, "move_to_opponent", MOVE_BUDGET_MS);
const memoryRow = (usage) => ["peak memory, MiB", usage.peakMebibytes, MEMORY_BUDGET_MIB];

/** Runs the load tool. Returns its report, and rows for the server's CPU and peak memory. */
async function measure(server, options, duration = "10s") {
  let before, after;
  const report = await runLoad([server], `${options} --duration ${duration}`, {
    measuring: () => (before = processUsage(server.process.pid)),
    finishing: () => (after = processUsage(server.process.pid)),
  });
  const cpuPercent = (100 * (after.cpuSeconds - before.cpuSeconds)) / report.seconds;
  return { report, costRows: [["server CPU, % of a core", cpuPercent], memoryRow(after)] };
}

/** Measures 1,000 games together with another load, whose latency of this `kind` is reported. */
async function gamesPlus(server, otherLoad, kind, budget) {
  const { report, costRows } = await measure(server, `--games 1000 ${otherLoad}`);
  return [moveRow(report), p99Row(report, kind, budget), ...costRows];
}

/** Measures many kinds of user at once. `scale` multiplies their numbers. */
async function mixed(server, scale) {
  const options =
    `--games ${100 * scale} --seekers ${40 * scale} --watchers ${100 * scale} ` +
    `--lobby ${50 * scale} --computer sharp=${10 * scale} --churn ${2 * scale} ` +
    `--reconnects ${2 * scale} --browse --board 3x3`;
  const { report, costRows } = await measure(server, options);
  const kinds = Object.keys(report.latency_ms).filter((kind) => kind !== "own_delay");
  return [...kinds.map((kind) => p99Row(report, kind)), ...costRows];
}

// Each scenario returns rows for `checkBudgets`.
const scenarios = {
  async sockets(server) {
    const { report, costRows } = await measure(server, "--games 9000");
    return [moveRow(report), p99Row(report, "own_delay"), ...costRows];
  },

  async restart(server) {
    const report = await runLoad([server], "--games 9000 --duration 10s", {
      measuring: () => server.kill("SIGTERM").then(() => server.start()),
    });
    const [restart] = report.restarts;
    return [
      ["down, s", restart.down_seconds],
      ["until all 18,000 are back, s", restart.down_seconds + restart.all_back_seconds, 10],
      memoryRow(processUsage(server.process.pid)),
    ];
  },

  // The games run in a second copy of the tool. In the same one, their messages would queue behind
  // the watchers', and the tool's own delay would be measured.
  async watchers(server) {
    let games;
    const watched = await runLoad([server], "--games 1 --watchers 10000 --duration 16s", {
      measuring: () => (games = measure(server, "--games 1000")),
    });
    const { report, costRows } = await games;
    return [moveRow(report), p99Row(watched, "move_to_watcher"), ...costRows];
  },

  lobby: (server) => gamesPlus(server, "--lobby 2000", "lobby"),
  master: (server) => gamesPlus(server, "--computer master=200 --warm-up 8s", "master", 5000),

  async event(server) {
    const { report, costRows } = await measure(server, "--entrants 2000 --warm-up 5s", "60s");
    const nextGame = report.latency_ms.next_game;
    return [
      p99Row(report, "join_event"),
      ["next_game, median ms", nextGame.p50],
      p99Row(report, "next_game"),
      ["next_game, longest ms", nextGame.max, 2000],
      moveRow(report),
      p99Row(report, "own_delay"),
      ...costRows,
    ];
  },

  usual: (server) => mixed(server, 1),
  tenfold: (server) => mixed(server, 10),
};

const requested = process.argv.slice(2);
for (const name of requested.length > 0 ? requested : Object.keys(scenarios)) {
  const server = await new Server({}, BINARY).start();
  console.log(name);
  try {
    checkBudgets(await scenarios[name](server));
  } finally {
    await server.remove();
  }
}
