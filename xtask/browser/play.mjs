// Plays the page of Desika's verses: node play.mjs PAGE [SCREENSHOT]

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const VERSE = "स्थिता समयराजत्पागतरा मादके गवि दुरंहसां सन्नतादा साध्यातापकरासरा".replaceAll(" ", "");
const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

const [file, screenshot] = process.argv.slice(2);
const address = pathToFileURL(file).href;
const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync), args: QUIET });
try {
  await play(await browser.newPage({ viewport: { width: 760, height: 820 }, reducedMotion: "reduce" }));
  await readWithoutScripts(await browser.newPage({ javaScriptEnabled: false }));
  console.log("Chromium plays, pauses and steps the verse's page, and shapes its Devanagari");
} finally {
  await browser.close();
}

async function play(page) {
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url() === address || faults.push(`fetched ${request.url()}`));
  await page.clock.install({ time: 0 });
  await page.goto(address);
  await page.clock.pauseAt(3_600_000);
  const press = (name) => page.getByRole("button", { name, exact: true }).click();

  assert.deepEqual(await syllables(page), ["स्थि"]);
  await press("Step");
  await press("Step");
  assert.deepEqual(await syllables(page), ["स्थि", "ता", "स"]);
  await press("Back");
  await expectStep(page, 2);

  await press("Play");
  await page.clock.runFor(7_000);
  await expectStep(page, 12);
  await press("Pause");
  await page.clock.runFor(7_000);
  await expectStep(page, 12);
  if (screenshot) await page.screenshot({ path: screenshot });

  await press("Play");
  await page.clock.runFor(60_000);
  await expectStep(page, 32);
  assert.equal((await syllables(page)).join(""), VERSE);
  assert.ok(await page.getByRole("button", { name: "Step" }).isDisabled());
  await press("Restart");
  await expectStep(page, 1);

  await expectConjunctsToBeShaped(page);
  assert.deepEqual(faults, []);
}

async function readWithoutScripts(page) {
  await page.goto(address);
  assert.equal((await syllables(page)).join(""), VERSE);
  assert.ok(await page.locator("nav").isHidden());
}

function syllables(page) {
  return page.locator("#verse li:not(.unread)").allTextContents();
}

// The verse, the trail and the knight have all reached this step.
async function expectStep(page, step) {
  assert.equal((await syllables(page)).length, step);
  assert.equal(await page.locator(".trail").evaluate((trail) => trail.points.length), step);
  const ring = await page.locator(".knight circle").boundingBox();
  const number = await page.locator("svg").getByText(String(step), { exact: true }).boundingBox();
  const [across, down] = [number.x + number.width / 2 - ring.x, number.y + number.height / 2 - ring.y];
  assert.ok(across > 0 && across < ring.width && down > 0 && down < ring.height, `the knight is not on ${step}`);
}

// Without a font, or without shaping, a conjunct is as wide as its letters are with a non-joiner between them.
async function expectConjunctsToBeShaped(page) {
  const [joined, apart] = await page.locator("svg").getByText("स्थि").evaluate((text) => {
    const width = text.getComputedTextLength();
    text.textContent = "स्\u200cथि";
    return [width, text.getComputedTextLength()];
  });
  assert.ok(joined < apart, `the conjunct is ${joined} wide, and its letters ${apart}`);
}
