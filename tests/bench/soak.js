// Twenty minutes of every kind of coming and going, watching for memory or files that pile up. Run by `make soak`.
import { Server } from "../browser/support/server.js";
import { BINARY, judge, load, usage } from "./support.js";

const MINUTES = 20;
const CROWD = "--games 200 --seekers 40 --watchers 200 --lobby 50 --computer sharp=10 --churn 80 --reconnects 20 --browse";

// Short lifetimes, so that deleting is part of it.
const server = await new Server({ ROOM_LIFETIME: "2m", GUEST_LIFETIME: "2m", ADMIN_LISTEN: "127.0.0.1:0" }, BINARY).start();
const samples = [];
const sampling = setInterval(() => samples.push(usage(server.process.pid)), 10_000);
const report = await load([server], `${CROWD} --duration ${MINUTES}m`, { finishing: () => clearInterval(sampling) }).finally(() => {
  clearInterval(sampling);
  return server.remove();
});

/** The mean over the nth fifth of the run. The first is for caches to fill. */
function fifth(nth, measure) {
  const part = samples.slice(((nth - 1) * samples.length) / 5, (nth * samples.length) / 5);
  return part.reduce((sum, sample) => sum + sample[measure], 0) / part.length;
}

console.log(`${report.moves} moves, ${report.latency_ms.connect.count} connections, ${report.latency_ms.create.count} rooms`);
judge(["mebibytes", "files"].flatMap((measure) =>
  [1, 2, 3, 4, 5].map((nth) => [`${measure}, fifth ${nth}`, fifth(nth, measure), nth > 2 ? Math.ceil(1.1 * fifth(2, measure)) : undefined]),
));
