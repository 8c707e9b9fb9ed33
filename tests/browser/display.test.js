// What is open, picked, typed or lost on the way is shown as such.

import assert from "node:assert/strict";
import { test } from "node:test";

import { cell, DESK, hold, isInView, moves, open, page, PHONE, photograph, played, settled, start, tapTwice, text } from "./support.js";

/** An open board that no survey is near to settling. */
const [ROWS, COLUMNS] = [31, 99];

async function pick(rows, columns) {
  const canvas = page.locator("#overview canvas");
  const scale = (await canvas.boundingBox()).width / 1076;
  await canvas.click({ position: { x: scale * (76 + 10 * columns - 5), y: scale * (1000 - 10 * rows + 5) } });
}

test("an open board is drawn, marked when picked, and shows its refuted bites", async () => {
  await open("4x7", DESK, { players: "two" });
  await pick(ROWS, COLUMNS);
  const picked = page.locator(`#openings .open[aria-current][title^="${ROWS}x${COLUMNS}:"]`);
  await picked.waitFor();
  await page.waitForSelector("#picked canvas");
  assert.match(await text("picked"), /has no known opening yet\. \d+ of its bites are refuted/);
  assert.ok(await page.isVisible("#overview .mark"));
  await photograph("picked");
  await picked.click().then(settled);
  assert.match(await text("hint"), /no winning bite is known/);
  assert.ok((await moves(".refuted")).includes("4:4"));
});

test("a slow reply leaves alone what is being typed", async () => {
  await open("4x7", DESK);
  let release = await hold("grid");
  await page.click("#later");
  await page.press("#rows", "Control+a");
  await page.keyboard.type("40");
  assert.equal(await page.inputValue("#rows"), "40");
  release();
  await page.waitForSelector('#openings [title^="3x60:"]');
  assert.equal(await page.inputValue("#rows"), "40");
  release = await hold("turn");
  await page.click('#examples [value="8x10"]');
  await page.fill("#position", "5x");
  release();
  await settled();
  assert.equal(await page.inputValue("#position"), "5x");
});

test("each part that fails to load says so, and can be tried again", async () => {
  await open("4x7", DESK);
  for (const [route, part, loaded] of [["overview", "overview", "canvas"], ["grid", "openings", ".cell"], ["several", "several", "[title]"]]) {
    await page.route(`**/page/${route}?*`, (request) => request.abort(), { times: 1 });
    await page.reload().then(settled);
    assert.match(await page.textContent(`#${part} [role="alert"]`), /could not be loaded/);
    await page.click(`#${part} [role="alert"] button`);
    await page.waitForSelector(`#${part} ${loaded}`);
  }
  await page.route("**/page/bites?*", (request) => request.abort(), { times: 1 });
  await pick(ROWS, COLUMNS);
  assert.match(await page.textContent('#picked [role="alert"]'), /could not be loaded/);
});

test("on a phone the engine's bite is in view, and emptied layers take no room", async () => {
  for (const position of ["3x100", "6x6x6"]) {
    await open(position, PHONE, { players: "engine,you" });
    assert.ok(await isInView(page.locator(".last-bite")), position);
  }
  await open("4x4x4", PHONE, { players: "two" });
  await tapTwice("1:1:2");
  await tapTwice("4:4:1");
  assert.equal(await page.locator("#board figure").count(), 1);
  assert.match(await text("board"), /Layers 2 to 4 are empty/);
});

test("a typed board says that it is partly known, and each game has its own word for a move", async () => {
  await open("4x7", DESK, { players: "two" });
  await start("30x31");
  assert.match(await text("warning"), /only partly known/);
  assert.match(await text("show"), /winning bites/);
  await start("Nim(1,2,131)");
  assert.doesNotMatch(await text("show"), /bites/);
  await page.fill("#move", "200 from heap 3");
  await page.press("#move", "Enter").then(settled);
  assert.match(await text("problem"), /heap 3 has 131/);
  await page.fill("#move", "128 from heap 3");
  await page.press("#move", "Enter").then(settled);
  assert.deepEqual([played(), await cell("3:3").count()], [["3:128"], 1]);
});
