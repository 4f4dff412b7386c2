// Opens the pages that the binary in TURANGA writes, in the system's Chromium.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

const folder = mkdtempSync(join(tmpdir(), "turanga-page-"));
const onPath = process.env.PATH.split(delimiter).map((entry) => join(entry, "chromium"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync), args: QUIET });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

// Runs `turanga verse COMMAND` beside some files, and opens its page. A script error or a download fails the test.
export async function open(test, command, { files = {}, ...settings } = {}) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const file = join(folder, "page.html");
  const words = ["verse", ...command.split(" "), "--output", file];
  const ran = spawnSync(resolve(process.env.TURANGA), words, { cwd: folder, encoding: "utf8" });
  assert.equal(ran.status, 0, ran.stderr);

  const address = pathToFileURL(file).href;
  const page = await browser.newPage({ viewport: { width: 800, height: 1000 }, reducedMotion: "reduce", ...settings });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url() === address || faults.push(`fetched ${request.url()}`));
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  return page;
}
