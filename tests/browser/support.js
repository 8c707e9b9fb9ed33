// A server, and a page on it in a headless browser. CHOMP names the program, CHOMP_BROWSER is chromium or firefox,
// CHOMP_BROWSER_PATH finds it if it is not on the PATH, and SCREENSHOTS names a directory to keep pictures in.

import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { after, afterEach, before } from "node:test";

import { chromium, firefox } from "playwright-core";

export const PHONE = { width: 375, height: 667 };
export const DESK = { width: 1280, height: 900 };

export let page;
let server, origin, browser, trouble;

const name = process.env.CHOMP_BROWSER ?? "chromium";
const BROWSERS = {
  chromium: (executablePath) => chromium.launch({ executablePath, args: ["--disable-background-networking", "--disable-quic"] }),
  firefox: (executablePath) => firefox.launch({ executablePath, channel: "moz-firefox" }),
};

before(async () => {
  const arguments_ = ["serve", "--port", "0", "--db", `${tmpdir()}/chomp-absent-${process.pid}`];
  server = spawn(process.env.CHOMP ?? "../../target/debug/chomp", arguments_);
  origin = String(await once(server.stderr, "data")).match(/http:\S+/)[0];
  browser = await BROWSERS[name](process.env.CHOMP_BROWSER_PATH ?? String(execSync(`command -v ${name}`)).trim());
});

after(async () => {
  server.kill();
  await browser.close();
});

afterEach(() => assert.deepEqual(trouble, []));

export const settled = () => page.waitForSelector('#board[aria-busy="false"]', { state: "attached" });
export const cell = (move) => page.locator(`#board [data-move="${move}"]`);
export const moves = (selector) => page.locator(`#board ${selector}`).evaluateAll((all) => all.map((e) => e.dataset.move));
export const text = (id) => page.textContent(`#${id}`);

const inAddress = (name) => new URL(page.url()).searchParams.get(name);
export const shown = () => inAddress("position");
export const played = () => inAddress("moves")?.split(" ") ?? [];

export async function open(position, viewport = { width: 960, height: 900 }, settings = {}) {
  await page?.close();
  page = await browser.newPage({ viewport, hasTouch: viewport === PHONE });
  page.setDefaultTimeout(30_000);
  trouble = [];
  page.on("pageerror", (error) => trouble.push(error));
  page.on("request", (request) => request.url().startsWith(origin) || request.url() === "data:," || trouble.push(request.url()));
  await page.goto(`${origin}/?${new URLSearchParams({ position, ...settings })}`);
  await settled();
  await page.waitForSelector("#openings button");
  await page.waitForSelector("#overview canvas");
}

export async function turnGridTo(columns) {
  await page.locator("#from").selectText();
  await page.keyboard.type(columns);
  await page.keyboard.press("Tab");
}

export async function start(typed) {
  await page.fill("#position", typed);
  await page.press("#position", "Enter").then(settled);
}

/** Playwright cannot touch a stock Firefox, so there the page gets the events of a touch. */
export async function tap(locator, options) {
  if (name === "chromium") return locator.tap(options);
  if (options) return locator.click(options);
  await locator.scrollIntoViewIfNeeded();
  await locator.dispatchEvent("pointerdown", { pointerType: "touch" });
  await locator.dispatchEvent("click");
}

/** A driven Firefox counts every click as a first one, so there the page gets the event of a second. */
export async function doubleClick(locator) {
  if (name === "chromium") return locator.dblclick();
  const { x, y, width, height } = await locator.boundingBox();
  await locator.click();
  const clickAgain = (point) => document.elementFromPoint(...point).dispatchEvent(new MouseEvent("click", { detail: 2 }));
  await page.evaluate(clickAgain, [x + width / 2, y + height / 2]);
}

export async function tapTwice(move) {
  await tap(cell(move));
  await tap(cell(move)).then(settled);
}

export async function explained() {
  await page.waitForSelector('#reasons[aria-busy="false"]');
  return text("reasons");
}

export const why = () => page.click("#why").then(explained);

/** Holds the requests to a route of the page until the function that it returns is called. */
export async function hold(route) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(`**/page/${route}?*`, (request) => released.then(() => request.continue()).catch(() => {}));
  return release;
}

/** Whether the middle of the element is on the screen, with nothing over it. */
export const isInView = (locator) =>
  locator.evaluate((element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + width / 2, top + height / 2));
  });

export async function photograph(name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, fullPage: true });
}
