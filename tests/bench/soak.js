// Checks for leaks of memory or files over twenty minutes of mixed load. `make soak` runs it.
import { Server } from "../browser/support/server.js";
import { BINARY, checkBudgets, processUsage, runLoad, sum } from "./support.js";

const MINUTES = 20;
const CROWD =
  "--games 200 --seekers 40 --watchers 200 --lobby 50 --computer sharp=10 " +
  "--churn 80 --reconnects 20 --browse";
// The lifetimes are short so that rooms and players are also deleted during the run.
const SETTINGS = { ROOM_LIFETIME: "2m", GUEST_LIFETIME: "2m", ADMIN_LISTEN: "127.0.0.1:0" };
const ALLOWED_GROWTH = 1.1;

const server = await new Server(SETTINGS, BINARY).start();
const samples = [];
const sampling = setInterval(() => samples.push(processUsage(server.process.pid)), 10_000);
const stopSampling = () => clearInterval(sampling);
let report;
try {
  report = await runLoad([server], `${CROWD} --duration ${MINUTES}m`, { finishing: stopSampling });
} finally {
  stopSampling();
  await server.remove();
}

/** The mean of a measure over the nth fifth of the run, counted from 1. */
function meanOverFifth(nth, measure) {
  const part = samples.slice(((nth - 1) * samples.length) / 5, (nth * samples.length) / 5);
  return sum(part.map((sample) => sample[measure])) / part.length;
}

// Caches fill during the first fifth. The second is the baseline for the other three.
const rows = [];
for (const measure of ["mebibytes", "files"]) {
  const budget = Math.ceil(ALLOWED_GROWTH * meanOverFifth(2, measure));
  for (const nth of [1, 2, 3, 4, 5]) {
    const mean = meanOverFifth(nth, measure);
    rows.push([`${measure}, fifth ${nth}`, mean, nth > 2 ? budget : undefined]);
  }
}
const { connect, create } = report.latency_ms;
console.log(`${report.moves} moves, ${connect.count} connections, ${create.count} rooms`);
checkBudgets(rows);
