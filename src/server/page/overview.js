// A map of the known openings, small enough to take in at a glance.

import { byId, element } from "./elements.js";
import { ask } from "./server.js";
import { openingTitle } from "./words.js";

/** @import { Opening } from "./server.js" */

/** In the canvas's own pixels. */
const [CELL, MARGIN, FONT] = [10, 76, 28];
const LABEL_STEP = 20;
const COMPLETE = { "All known: one": "#d9bf9f", "All known: several": "#f6a821" };
/** @type {Record<string, string>} */
const PARTIAL = {
  "2,3": "#4fa3e3",
  "3,3": "#57c785",
  "2,4": "#b08ae0",
  "3,4": "#35c9c9",
  "4,4": "#c3dd4e",
  "2,5": "#f29ad0",
  "3,5": "#8796f5",
  "a fatter bite": "#b9dcf2",
};
const OPEN = "#f1f1f1";

/** @type {(opening: Opening) => string} */
export function colourOf({ winning_moves, complete }) {
  if (complete !== false) return COMPLETE[winning_moves.length > 1 ? "All known: several" : "All known: one"];
  const bites = winning_moves.map((bite) => bite.toSorted((a, b) => a - b).join(","));
  return PARTIAL[bites.find((bite) => bite in PARTIAL) ?? "a fatter bite"];
}

function drawKey() {
  const partial = Object.entries(PARTIAL).map(([bite, colour]) => [`Partly known: ${bite}`, colour]);
  for (const [name, colour] of [...Object.entries(COMPLETE), ...partial, ["None known", OPEN]]) {
    byId("key").appendChild(element("span", "", name)).style.background = colour;
  }
}

/** @type {(pen: CanvasRenderingContext2D, side: number) => void} */
function drawAxes(pen, side) {
  const size = side * CELL;
  Object.assign(pen, { fillStyle: "#2b1d14", font: `${FONT}px sans-serif`, textAlign: "right", textBaseline: "top" });
  for (let length = LABEL_STEP; length <= side; length += LABEL_STEP) {
    pen.fillText(String(length), MARGIN - 4, size - length * CELL);
    pen.fillText(String(length), MARGIN + length * CELL, size + 4);
  }
  pen.textAlign = "center";
  pen.fillText("columns →", MARGIN + size / 2, size + MARGIN / 2);
  pen.rotate(-Math.PI / 2);
  pen.fillText("rows →", -size / 2, 4);
}

/** @param {(rows: number, columns: number) => void} choose */
export async function showOverview(choose) {
  /** @type {{side: number, openings: Opening[]}} */
  const { side, openings } = await ask("overview", {});
  const size = side * CELL;
  const canvas = Object.assign(document.createElement("canvas"), { width: size + MARGIN, height: size + MARGIN, role: "img" });
  canvas.ariaLabel = `A map of the boards up to ${side}×${side}, of which ${openings.length} have a known opening. The grid below has each of them.`;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = OPEN;
  pen.fillRect(MARGIN, 0, size, size);
  for (const opening of openings) {
    const [rows, columns] = opening.board;
    pen.fillStyle = colourOf(opening);
    pen.fillRect(MARGIN + (columns - 1) * CELL, size - rows * CELL, CELL, CELL);
  }
  drawAxes(pen, side);
  drawKey();

  /** @type {(event: MouseEvent) => number[]} */
  function boardAt({ offsetX, offsetY }) {
    const scale = canvas.width / canvas.clientWidth;
    const board = [(size - offsetY * scale) / CELL, (offsetX * scale - MARGIN) / CELL];
    return board.map((length) => Math.min(Math.max(Math.ceil(length), 1), side));
  }
  const titles = new Map(openings.map((opening) => [opening.board.join("x"), openingTitle(opening)]));
  canvas.addEventListener("mousemove", (event) => {
    const name = boardAt(event).join("x");
    canvas.title = titles.get(name) ?? `${name}: no opening is known`;
  });
  const mark = Object.assign(element("div", "mark"), { hidden: true });
  canvas.addEventListener("click", (event) => {
    const [rows, columns] = boardAt(event);
    mark.style.left = `${(100 * (MARGIN + (columns - 0.5) * CELL)) / canvas.width}%`;
    mark.style.top = `${(100 * (size - (rows - 0.5) * CELL)) / canvas.height}%`;
    mark.hidden = false;
    choose(rows, columns);
  });
  byId("overview").replaceChildren(canvas, mark);
}
