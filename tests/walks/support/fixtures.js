import { writeFileSync } from "node:fs";
import { test as base } from "@playwright/test";
import { Walk } from "./walk.js";

const SCREENSHOT_MS = 10_000;

export const test = base.extend({
  /** Starts the test's walk from a seed. If the test fails, the walk's steps are printed and its screens saved. */
  startWalk: async ({ browser }, use, testInfo) => {
    let walk;
    await use(async (seed) => {
      walk = new Walk(browser, seed);
      await walk.server.start();
      return walk;
    });
    if (testInfo.status === "failed" || testInfo.status === "timedOut") await saveEvidence(walk, testInfo);
    const coverage = { actions: walk.actions, tapped: walk.tapped, localRounds: walk.localRounds.size };
    coverage.endings = [...walk.results.sent.values()].map(({ reason }) => reason);
    await testInfo.attach("_coverage", { body: JSON.stringify(coverage), contentType: "application/json" });
    await walk.stop();
  },
});

async function saveEvidence(walk, testInfo) {
  const steps = walk.steps.join("\n");
  console.log(`\nSeed ${walk.seed} failed after these steps:\n${steps}\nScreenshots and logs: ${testInfo.outputDir}\n`);
  writeFileSync(testInfo.outputPath("steps.txt"), steps);
  writeFileSync(testInfo.outputPath("messages.txt"), [...walk.steps, ...walk.messages].sort((a, b) => parseFloat(a) - parseFloat(b)).join("\n"));
  writeFileSync(testInfo.outputPath("server.txt"), walk.server.log);
  for (const { name, page } of walk.tabs) {
    const path = testInfo.outputPath(`${name.replace("/", "-")}.png`);
    await page.screenshot({ path, timeout: SCREENSHOT_MS }).catch((error) => console.log(`No screenshot of ${name}: ${error.message}`));
  }
}
