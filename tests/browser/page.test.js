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

async function open(position, viewport = { width: 960, height: 900 }) {
  page = await browser.newPage({ viewport });
  trouble = [];
  page.on("pageerror", (error) => trouble.push(error));
  page.on("request", (request) => request.url().startsWith(origin) || trouble.push(request.url()));
  await page.goto(`${origin}/?${new URLSearchParams({ position })}`);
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
  assert.equal(await page.getAttribute("#share", "href"), "?position=5%2C5%2C2%2C2");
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
