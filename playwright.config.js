import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/browser/support/browser.js";

export default defineConfig({
  testDir: "tests/browser",
  fullyParallel: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: { launchOptions, actionTimeout: 15_000 },
});
