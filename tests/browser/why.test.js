// "Why?" speaks of this game and these players, and can be read on a phone.

import assert from "node:assert/strict";
import { test } from "node:test";

import { cell, DESK, explained, isInView, moves, open, page, PHONE, photograph, settled, tap, tapTwice, text, why } from "./support.js";

const replies = () => page.locator("#reasons li button");

test("a move that leaves a full board leaves the win to the other player", async () => {
  for (const [position, move, words] of [
    ["3x3x3", "1:1:3", /Player 2 bites the far corner/],
    ["4x6", "1:6", /Player 2 steals that move/],
    ["divisors:72", "8", /Player 2 names the greatest divisor, 36/],
    ["subsets:3", "3", /Player 2 names the greatest set/],
  ]) {
    await open(position, DESK, { players: "two", moves: move });
    const reasons = await why();
    assert.match(reasons, /^Player 2 wins, by /);
    assert.match(reasons, words);
    assert.doesNotMatch(reasons, position.includes(":") ? /first player|corner|bit|take/ : /first player/);
  }
  await open("4x5", DESK, { players: "engine,you" });
  assert.match(await why(), /^The engine wins with best play, whatever you may try/);
});

test("a finished game has its loser and its turn, whoever then takes the seats", async () => {
  await open("2x3", DESK, { moves: "1:3 2:2 1:2 2:1" });
  assert.match(await why(), /^You had to take the poison.*turned at move 1: you played \(1,3\), but biting \(2,3\) would have won/);
  for (const players of ["engine,you", "two"]) {
    await page.selectOption("#players", players).then(settled);
    await page.reload().then(settled);
    assert.match(await text("status"), /You must take the poison\. The engine wins/);
    assert.match(await explained(), /^You had to/);
  }
  await page.click("#again").then(settled);
  assert.equal(await text("status"), "Player 1 to move.");
  await open("divisors:4", DESK, { players: "two", moves: "2" });
  assert.match(await text("status"), /^Player 1 named 2\. Player 2 must name 1/);
  assert.match(await why(), /Player 2 had to name 1.*never turned: Player 1 had a win from the start/);
  await open("tokens:6,take=3", DESK, { players: "two", moves: "1 1 1 2" });
  assert.match(await why(), /turned at move 3: Player 1 took 1, but taking 3 would have won/);
});

test("the move that is stolen is the one that the replies answer", async () => {
  for (const board of ["8x10", "6x13"]) {
    await open(board);
    const reasons = await why();
    const [, row, column] = reasons.match(/^You win, by biting \((\d+),(\d+)\)/);
    assert.ok(reasons.includes(`with the reply (${row},${column})`), reasons);
    for (const pair of await replies().allTextContents()) {
      const [reply, answer] = pair.replace(/[()]/g, "").replaceAll(",", ":").split(" → ");
      const outcome = (position) => fetch(`v1/query?${new URLSearchParams({ position })}`).then(async (got) => (await got.json()).outcome);
      assert.equal(await page.evaluate(outcome, `${board}@${row}:${column}@${reply}@${answer}`), "loss");
    }
  }
});

test("on a phone the panel comes into view with every reply, and a tap shows one on the board", async () => {
  await open("3x3x3", PHONE);
  const tops = await page.locator("#board figure").evaluateAll((all) => all.map((layer) => layer.offsetTop));
  assert.equal(new Set(tops).size, 1);
  await tap(page.locator("#why")).then(explained);
  assert.ok(await isInView(page.locator("#reasons p").first()));
  const rights = await replies().evaluateAll((all) => all.map((reply) => reply.getBoundingClientRect().right));
  assert.ok(rights.length === 18 && Math.max(...rights) <= PHONE.width);
  const [reply, answer] = (await replies().last().textContent()).split(" → ");
  await tap(replies().last());
  assert.equal(await text("line"), `First you bite (2,2,2), then the engine bites ${reply}, then you bite ${answer}.`);
  assert.deepEqual(await moves('.bitten[data-step="1"]'), ["2:2:2"]);
  assert.ok(await isInView(page.locator('.replied[data-step="2"]')));
  assert.ok(await isInView(page.locator('.answered[data-step="3"]')));
  await photograph("why");
  await tapTwice("1:1:3");
  assert.deepEqual([await moves("[data-step]"), await text("line")], [[], ""]);
});

test("the table of the token game keeps its labels, marks the position and says where it stops", async () => {
  await open("tokens:40,take=3,passes=1/0", PHONE);
  await why();
  await page.locator("#reasons .scroller").scrollIntoViewIfNeeded();
  assert.ok(await isInView(page.locator("#reasons .current")));
  assert.ok(await isInView(page.locator("#reasons th", { hasText: "1/0" })));
  const cutColumns = (frame) => {
    const [start, end] = [frame.querySelector("th").getBoundingClientRect().right, frame.getBoundingClientRect().right];
    const crosses = ({ left, right }) => [start, end].some((edge) => left < edge - 1 && right > edge + 1);
    return [...frame.querySelectorAll("td")].filter((entry) => crosses(entry.getBoundingClientRect())).length;
  };
  assert.equal(await page.locator("#reasons .scroller").evaluate(cutColumns), 0);
  await photograph("table");
  await open("tokens:250,take=3", PHONE);
  const reasons = await why();
  assert.match(reasons, /stops at 100 tokens/);
  assert.doesNotMatch(reasons, /pass|0\/0/);
  await open("tokens:11,take=3", PHONE);
  await why();
  await tap(replies().first());
  const counts = await Promise.all(["bitten", "replied", "answered"].map((shade) => page.locator(`.stone.${shade}`).count()));
  assert.deepEqual(counts, [2, 1, 3]);
});

test("Why can be pressed at once after a move", async () => {
  await open("4x5");
  await cell("4:5").click();
  await page.click("#why").then(settled);
  assert.match(await explained(), /^The engine wins with best play/);
});
