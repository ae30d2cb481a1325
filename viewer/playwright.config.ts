import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tools/programs.mjs";

export default defineConfig({
  testDir: "tests",
  // Software rendering takes every core as it is.
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  forbidOnly: true,
  use: { launchOptions: launchOptions(), offline: true, viewport: { width: 900, height: 560 } },
});
