// The verse page, as a pupil and a teacher use it: TURANGA=BINARY node page.test.mjs

import assert from "node:assert/strict";
import { test } from "node:test";

import { open } from "./browser.mjs";

// From G. S. S. Murthy, Resonance 25(8), 2020.
const RUDRATA = [
  [1, 30, 9, 20, 3, 24, 11, 26],
  [16, 19, 2, 29, 10, 27, 4, 23],
  [31, 8, 17, 14, 21, 6, 25, 12],
  [18, 15, 32, 7, 28, 13, 22, 5],
].flat();
const EULER = [
  [1, 26, 15, 20, 7, 32, 13, 22],
  [16, 19, 8, 25, 14, 21, 6, 31],
  [27, 2, 17, 10, 29, 4, 23, 12],
  [18, 9, 28, 3, 24, 11, 30, 5],
].flat();
const SPELLED = "स्थि ता स म य रा ज त्पा ग त रा मा दं के ङ्ग वि दु र ह सां स न ता दा सा ध्या ता प क रा स रा".split(" ");
const PHONE = { viewport: { width: 320, height: 640 }, isMobile: true, hasTouch: true };

const squaresOf = (numbers) => numbers.map((_, step) => numbers.indexOf(step + 1));
const square = (page, index) => page.locator(".square").nth(index);
const button = (page, name) => page.getByRole("button", { name, exact: true });
const status = (page) => page.getByRole("status").innerText();
const numbers = async (page) => (await page.locator(".number").allInnerTexts()).map(Number);
const spelled = async (page) => (await page.locator("#spelled b").allInnerTexts()).filter(Boolean);
const sheets = (pdf) => pdf.toString("latin1").match(/\/Type\s*\/Page\b/g).length;

async function clickOut(page, squares) {
  await button(page, "Hide the answer").click();
  for (const index of squares) await square(page, index).click();
}

test("both verses are shown with their word gaps and meanings, in either script", async (t) => {
  const page = await open(t, "example desika");
  const verses = () => page.locator(".verse").allInnerTexts();
  assert.deepEqual(await verses(), [
    "स्थिरागसां सदाराध्या विहताकततामता ।\nसत्पादुके सरासा मा रङ्गराजपदं नय ॥",
    "स्थिता समयराजत्पागतरा मादके गवि ।\nदुरंहसां सन्नतादा साध्यातापकरासरा ॥",
  ]);
  assert.match(await page.locator(".meaning").first().innerText(), /sandals/);

  await page.getByLabel("Latin letters").check();
  assert.match((await verses())[1], /\nduraṃhasāṃ sannatādā sādhyātāpakarāsarā/);
  assert.deepEqual((await spelled(page)).slice(0, 3), ["sthi", "tā", "sa"]);
});

// Without a font, or without shaping, a conjunct is as wide as its letters are with a non-joiner between them.
test("conjuncts are shaped", async (t) => {
  const page = await open(t, "example desika");
  const [joined, apart] = await square(page, 0).getByText("स्थि").evaluate((text) => {
    const width = text.offsetWidth;
    text.textContent = "स्\u200cथि";
    return [width, text.offsetWidth];
  });
  assert.ok(joined < apart, `the conjunct is ${joined} wide, and its letters ${apart}`);
});

test("the answer plays, pauses and steps", async (t) => {
  const page = await open(t, "example desika");
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  async function expectStep(step) {
    assert.deepEqual(await spelled(page), SPELLED.slice(0, step));
    assert.equal(await page.locator("polyline").evaluate((line) => line.points.length), step);
    const knight = await page.locator("#knight").boundingBox();
    const cell = await square(page, RUDRATA.indexOf(step)).boundingBox();
    const offsets = [knight.x + knight.width / 2 - cell.x, knight.y + knight.height / 2 - cell.y];
    assert.ok(offsets.every((offset) => offset > 0 && offset < cell.width), `the knight is not on ${step}`);
  }

  await expectStep(32);
  assert.ok(await button(page, "Step").isDisabled());
  for (const name of ["Restart", "Step", "Step", "Back"]) await button(page, name).click();
  await expectStep(2);
  await button(page, "Play").click();
  await page.clock.runFor(7_000);
  await button(page, "Pause").click();
  await page.clock.runFor(7_000);
  await expectStep(12);
  await button(page, "Play").click();
  await page.clock.runFor(60_000);
  await expectStep(32);
});

test("each tour that fits can be shown", async (t) => {
  const page = await open(t, "example desika");
  assert.deepEqual(await numbers(page), RUDRATA);
  await page.getByLabel("Tour").selectOption({ label: "Tour 2" });
  assert.deepEqual(await numbers(page), RUDRATA.map((step) => ({ 30: 32, 32: 30 })[step] ?? step));
  assert.deepEqual(await spelled(page), SPELLED);
});

