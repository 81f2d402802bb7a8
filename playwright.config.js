import { defineConfig } from "@playwright/test";
import { shellLaunchOptions } from "./tests/browser/support/browser.js";
import { ENGINES } from "./tests/journeys/support/engines.js";

export default defineConfig({
  projects: [
    { name: "pages", testDir: "tests/browser" },
    ...ENGINES.map((engine) => ({ name: engine, testDir: "tests/journeys", use: { engine } })),
  ],
  fullyParallel: true,
  workers: 3,
  timeout: 120_000,
  expect: { timeout: 10_000 },
  forbidOnly: Boolean(process.env.CI),
  maxFailures: 6,
  reporter: "list",
  use: { launchOptions: shellLaunchOptions, actionTimeout: 10_000 },
});
