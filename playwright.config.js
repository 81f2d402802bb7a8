import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/browser/support/browser.js";

export default defineConfig({
  testDir: "tests/browser",
  fullyParallel: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 10_000 },
  forbidOnly: Boolean(process.env.CI),
  maxFailures: 6,
  reporter: "list",
  use: { launchOptions, actionTimeout: 10_000 },
});
