// The bites of the board that is picked on the map.

import { byId, element } from "./elements.js";
import { ask } from "./server.js";
import { tally } from "./words.js";

/** @import { Bites } from "./server.js" */

/** In the canvas's own pixels. */
const CELL = 8;
const COLOURS = { open: "#e4e4e4", refuted: "#7b4a2d", winning: "#35b779", poison: "#d7263d" };

let latestRequest = 0;

/** @type {(rows: number, columns: number, bites: Bites) => HTMLElement} */
function draw(rows, columns, { winning, refuted }) {
  const canvas = Object.assign(document.createElement("canvas"), { width: columns * CELL, height: rows * CELL, role: "img" });
  canvas.ariaLabel = `The bites of ${rows}×${columns}`;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  /** @type {(bites: string[], colour: string) => void} */
  function paint(bites, colour) {
    pen.fillStyle = colour;
    for (const [row, column] of bites.map((bite) => bite.split(":").map(Number))) {
      pen.fillRect((column - 1) * CELL, (rows - row) * CELL, CELL - 1, CELL - 1);
    }
  }
  pen.fillStyle = COLOURS.open;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  paint(refuted, COLOURS.refuted);
  paint(winning, COLOURS.winning);
  paint(["1:1"], COLOURS.poison);
  return canvas;
}

/** @type {(rows: number, columns: number) => Promise<void>} */
export async function showPicked(rows, columns) {
  const request = ++latestRequest;
  /** @type {Bites} */
  const bites = await ask("bites", { board: `${rows}x${columns}` });
  if (request !== latestRequest) return;
  const won = bites.winning.map((bite) => `(${bite.replace(":", ",")})`).join(" and ");
  const verdict = won ? `is won by ${won}` : bites.open_count > 0 ? "has no known opening yet" : "has no winning bite";
  const words = `${rows}×${columns} ${verdict}. ${tally(bites)} Brown is refuted, grey is open, and green wins.`;
  byId("picked").replaceChildren(element("p", "", words), draw(rows, columns, bites));
}
