// No input is lost, no state lies, and what is looked for can be found.

import assert from "node:assert/strict";
import { test } from "node:test";

import { cell, DESK, explained, hold, isInView, moves, open, page, PHONE, photograph, played, settled, shown, start, tap, tapTwice, text, turnGridTo, why } from "./support.js";

test("after a move nothing is shaded", async () => {
  await open("4x7", DESK);
  await cell("4:7").click().then(settled);
  assert.deepEqual(await moves(".bitten"), []);
  await cell("1:7").press("Enter").then(settled);
  assert.deepEqual(await moves(".bitten"), []);
  await open("tokens:31,take=3", PHONE);
  await tapTwice("2");
  assert.deepEqual(await moves(".bitten"), []);
});

test("a second click or Undo counts while the first is unanswered", async () => {
  await open("4x7", DESK, { players: "two" });
  let release = await hold("turn");
  for (const move of ["4:7", "4:3", "2:6"]) await cell(move).click();
  release();
  await settled();
  assert.deepEqual(played(), ["4:7", "4:3", "2:6"]);
  release = await hold("turn");
  await page.click("#undo");
  await page.click("#undo");
  release();
  await settled();
  assert.deepEqual(played(), ["4:7"]);
});

test("a click that waited for the engine is mine, or is said to be too late", async () => {
  await open("4x5", DESK);
  const release = await hold("engine");
  for (const move of ["4:5", "3:4", "2:5"]) await cell(move).click();
  release();
  await settled();
  assert.deepEqual(played().slice(0, 3), ["4:5", "3:3", "2:5"]);
  assert.match(await text("problem"), /^Your click came too late/);
});

test("after a failed request Retry stays, and nobody moves for the engine", async () => {
  await open("4x5", DESK);
  await page.route("**/page/engine?*", (route) => route.abort(), { times: 1 });
  await cell("4:5").click().then(settled);
  assert.match(await why(), /^The engine wins, by biting \(3,3\)/);
  await cell("1:5").click().then(settled);
  assert.deepEqual(played(), ["4:5"]);
  await page.click("#retry").then(settled);
  assert.deepEqual(played(), ["4:5", "3:3"]);
});

test("Back after Undo leads to what came before the game", async () => {
  await open("3x3", DESK);
  await start("4x7");
  await cell("4:7").click().then(settled);
  await page.click("#undo").then(settled);
  assert.equal(shown(), "4x7");
  await page.goBack().then(settled);
  assert.equal(await page.inputValue("#position"), "3x3");
});

test("a reload keeps the panel and the grid's place, where long entries fit", async () => {
  await open("4x5", PHONE);
  await why();
  await turnGridTo("99990");
  await page.waitForSelector('#openings [title^="3x100000:"]');
  await page.reload().then(settled);
  assert.match(await explained(), /^You win/);
  await page.waitForSelector('#openings [title^="3x100000:"]');
  assert.ok(await page.locator("#openings button").evaluateAll((all) => all.every((one) => one.scrollWidth <= one.clientWidth)));
  await photograph("long-entries");
});

test("a picked board has its stars in view, and the next game has no hints", async () => {
  await open("4x7", PHONE);
  await tap(page.locator('#several [title^="10x42"]')).then(settled);
  for (const move of ["5:36", "7:30", "8:26"]) assert.ok(await isInView(cell(move)), move);
  await start("4x5");
  assert.deepEqual([await page.inputValue("#show"), await moves(".winning")], ["nothing", []]);
});

test("the keyboard's focus never lies under the status line", async () => {
  await open("30x5", PHONE, { players: "two" });
  await cell("1:2").focus();
  for (let row = 2; row <= 30; row++) {
    await page.keyboard.press("ArrowUp");
    assert.ok(await isInView(cell(`${row}:2`)), `row ${row}`);
  }
});

test("a link with an illegal move shows the game up to it", async () => {
  await open("4x7", DESK, { players: "two", moves: "4:7 3:5 9:9 2:2" });
  assert.deepEqual([played(), await cell("2:2").count()], [["4:7", "3:5"], 1]);
  assert.match(await text("problem"), /^Move 3 cannot be played/);
  await open("no such game");
  assert.ok((await page.locator("main > .row button").allTextContents()).every(Boolean));
});

test("games can be typed as they are spoken, and an empty entry has its own message", async () => {
  await open("4x7");
  for (const [typed, position] of [["divisors of 720", "divisors:720"], ["Nim 3,4,5", "nim:3,4,5"], ["baskin-robbins 31", "tokens:31,take=3"]]) {
    await start(typed);
    assert.equal(shown(), position);
  }
  await start("  ");
  assert.match(await text("problem"), /^Type a board/);
  await page.click('#examples [value^="subsets"]').then(settled);
  assert.equal(shown(), "subsets:4");
});

test("the map fits a phone and leads to the grid, where partly known boards are marked", async () => {
  await open("4x7", PHONE);
  assert.equal(await page.getAttribute('#openings .partial[title^="30x31:"]', "title"), "30x31: 3,3, and perhaps others");
  assert.equal(await page.locator('#openings .partial[title^="8x10:"]').count(), 0);
  const { width, height } = await page.locator("#overview canvas").boundingBox();
  assert.ok(width <= PHONE.width);
  await tap(page.locator("#overview canvas"), { position: { x: 0.9 * width, y: 0.12 * height } });
  await page.waitForSelector('#openings [title^="90x90:"]');
  await photograph("map");
});
