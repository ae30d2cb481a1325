// Finds the two programs that the tests and the picture need.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/**
 * Runs tamis from the repository's root, and returns what it printed.
 * @param {string[]} words
 * @returns {string}
 */
export function tamis(...words) {
  const program = resolve(root, process.env.TAMIS_PROGRAM ?? "build/release/bin/tamis");
  if (!existsSync(program)) throw new Error(`${program} does not exist: build it, or set TAMIS_PROGRAM`);
  return execFileSync(program, words, { cwd: root, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
}

/**
 * The system's Chromium, drawing WebGL in software, and able to resolve no host.
 * @returns {import("@playwright/test").LaunchOptions}
 */
export function launchOptions() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((at) => join(at, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("No chromium on PATH: install it, or set CHROMIUM to its path");
  const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--host-resolver-rules=MAP * ~NOTFOUND"];
  return { executablePath, args };
}
