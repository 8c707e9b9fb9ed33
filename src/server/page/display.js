// Draws the game, and what the page has to say about it.

import { drawBoard, focusNear, showLine } from "./board.js";
import { byId, element } from "./elements.js";
import { hintsOf, undone } from "./game.js";
import { playerOf } from "./seats.js";
import * as words from "./words.js";

/** @import { Playing } from "./board.js" */
/** @import { Game } from "./game.js" */
/** @import { Choice, Hints, View } from "./server.js" */

/** @typedef {{game: Game, view: View, hints: Hints | null | undefined}} Shown `hints` is undefined until it has been asked for. */

const board = byId("board");
let redraw = () => {};
/** @type {Game | null} */
let drawnGame = null;

/** @param {boolean} isBusy */
export const setBusy = (isBusy) => board.setAttribute("aria-busy", String(isBusy));

/** @param {string} message */
export function warn(message) {
  byId("warning").textContent = message;
}

/** @type {(message: string, canRetry?: boolean) => void} */
export function complain(message, canRetry = false) {
  const hadFocus = byId("trouble").contains(document.activeElement);
  if (byId("problem").textContent !== message) byId("problem").textContent = message;
  byId("trouble").hidden = message === "";
  byId("retry").hidden = !canRetry;
  byId("cancel").hidden = !canRetry;
  if (hadFocus && !canRetry) focusNear(drawnGame?.moves.at(-1) ?? "");
}

/**
 * Scrolls a long board sideways to its winning bites, unless one of them is in view.
 * @param {Element} scroller
 */
function revealStars(scroller) {
  const frame = scroller.getBoundingClientRect();
  const stars = [...scroller.querySelectorAll(".winning")].map((star) => star.getBoundingClientRect());
  if (stars.length === 0 || stars.some((star) => star.left > frame.left + star.width && star.right <= frame.right)) return;
  const left = Math.min(...stars.map((star) => star.left));
  const right = Math.max(...stars.map((star) => star.right));
  const middle = right - left < 0.8 * frame.width ? (left + right) / 2 : left;
  scroller.scrollLeft += middle - (frame.left + frame.width / 2);
}

/** @type {(shown: Shown, playing: Playing, keepsScroll: boolean) => void} */
function replaceBoard({ game, view, hints }, playing, keepsScroll) {
  const scrolls = [...board.querySelectorAll(".scroller")].map(({ scrollLeft }) => (keepsScroll ? scrollLeft : 0));
  /** @param {Choice} choice */
  function preview({ label }) {
    byId("status").textContent = `Tap again to play ${label}.`;
  }
  const typed = keepsScroll ? byId("move")?.value : "";
  board.replaceChildren(...drawBoard(view, { hints: hints ?? null, width: board.clientWidth, preview, ...playing }));
  if (typed && byId("move")) byId("move").value = typed;
  if (view.passes) board.append(element("p", "row passes", words.passesLeft(game, view.passes, view.is_over)));
  for (const [index, scroller] of board.querySelectorAll(".scroller").entries()) {
    scroller.classList.toggle("goes-on", scroller.scrollWidth > scroller.clientWidth);
    scroller.scrollLeft = scrolls[index] ?? 0;
    revealStars(scroller);
  }
  const columns = (view.start_heights ?? view.heights)?.[0].length;
  byId("overflow").textContent = board.querySelector(".goes-on") ? `The board goes on to column ${columns}. Scroll it sideways ↔` : "";
  showLine();
}

/** @param {Shown} shown */
function setControls({ game, view }) {
  byId("again").hidden = !view.is_over;
  byId("show").value = hintsOf(game);
  byId("winning-moves").textContent = `winning ${words.moveNoun(view)}s`;
  byId("players").value = game.players;
  byId("engine").textContent = game.players === "two" ? "Let the engine move" : "Swap sides with the engine";
  // A disabled button would lose the keyboard's focus.
  byId("engine").ariaDisabled = String(view.is_over);
  byId("undo").ariaDisabled = String(!undone(game));
  byId("why").ariaDisabled = "false";
}

/** @type {(shown: Shown, playing: Playing) => void} */
export function draw(shown, playing) {
  const { game, view, hints } = shown;
  const isSameBoard = drawnGame?.start === game.start && (game.moves.length > 0 || drawnGame.moves.length === 0);
  const focused = [board, byId("again")].some((part) => part.contains(document.activeElement)) ? document.activeElement : null;
  drawnGame = game;
  redraw = () => draw(shown, playing);

  replaceBoard(shown, playing, isSameBoard);
  setControls(shown);
  byId("rule").textContent = view.rule;
  byId("status").textContent = words.status(game, view);
  byId("hint").textContent = hints === undefined ? "" : words.hint(game, view, hints);
  if (focused instanceof HTMLElement && view.is_over) byId("again").focus({ preventScroll: true });
  else if (focused instanceof HTMLElement) focusNear(focused.dataset.move ?? "");
  if (playerOf(game, game.moves.length - 1) === "The engine") board.querySelector(".last-bite")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (view.is_over) byId("banner").scrollIntoView({ block: "nearest" });
}

/** Keeps the page right as the window and the banner change size. */
export function watchLayout() {
  // A phone changes its height as it scrolls, and that must not drop a previewed bite.
  let drawnWidth = innerWidth;
  addEventListener("resize", () => {
    if (drawnWidth !== innerWidth) redraw();
    drawnWidth = innerWidth;
  });
  const banner = byId("banner");
  const keepClear = () => document.documentElement.style.setProperty("--banner", `${banner.offsetHeight}px`);
  new ResizeObserver(keepClear).observe(banner);
  // A browser scrolls to the focus only if that is off the screen, and the banner can cover it on the screen.
  addEventListener("focusin", ({ target }) => {
    const isBelowBanner = target instanceof Element && banner.compareDocumentPosition(target) === Node.DOCUMENT_POSITION_FOLLOWING;
    if (isBelowBanner && target.matches(":focus-visible")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
}
