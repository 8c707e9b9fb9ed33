// The grid of every known opening, a window at a time, and the list of boards that have several.

import { remember, setting } from "./address.js";
import { byId, element, grid } from "./elements.js";
import { colourOf, showOverview } from "./overview.js";
import { ask } from "./server.js";
import { openingTitle } from "./words.js";

/** @import { Opening, OpeningsWindow } from "./server.js" */

/** @typedef {(board: string) => void} Choose */

/** A board that is picked on the map gets this many neighbours below it and to its left. */
const NEIGHBOURS = 2;

let step = 0;
let latestRequest = 0;

/** @type {(opening: Opening, className: string, text: string, choose: Choose) => HTMLElement} */
function boardButton(opening, className, text, choose) {
  const button = element("button", className, text);
  button.classList.toggle("partial", opening.complete === false);
  button.title = openingTitle(opening);
  button.ariaLabel = button.title;
  button.addEventListener("click", () => choose(opening.board.join("x")));
  return button;
}

/** @type {(page: OpeningsWindow, choose: Choose) => HTMLElement} */
function drawWindow({ rows, columns, openings }, choose) {
  if (openings.length === 0) return element("p", "", "No opening is known for any of these boards.");
  const { root, place } = grid([rows[0], Math.max(...openings.map(({ board }) => board[0]))], columns);
  let widest = String(columns[1]).length;
  for (const opening of openings) {
    const { board, winning_moves, complete } = opening;
    const lines = [...winning_moves.map(String), ...(complete === false ? ["…"] : [])];
    const button = boardButton(opening, winning_moves.length > 1 ? "cell several" : "cell", lines.join("\n"), choose);
    if (complete === false) button.style.background = colourOf(opening);
    place(button, board[0], board[1]);
    widest = Math.max(widest, ...lines.map(({ length }) => length));
  }
  root.style.setProperty("--wide", `max(var(--side), ${0.46 * widest + 0.4}rem)`);
  return root;
}

/** @type {(rows: number, columns: number, choose: Choose) => Promise<void>} */
async function turnTo(rows, columns, choose) {
  const request = ++latestRequest;
  // A second press counts from here, even before the answer has come.
  byId("rows").value = String(Math.max(1, rows));
  byId("from").value = String(Math.max(1, columns));
  /** @type {OpeningsWindow} */
  const page = await ask("grid", { rows: byId("rows").value, columns: byId("from").value });
  if (request !== latestRequest) return;
  step = page.step;
  byId("rows").value = String(page.rows[0]);
  byId("from").value = String(page.columns[0]);
  remember("rows", page.rows[0] > 1 ? String(page.rows[0]) : null);
  remember("columns", page.columns[0] > 1 ? String(page.columns[0]) : null);
  byId("extent").textContent = `Showing rows ${page.rows.join(" to ")} and columns ${page.columns.join(" to ")}, of ${page.longest}.`;
  byId("openings").replaceChildren(drawWindow(page, choose));
  byId("openings").scrollTo(0, byId("openings").scrollHeight);
}

/** @param {Choose} choose */
async function listSeveral(choose) {
  /** @type {Opening[]} */
  const openings = await ask("several", {});
  for (const opening of openings) {
    const count = `${opening.winning_moves.length}${opening.complete === false ? " or more" : ""}`;
    byId("several").append(boardButton(opening, "", `${opening.board.join("×")} (${count})`, choose));
  }
}

/** @param {Choose} choose */
export function showOpenings(choose) {
  const complain = (/** @type {Error} */ error) => (byId("extent").textContent = error.message);
  /** @param {number} windows */
  const turnBy = (windows) => turnTo(Number(byId("rows").value), Number(byId("from").value) + windows * step, choose).catch(complain);
  byId("earlier").addEventListener("click", () => turnBy(-1));
  byId("later").addEventListener("click", () => turnBy(1));
  byId("columns").addEventListener("change", () => turnBy(0));
  byId("columns").addEventListener("submit", (event) => event.preventDefault());

  /** @type {(rows: number, columns: number) => Promise<void>} */
  async function lookAt(rows, columns) {
    await turnTo(rows - NEIGHBOURS, columns - NEIGHBOURS, choose);
    byId("openings").scrollIntoView({ block: "nearest" });
    /** @type {HTMLElement | null} */ (byId("openings").querySelector(`[title^="${rows}x${columns}:"]`))?.focus();
  }
  turnTo(Number(setting("rows")) || 1, Number(setting("columns")) || 1, choose).catch(complain);
  showOverview((rows, columns) => lookAt(rows, columns).catch(complain)).catch(complain);
  listSeveral(choose).catch(complain);
}
