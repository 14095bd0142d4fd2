// What the tests of pages share. They need `chromium` on the PATH, and a debug build of `explore`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const explore = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug/explore");
export const folder = mkdtempSync(join(tmpdir(), "pages-"));

const executablePath = process.env.PATH?.split(delimiter).map((path) => join(path, "chromium")).find(existsSync);
assert(executablePath, "chromium is not on the PATH");
const quiet = "gpu quic background-networking component-update sync".split(" ");
const args = ["--no-first-run", ...quiet.map((feature) => `--disable-${feature}`)];
const browser = await chromium.launch({ executablePath, args });

/** @type {string[]} What the pages have complained of, or asked the network for. */
export const errors = [];

/** @param {number} width */
export async function newTab(width) {
  const tab = await browser.newPage({ offline: true, viewport: { width, height: 1000 } });
  tab.on("console", (message) => errors.push(`${tab.url()}: ${message.text()}`));
  tab.on("pageerror", (error) => errors.push(`${tab.url()}: ${error.message}`));
  tab.on("request", (request) => request.url().startsWith("file:") || errors.push(request.url()));
  return tab;
}

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @param {string[]} words */
export const run = (...words) => execFileSync(explore, words, { cwd: root, encoding: "utf8", stdio: "pipe" });

/** @param {string[]} steps the path of a file within `folder` */
export const address = (...steps) => pathToFileURL(join(folder, ...steps)).href;
