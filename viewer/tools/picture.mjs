// Makes the README's picture from an example.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { launchOptions, root, tamis } from "./programs.mjs";

const folder = mkdtempSync(join(tmpdir(), "tamis-picture-"));
const browser = await chromium.launch(launchOptions());
try {
  const file = join(folder, "page.html");
  tamis("view", "examples/arenas/four_rooms.json", "-o", file);
  const page = await browser.newPage({ viewport: { width: 1100, height: 640 }, reducedMotion: "reduce" });
  await page.goto(pathToFileURL(file).href);
  // At this step each of the four doors is in another state.
  await page.getByRole("slider").fill("1010");
  await page.getByRole("slider").blur();
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  await page.screenshot({ path: join(root, "docs/images/arena.png") });
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
