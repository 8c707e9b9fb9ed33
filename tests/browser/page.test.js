// Playing: by mouse, keyboard and touch, in every kind of game.

import assert from "node:assert/strict";
import { test } from "node:test";

import { cell, DESK, doubleClick, hold, moves, open, page, PHONE, photograph, played, settled, shown, tap, text, turnGridTo } from "./support.js";

test("hovering previews a bite, and the winning bites and values can be shown", async () => {
  await open("8x10");
  await page.selectOption("#show", "winning").then(settled);
  assert.deepEqual(await moves(".winning"), ["4:9", "5:6"]);
  await cell("7:9").hover();
  assert.deepEqual(await moves(".bitten"), ["7:9", "7:10", "8:9", "8:10"]);
  await photograph("board");
  await page.selectOption("#show", "grundy").then(settled);
  assert.deepEqual([await cell("4:9").textContent(), await cell("1:2").textContent()], ["0", "7"]);
});

test("the engine answers a click, undo takes both moves back, and the link follows", async () => {
  await open("4x5");
  await cell("4:5").click().then(settled);
  assert.match(await page.textContent("#status"), /engine played \(3,3\)/);
  assert.equal(await page.getAttribute("#share", "href"), "?position=5%2C5%2C2%2C2&start=4x5&moves=4%3A5+3%3A3");
  await page.click("#undo").then(settled);
  assert.equal(shown(), "4x5");
});

test("a game can be won by keyboard", async () => {
  await open("2x2");
  await page.locator("#examples button").last().focus();
  for (const key of ["Tab", "ArrowUp"]) await page.keyboard.press(key);
  assert.deepEqual(await moves(".bitten"), ["2:2"]);
  await page.keyboard.press("Enter").then(settled);
  await page.keyboard.press("Enter").then(settled);
  assert.match(await page.textContent("#status"), /You win/);
});

test("a box is shown by layers, and a bite reaches through them", async () => {
  await open("3x3x3");
  assert.equal(await page.locator("#board figure").count(), 3);
  await cell("3:2:2").hover();
  assert.deepEqual(await moves(".bitten"), ["3:2:2", "3:3:2", "3:2:3", "3:3:3"]);
  await photograph("box");
});

test("the engine wins the token game", async () => {
  await open("tokens:11,take=3");
  await photograph("tokens");
  await page.click("#engine").then(settled);
  for (const left of [5, 1]) {
    await cell("1").click().then(settled);
    assert.equal(shown(), `tokens:${left},take=3`);
  }
  assert.match(await page.textContent("#status"), /The engine wins/);
});

test("a board is picked from the grid of openings, also at phone width", async () => {
  await open("4x7", { width: 360, height: 740 });
  await page.click('#openings .several[title^="8x10"]').then(settled);
  assert.equal(shown(), "8x10");
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await photograph("phone");
});

test("what a user types stays text", async () => {
  const hostile = "<img src=y onerror=alert(1)>";
  await open(hostile);
  assert.ok((await page.textContent("#problem")).includes(hostile));
  assert.equal(await page.locator("img").count(), 0);
});

test("a won game stays won after a reload, in view, and can be played again", async () => {
  await open("8x10", PHONE, { show: "winning" });
  while (!(await page.isVisible("#again"))) {
    const [move] = await moves(".winning");
    await tap(cell(move));
    await tap(cell(move)).then(settled);
  }
  await page.reload().then(settled);
  assert.match(await text("status"), /You win/);
  const { y, height } = await page.locator("#again").boundingBox();
  assert.ok(y >= 0 && y + height <= PHONE.height);
  await tap(page.locator("#again")).then(settled);
  assert.equal(shown(), "8x10");
});

test("a reload keeps the moves and the hints, and Back goes to the move before", async () => {
  await open("4x7", DESK, { show: "winning" });
  for (let turn = 0; turn < 2; turn++) await cell((await moves(".winning"))[0]).click().then(settled);
  await page.reload().then(settled);
  assert.deepEqual([played().length, await page.inputValue("#show"), await page.getAttribute("#undo", "aria-disabled")], [4, "winning", "false"]);
  await page.goBack().then(settled);
  assert.equal(played().length, 2);
});

test("on a board beyond it the engine moves by itself, and says that it guesses", async () => {
  await open("500x601", DESK);
  assert.match(await text("warning"), /No winning opening.*too large for the engine/);
  await page.fill("#move", "400 400");
  await page.press("#move", "Enter").then(settled);
  await page.reload().then(settled);
  assert.match(await text("status"), /^The engine played \(\d+,\d+\), as a guess\. Your move/);
  assert.equal(await text("problem"), "");
});

test("the engine opens a board of which one winning bite is known, and the hint says so", async () => {
  await open("30x31", DESK, { players: "two", show: "winning" });
  assert.match(await text("hint"), /\(3,3\)\. Only some of its moves are decided/);
  await open("30x31", DESK, { players: "engine,you" });
  assert.deepEqual([played(), await text("warning")], [["3:3"], ""]);
  for (const move of ["2:20", "1:5"]) await cell(move).click().then(settled);
  while (!(await page.isVisible("#again"))) await cell((await moves("button.cell"))[0]).click().then(settled);
  assert.match(await text("status"), /The engine wins/);
});

