// Plays on the page in headless Chromium. CHOMP names the program, CHROMIUM the browser if it is not on the PATH,
// and SCREENSHOTS a directory to keep pictures in.

import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { after, afterEach, before, test } from "node:test";

import { chromium } from "playwright-core";

let server, origin, browser, page, trouble;

before(async () => {
  const arguments_ = ["serve", "--port", "0", "--db", `${tmpdir()}/chomp-absent-${process.pid}`];
  server = spawn(process.env.CHOMP ?? "../../target/debug/chomp", arguments_);
  origin = String(await once(server.stderr, "data")).match(/http:\S+/)[0];
  const executablePath = process.env.CHROMIUM ?? String(execSync("command -v chromium")).trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-background-networking", "--disable-quic"] });
});

after(async () => {
  server.kill();
  await browser.close();
});

afterEach(() => assert.deepEqual(trouble, []));

const settled = () => page.waitForSelector('#board[aria-busy="false"]', { state: "attached" });
const cell = (move) => page.locator(`#board [data-move="${move}"]`);
const moves = (selector) => page.locator(`#board ${selector}`).evaluateAll((all) => all.map((e) => e.dataset.move));
const shown = () => new URL(page.url()).searchParams.get("position");

const text = (id) => page.textContent(`#${id}`);
const played = () => new URL(page.url()).searchParams.get("moves")?.split(" ") ?? [];
const PHONE = { width: 375, height: 667 };
const DESK = { width: 1280, height: 900 };

async function open(position, viewport = { width: 960, height: 900 }, settings = {}) {
  await page?.close();
  page = await browser.newPage({ viewport, hasTouch: viewport === PHONE });
  page.setDefaultTimeout(15_000);
  trouble = [];
  page.on("pageerror", (error) => trouble.push(error));
  page.on("request", (request) => request.url().startsWith(origin) || trouble.push(request.url()));
  await page.goto(`${origin}/?${new URLSearchParams({ position, ...settings })}`);
  await settled();
  await page.waitForSelector("#openings button");
}

async function photograph(name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, fullPage: true });
}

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
    await cell(move).tap();
    await cell(move).tap().then(settled);
  }
  await page.reload().then(settled);
  assert.match(await text("status"), /You win/);
  const { y, height } = await page.locator("#again").boundingBox();
  assert.ok(y >= 0 && y + height <= PHONE.height);
  await page.tap("#again").then(settled);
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

test("a board beyond the engine is announced, and moving for the engine keeps my side", async () => {
  await open("24x25", DESK);
  assert.match(await text("warning"), /too large for the engine/);
  await cell("24:25").click().then(settled);
  assert.match(await text("problem"), /Play its move for it/);
  assert.doesNotMatch(await text("problem"), /`|years|25,25,25/);
  await cell("3:1").click().then(settled);
  assert.match(await text("status"), /The engine played \(3,1\)\. Your move/);
});

test("the engine opens a board of which one winning bite is known, and the hint says so", async () => {
  await open("30x31", DESK, { players: "two", show: "winning" });
  assert.match(await text("hint"), /\(3,3\)\. Only some of its moves are decided/);
  await open("30x31", DESK, { players: "engine,you" });
  assert.deepEqual([played(), await text("warning")], [["3:3"], ""]);
});

test("a double press is one move", async () => {
  for (const [position, move] of [["3x5", "3:1"], ["tokens:31,take=3", "2"]]) {
    await open(position);
    await cell(move).dblclick().then(settled);
    assert.equal(played().length, 2);
  }
  await open("4x7");
  await cell("4:7").focus();
  for (const key of ["Enter", "Enter"]) await page.keyboard.press(key);
  await settled();
  assert.equal(played().length, 2);
});

test("a cut request can be retried, and a held one cancelled", async () => {
  await open("4x5");
  await page.route("**/page/engine*", (route) => route.abort(), { times: 1 });
  await cell("4:5").click().then(settled);
  assert.equal(await text("problem"), "The engine cannot be reached.");
  await page.click("#retry").then(settled);
  assert.deepEqual(await moves(".last-bite").then((all) => [all.length, played()]), [1, ["4:5", "3:3"]]);
  await page.route("**/page/engine*", () => {});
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
  await cell("3").tap();
  assert.deepEqual([await moves(".bitten"), played()], [["3", "6", "12"], []]);
  await cell("3").tap().then(settled);
  assert.equal(played()[0], "3");
});

test("the keyboard's focus stays near the last move", async () => {
  await open("4x7", DESK, { players: "two" });
  await cell("4:7").press("Enter").then(settled);
  assert.match(await page.evaluate(() => document.activeElement.dataset.move), /^(3:7|4:6)$/);
  await page.press("#undo", "Enter").then(settled);
  assert.equal(await page.evaluate(() => document.activeElement.id), "undo");
});

test("Why gives Gale's argument", async () => {
  await open("4x5");
  await page.click("#why").then(settled);
  assert.match(await text("reasons"), /Gale.*\(4,5\).*steals/);
});

test("the grid reaches every known board, and a picked one shows its bites", async () => {
  await open("4x7");
  await page.fill("#from", "99990");
  await page.press("#from", "Tab");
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
