import { availableParallelism } from "node:os";
import { defineConfig } from "@playwright/test";
import { shellLaunchOptions } from "../browser/support/browser.js";
import { HOSTS } from "./support/walker.js";

// Node.js 20 has WebSocket only behind this flag. The workers inherit it.
if (!globalThis.WebSocket) {
  process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ""} --experimental-websocket --disable-warning=ExperimentalWarning`;
}

/** The walkers' hosts are loopback, and no other name or address can be reached. */
const hostRules = [...Object.values(HOSTS).map((host) => `MAP ${host} 127.0.0.1`), "MAP * ~NOTFOUND"];

export default defineConfig({
  outputDir: "../../test-results/walks",
  // Whoever names a seed wants only that walk.
  testIgnore: process.env.SEED ? "checks.spec.js" : [],
  fullyParallel: true,
  // A walk often waits for its delayed networks. With too many at once, the ticking clocks of their pages take the CPU.
  workers: Math.min(3 * availableParallelism(), 12),
  timeout: 600_000,
  forbidOnly: Boolean(process.env.CI),
  reporter: [["list"], ["./support/summary.js"]],
  use: {
    launchOptions: {
      executablePath: shellLaunchOptions.executablePath,
      args: [`--host-resolver-rules=${hostRules.join(", ")}`, "--disable-gpu", "--disable-quic"],
    },
  },
});
