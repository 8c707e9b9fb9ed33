// The grid of every known opening, a window at a time, and the list of boards that have several.

import { remember, setting } from "./address.js";
import { byId, element, grid } from "./elements.js";
import { colourOf, showOverview } from "./overview.js";
import { showPicked } from "./picked.js";
import { ask, Trouble } from "./server.js";
import { openingTitle } from "./words.js";

/** @import { Opening, OpeningsWindow } from "./server.js" */

/** @typedef {(board: string) => void} Choose */

/** A board that is picked on the map gets this many neighbours below it and to its left. */
const NEIGHBOURS = 2;

let step = 0;
let latestRequest = 0;
/** @type {number[]} */
let picked = [];

/** @type {(opening: Opening, className: string, text: string, choose: Choose) => HTMLElement} */
function boardButton(opening, className, text, choose) {
  const button = element("button", className, text);
  button.classList.toggle("partial", opening.complete === false);
  button.title = openingTitle(opening);
  button.ariaLabel = button.title;
  button.addEventListener("click", () => choose(opening.board.join("x")));
  return button;
}

/** @type {(opening: Opening, choose: Choose) => HTMLElement} */
function knownBoard(opening, choose) {
  const { winning_moves, complete } = opening;
  const lines = [...winning_moves.map(String), ...(complete === false ? ["…"] : [])];
  const button = boardButton(opening, winning_moves.length > 1 ? "cell several" : "cell", lines.join("\n"), choose);
  if (complete === false) button.style.background = colourOf(opening);
  return button;
}

/** @type {(board: string, choose: Choose) => HTMLElement} */
function openBoard(board, choose) {
  const title = `${board}: no opening is known`;
  const button = Object.assign(element("button", "cell open", "?"), { title, ariaLabel: title });
  button.addEventListener("click", () => choose(board));
  return button;
}

/** @type {(page: OpeningsWindow, choose: Choose) => HTMLElement} */
function drawWindow({ rows, columns, openings }, choose) {
  // Far out only a few rows are known, and the open ones above them would hide those.
  const top = Math.min(rows[1], Math.max(rows[0] + 2 * NEIGHBOURS, ...openings.map(({ board }) => board[0])));
  const { root, place } = grid([rows[0], top], columns);
  const known = new Map(openings.map((opening) => [opening.board.join("x"), opening]));
  for (let row = rows[0]; row <= top; row++) {
    for (let column = columns[0]; column <= columns[1]; column++) {
      const board = `${row}x${column}`;
      const opening = known.get(board);
      const button = opening ? knownBoard(opening, choose) : openBoard(board, choose);
      if (board === picked.join("x")) button.ariaCurrent = "true";
      place(button, row, column);
    }
  }
  const widest = Math.max(String(columns[1]).length, ...openings.flatMap(({ winning_moves }) => winning_moves.map((move) => String(move).length)));
  root.style.setProperty("--wide", `max(var(--side), ${0.46 * widest + 0.4}rem)`);
  return root;
}

/** @type {(rows: number, columns: number, choose: Choose) => Promise<void>} */
async function turnTo(rows, columns, choose) {
  const request = ++latestRequest;
  const asked = { rows: String(Math.max(1, rows)), columns: String(Math.max(1, columns)) };
  // A second press counts from here, even before the answer has come.
  byId("rows").value = asked.rows;
  byId("from").value = asked.columns;
  /** @type {OpeningsWindow} */
  const page = await ask("grid", asked);
  if (request !== latestRequest) return;
  step = page.step;
  correct(byId("rows"), asked.rows, page.rows[0]);
  correct(byId("from"), asked.columns, page.columns[0]);
  remember("rows", page.rows[0] > 1 ? String(page.rows[0]) : null);
  remember("columns", page.columns[0] > 1 ? String(page.columns[0]) : null);
  byId("extent").textContent = `Showing rows ${page.rows.join(" to ")} and columns ${page.columns.join(" to ")}, of ${page.longest}.`;
  byId("openings").replaceChildren(drawWindow(page, choose));
  byId("openings").scrollTo(0, byId("openings").scrollHeight);
}

/**
 * Shows where the window really begins, unless the visitor has typed on meanwhile.
 * @type {(field: HTMLInputElement, asked: string, first: number) => void}
 */
function correct(field, asked, first) {
  if (field.value === asked && asked !== String(first)) field.value = String(first);
}

/**
 * Fills a part of the page, or says there why that has failed.
 * @type {(id: string, subject: string, fill: () => Promise<void>) => Promise<void>}
 */
async function load(id, subject, fill) {
  try {
    await fill();
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
    const note = Object.assign(element("p", "note", `${subject} could not be loaded. ${error.message} `), { role: "alert" });
    note.appendChild(element("button", "", "Try again")).addEventListener("click", () => load(id, subject, fill));
    byId(id).replaceChildren(note);
  }
}

/** @param {Choose} choose */
async function listSeveral(choose) {
  /** @type {Opening[]} */
  const openings = await ask("several", {});
  const buttons = openings.map((opening) => {
    const count = `${opening.winning_moves.length}${opening.complete === false ? " or more" : ""}`;
    return boardButton(opening, "", `${opening.board.join("×")} (${count})`, choose);
  });
  byId("several").replaceChildren(...buttons);
}

/** @param {Choose} choose */
export function showOpenings(choose) {
  /** @type {(rows: number, columns: number) => Promise<void>} */
  const turn = (rows, columns) => load("openings", "The grid", () => turnTo(rows, columns, choose));
  /** @param {number} windows */
  const turnBy = (windows) => turn(Number(byId("rows").value), Number(byId("from").value) + windows * step);
  byId("earlier").addEventListener("click", () => turnBy(-1));
  byId("later").addEventListener("click", () => turnBy(1));
  byId("columns").addEventListener("change", () => turnBy(0));
  byId("columns").addEventListener("submit", (event) => event.preventDefault());

  /** @type {(rows: number, columns: number) => Promise<void>} */
  async function lookAt(rows, columns) {
    picked = [rows, columns];
    await Promise.all([turn(rows - NEIGHBOURS, columns - NEIGHBOURS), load("picked", "The board's bites", () => showPicked(rows, columns))]);
    byId("openings").scrollIntoView({ block: "nearest" });
    /** @type {HTMLElement | null} */ (byId("openings").querySelector("[aria-current]"))?.focus();
  }
  turn(Number(setting("rows")) || 1, Number(setting("columns")) || 1);
  load("overview", "The map", () => showOverview(lookAt));
  load("several", "The list", () => listSeveral(choose));
}