test("a double press is one move", async () => {
  for (const [position, move] of [["3x5", "3:1"], ["tokens:31,take=3", "2"]]) {
    await open(position);
    await doubleClick(cell(move)).then(settled);
    assert.equal(played().length, 2, position);
  }
  await open("4x7");
  await cell("4:7").focus();
  const release = await hold("engine");
  for (const key of ["Enter", "Enter"]) await page.keyboard.press(key);
  release();
  await settled();
  assert.equal(played().length, 2);
});

test("a cut request can be retried, and a held one cancelled", async () => {
  await open("4x5");
  await page.route("**/page/engine?*", (route) => route.abort(), { times: 1 });
  await cell("4:5").click().then(settled);
  assert.equal(await text("problem"), "The engine cannot be reached.");
  await page.click("#retry").then(settled);
  assert.deepEqual(await moves(".last-bite").then((all) => [all.length, played()]), [1, ["4:5", "3:3"]]);
  await page.route("**/page/engine?*", () => {});
  await cell("2:5").click();
  await page.waitForSelector("#cancel");
  assert.equal(await cell("2:5").count(), 0);
  await page.click("#cancel").then(settled);
  assert.equal(played().length, 2);
});

test("a board fits or says that it goes on, and its winning bites are listed", async () => {
  await open("20x20", PHONE);
  assert.equal(await text("overflow"), "");
  await open("3x100", PHONE, { show: "grundy" });
  assert.match(await text("overflow"), /column 100/);
  const fits = (all) => all.every((one) => one.scrollWidth <= one.clientWidth && one.scrollHeight <= one.clientHeight);
  assert.ok(await page.locator("#board button.cell").evaluateAll(fits));
  await page.selectOption("#show", "nothing").then(settled);
  await page.locator("#board .scroller").evaluate((scroller) => (scroller.scrollLeft = 500));
  await page.fill("#position", "3x99");
  await page.press("#position", "Enter").then(settled);
  assert.equal(await page.locator("#board .scroller").evaluate((scroller) => scroller.scrollLeft), 0);
  await open("10x42", DESK, { show: "winning" });
  assert.deepEqual([await text("overflow"), await moves(".winning")], ["", ["5:36", "7:30", "8:26"]]);
  await open("2x100000", DESK, { show: "winning" });
  assert.match(await text("hint"), /\(2,100000\)/);
});

test("unknown Grundy values are admitted, and the winning bites stay", async () => {
  for (const position of ["14x14", "22x23", "tokens:5,take=2,passes=1/0"]) {
    await open(position, DESK, { show: "grundy" });
    assert.match(await text("hint"), /not known|no Grundy values/);
    assert.ok((await moves(".winning")).length > 0);
  }
});

test("passes are counted for each side, and large counts are exact", async () => {
  await open("tokens:12,take=3,passes=2/1", DESK, { players: "two" });
  await cell("pass").click().then(settled);
  await cell("pass").click().then(settled);
  assert.match(await text("board"), /Player 1: 1\. Player 2: 0/);
  assert.match(await text("status"), /Player 1 to move/);
  await open("tokens:18446744073709551615,take=3");
  assert.match(await text("board"), /18446744073709551615/);
  await open("tokens:10000,take=5000");
  await page.fill("#move", "4998");
  await page.press("#move", "Enter").then(settled);
  assert.equal(played()[0], "4998");
});

test("a first tap previews, and a second plays", async () => {
  await open("divisors:12", PHONE);
  await tap(cell("3"));
  assert.deepEqual([await moves(".bitten"), played()], [["3", "6", "12"], []]);
  await tap(cell("3")).then(settled);
  assert.equal(played()[0], "3");
});

test("the keyboard's focus stays near the last move", async () => {
  await open("4x7", DESK, { players: "two" });
  await cell("4:7").press("Enter").then(settled);
  assert.match(await page.evaluate(() => document.activeElement.dataset.move), /^(3:7|4:6)$/);
  await page.press("#undo", "Enter").then(settled);
  assert.equal(await page.evaluate(() => document.activeElement.id), "undo");
});

test("the grid reaches every known board, and a picked one shows its bites", async () => {
  await open("4x7");
  await turnGridTo("99990");
  await page.waitForSelector('#openings [title^="3x100000:"]');
  await page.click('#several [title^="10x42"]').then(settled);
  assert.equal((await moves(".winning")).length, 3);
});

test("every game has its rule and labels, at both widths", async () => {
  const games = {
    "8x10": [/poison/, /10/],
    "3x3x3": [/higher layers/, /Layer 3/],
    "divisors:360": [/multiples/, /1 ☠/],
    "subsets:3": [/empty set/, /☠/],
    "nim:3,4,5": [/last stone/, /Heap 2: 4/],
    "tokens:31,take=3": [/Baskin-Robbins 31/, /Tokens: 31/],
  };
  for (const [position, [rule, label]] of Object.entries(games)) {
    for (const viewport of [PHONE, DESK]) {
      await open(position, viewport, { show: "winning" });
      assert.match(await text("rule"), rule);
      assert.match(await text("board"), label);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      await photograph(`${position.replace(/\W/g, "-")}-${viewport.width}`);
    }
  }
});
