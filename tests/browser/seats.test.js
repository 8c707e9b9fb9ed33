// A change of sides is part of the game's history.

import assert from "node:assert/strict";
import { test } from "node:test";

import { cell, DESK, explained, moves, open, page, played, settled, text, why } from "./support.js";

const swap = () => page.click("#engine").then(settled);
const undo = () => page.click("#undo").then(settled);

test("a win that was swapped away is said to be handed over", async () => {
  await open("8x10", DESK);
  await cell("5:6").click().then(settled);
  await swap();
  await cell("1:2").click().then(settled);
  assert.match(await why(), /No move turned the game\. You had the win, and handed it over to the engine when the sides changed before move 3/);
  await page.reload().then(settled);
  assert.match(await explained(), /You had the win, and handed it over/);
});

test("the engine's moves before a swap stay the engine's", async () => {
  await open("4x7", DESK, { show: "winning" });
  await cell("4:7").click().then(settled);
  await swap();
  while (!(await page.isVisible("#again"))) await cell((await moves(".winning"))[0]).click().then(settled);
  assert.match(await why(), /turned at move 1: you played \(4,7\).* The engine had the win, and handed it over to you .* You kept it to the end\.$/);
});

test("Undo takes back a swap with the moves after it, and then goes on", async () => {
  await open("4x7", DESK);
  await cell("4:7").click().then(settled);
  const before = [played(), await text("status")];
  await swap();
  await page.reload().then(settled);
  await undo();
  assert.deepEqual([played(), await text("status"), await page.inputValue("#players")], [...before, "you,engine"]);
  await undo();
  await swap();
  assert.equal(played().length, 1);
  await undo();
  assert.deepEqual([played(), await text("status"), await page.getAttribute("#undo", "aria-disabled")], [[], "Your move.", "true"]);
});

test("a finished game keeps its passes, whoever then takes the seats", async () => {
  await open("tokens:2,take=1,passes=1/2", DESK, { moves: "pass 1" });
  const passes = () => page.textContent("#board .passes");
  assert.equal(await passes(), "Passes left. You: 0. The engine: 2.");
  for (const players of ["engine,you", "two"]) {
    await page.selectOption("#players", players).then(settled);
    await page.reload().then(settled);
    assert.equal(await passes(), "Passes left. You: 0. The engine: 2.");
  }
});
