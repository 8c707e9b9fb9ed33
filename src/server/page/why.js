// The panel behind "Why?". It asks for itself, so it neither waits for a move nor disturbs one.

import { remember, setting } from "./address.js";
import { showLine } from "./board.js";
import { byId, element } from "./elements.js";
import { describeLine, ending, strategy } from "./explanation.js";
import { askAbout, Trouble } from "./server.js";

/** @import { Shown } from "./display.js" */
/** @import { Choice, Ending, Strategy } from "./server.js" */

const panel = byId("reasons");
/** @type {Shown | null} */
let subject = null;
let request = new AbortController();
/** Whether the panel has been opened, and is yet to be scrolled to. */
let isAwaited = false;

const isOpen = () => setting("why") !== undefined;

/** @param {HTMLElement[]} parts */
function fill(parts) {
  panel.replaceChildren(...parts);
  panel.querySelectorAll("table").forEach(showWholeColumns);
  if (isAwaited) reveal();
}

/**
 * Narrows the table's frame to a whole number of its equal columns, and scrolls it to the current entry.
 * @param {HTMLTableElement} table
 */
function showWholeColumns(table) {
  const frame = /** @type {HTMLElement} */ (table.parentElement);
  const [labels, column] = [...table.rows[0].cells].map((cell) => cell.getBoundingClientRect().width);
  const count = Math.max(1, Math.floor((frame.clientWidth - labels) / column));
  frame.style.width = `${labels + count * column}px`;
  const current = /** @type {HTMLTableCellElement | null} */ (table.querySelector(".current"));
  frame.scrollLeft = Math.max(0, (current?.cellIndex ?? 0) - count) * column;
}

/** Scrolls no further than shows the start of the panel, so that the board stays in view if it can. */
function reveal() {
  const { top, bottom } = panel.getBoundingClientRect();
  const wantedTop = Math.max(innerHeight - (bottom - top), innerHeight / 2);
  if (top > wantedTop) scrollBy(0, top - wantedTop);
}

/** @type {(shown: Shown, line: (Choice | null)[], scrolls: boolean) => void} */
function preview({ game, view }, line, scrolls) {
  showLine(line.map((choice) => choice?.text ?? null));
  byId("line").textContent = describeLine(game, view, line);
  if (scrolls) (byId("board").querySelector("[data-step]") ?? byId("board")).scrollIntoView({ block: "nearest", inline: "center" });
  if (scrolls && byId("board").offsetHeight < 0.7 * innerHeight) byId("board").scrollIntoView({ block: "nearest" });
}

async function refresh() {
  request.abort();
  request = new AbortController();
  const { signal } = request;
  const shown = subject;
  showLine([]);
  byId("line").textContent = "";
  panel.hidden = !isOpen();
  byId("why").ariaExpanded = String(isOpen());
  panel.setAttribute("aria-busy", String(isOpen()));
  if (!isOpen()) return panel.replaceChildren();
  fill([element("p", "", "Working it out…")]);
  if (!shown) return;
  try {
    /** @type {Strategy | Ending} */
    const reasons = await askAbout("why", shown.game, signal);
    const { game, view } = shown;
    fill(reasons.kind === "ending" ? ending(game, view, reasons) : strategy(game, view, reasons, (line, scrolls) => preview(shown, line, scrolls)));
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Trouble)) throw error;
    fill([element("p", "", error.message)]);
  }
  isAwaited = false;
  panel.setAttribute("aria-busy", "false");
}

/** @param {Shown | null} shown Null while the game is on its way. */
export function explain(shown) {
  subject = shown;
  refresh();
}

export function toggleWhy() {
  isAwaited = !isOpen();
  remember("why", isOpen() ? null : "1");
  refresh();
}

export function closeWhy() {
  if (isOpen()) toggleWhy();
}