test("a right tour is clicked out", async (t) => {
  const page = await open(t, "example desika");
  await clickOut(page, []);
  assert.deepEqual([await numbers(page), await spelled(page)], [Array(32).fill(0), []]);
  assert.ok(await page.getByLabel("Tour").isHidden());
  for (const index of squaresOf(RUDRATA)) await square(page, index).click();
  assert.deepEqual(await spelled(page), SPELLED);
  assert.match(await status(page), /It spells the second verse! You found Tour 1: Rudrata's tour/);
  assert.equal(await page.locator(".wrong").count(), 0);
});

test("a wrong tour is clicked out, marked and undone", async (t) => {
  const page = await open(t, "example desika");
  await clickOut(page, squaresOf(EULER));
  assert.deepEqual(await numbers(page), EULER);
  assert.deepEqual((await spelled(page)).slice(0, 4), ["स्थि", "त्पा", "ज", "रा"]);
  assert.match(await status(page), /goes wrong at step 2: the board has त्पा, and the verse has ता\./);
  assert.match(await square(page, 17).getAttribute("class"), /wrong/);
  assert.match(await page.locator("#spelled li").nth(1).getAttribute("class"), /wrong/);

  for (let step = 32; step > 1; step--) await button(page, "Undo").click();
  assert.deepEqual([await spelled(page), await page.locator(".wrong").count()], [["स्थि"], 0]);
});

test("an illegal move is refused, and a dead end is named", async (t) => {
  const page = await open(t, "example desika");
  await clickOut(page, [10, 11]);
  assert.match(await status(page), /not a knight's move/);
  await square(page, 10).click();
  assert.match(await status(page), /was there at step 1/);
  // Round to the corner's other neighbour, and into the corner.
  for (const index of [4, 19, 2, 17, 0]) await square(page, index).click();
  assert.match(await status(page), /^Step 6 of 32\..*no move left/);
});

test("a tour is entered by keyboard alone", async (t) => {
  const page = await open(t, "example desika");
  const type = async (keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const arrows = (count, forward, back) => Array(Math.abs(count)).fill(count > 0 ? forward : back);
  await type(["Tab", "Enter", "Tab", "Tab"]);
  let from = 0;
  for (const to of squaresOf(RUDRATA)) {
    await type(arrows(Math.floor(to / 8) - Math.floor(from / 8), "ArrowDown", "ArrowUp"));
    await type([...arrows((to % 8) - (from % 8), "ArrowRight", "ArrowLeft"), "Enter"]);
    from = to;
  }
  assert.match(await status(page), /It spells the second verse!/);
  await type(["Backspace", "Tab", "Space"]);
  assert.deepEqual(await spelled(page), SPELLED.slice(0, 30));
});

test("a phone shows the whole board, and takes taps", async (t) => {
  const page = await open(t, "example desika", PHONE);
  await button(page, "Hide the answer").tap();
  for (const index of squaresOf(RUDRATA).slice(0, 5)) await square(page, index).tap();
  assert.deepEqual(await spelled(page), SPELLED.slice(0, 5));
  const last = await square(page, 31).boundingBox();
  assert.ok(last.width >= 36 && last.x + last.width <= PHONE.viewport.width, JSON.stringify(last));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

test("the answer and the puzzle each print on one sheet", async (t) => {
  const files = { "long.txt": `${"nā ".repeat(8)}\n`.repeat(8) };
  for (const command of ["example desika", "example ratnakara --to iast", "solve long.txt long.txt --board 8"]) {
    const page = await open(t, command, { files });
    for (const format of ["A4", "Letter"]) assert.equal(sheets(await page.pdf({ format })), 1, `${command}, ${format}`);
    await button(page, "Hide the answer").click();
    assert.equal(sheets(await page.pdf({ format: "Letter" })), 1, command);
    await page.emulateMedia({ media: "print" });
    assert.doesNotMatch(await page.locator("main").innerText(), /Undo|Restart|Tour 1/);
  }
});

test("a board with a hole is played", async (t) => {
  const files = {
    "ring.txt": "...\n.#.\n...",
    "board.txt": "kā ghā chā cā khā gā jā ṭā",
    "verse.txt": "kā khā gā ghā ṭā cā chā jā",
  };
  const page = await open(t, "solve board.txt verse.txt --board @ring.txt", { files });
  await clickOut(page, [0, 4, 5, 1, 7, 3, 2, 6]);
  assert.match(await status(page), /It spells the second verse!/);
  await square(page, 3).press("ArrowRight");
  assert.match(await page.locator(":focus").getAttribute("aria-label"), /^khā, row 2, column 3, step 2$/);
});

test("markup in a verse stays text", async (t) => {
  const line = "</script><script>alert()</script> <img src=x>";
  const files = { "verse.txt": `${line}\n${"one two three four five ".repeat(5)}` };
  const page = await open(t, "read verse.txt --tour rudrata --script english", { files });
  assert.ok((await page.locator(".verse").first().innerText()).startsWith(line));
  assert.deepEqual([await page.locator("script").count(), await page.locator("img").count()], [1, 0]);
  await clickOut(page, [0]);
  assert.deepEqual(await spelled(page), ["script"]);
});

test("without scripts, the page shows the answer", async (t) => {
  const page = await open(t, "example desika", { javaScriptEnabled: false });
  assert.deepEqual([await numbers(page), await spelled(page)], [RUDRATA, SPELLED]);
  assert.ok(await button(page, "Play").isHidden());
});
