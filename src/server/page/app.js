// Runs the page. Every action makes a new game state, and `go` draws the page from that state alone.

import { drawBoard, nearestControl } from "./board.js";
import { byId, element } from "./elements.js";
import { afterMove, fromAddress, isEnginesTurn, playersNamed, showNamed, toAddress, undone, withSidesSwapped } from "./game.js";
import { showOpenings } from "./openings.js";
import { ask, Trouble } from "./server.js";
import * as words from "./words.js";

/** @import { Game } from "./game.js" */
/** @import { Choice, Hints, Reasons, View } from "./server.js" */

/** A move stays on show this long before the next is taken, which also swallows a double press. */
const PAUSE_MS = 500;
/** After this long, a wait can be cancelled. */
const SLOW_MS = 1500;

let game = fromAddress(location.search);
/**
 * What the server has said about the game.
 * @type {{view: View, hints: Hints | null} | null}
 */
let shown = null;
/** The work in hand, which any other action ends. */
let work = new AbortController();
let retry = () => {};
/** The start that the warning on show is about. */
let warnedOf = "";

const board = byId("board");
const pause = () => new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
const isBusy = () => board.ariaBusy === "true";

/** @type {<T>(route: string, about: Game, signal?: AbortSignal) => Promise<T>} */
const askAbout = (route, { start, moves, show }, signal) =>
  ask(route, { position: start, moves: moves.join(" "), grundy: String(show === "grundy") }, signal);

/** @type {(message: string, canRetry?: boolean) => void} */
function complain(message, canRetry = false) {
  const hadFocus = byId("trouble").contains(document.activeElement);
  byId("problem").textContent = message;
  byId("trouble").hidden = message === "";
  byId("retry").hidden = byId("cancel").hidden = !canRetry;
  if (hadFocus && !canRetry) nearestControl(board, game.moves.at(-1) ?? "")?.focus({ preventScroll: true });
}

/** @param {boolean} keepsScroll */
function draw(keepsScroll = true) {
  if (!shown) return;
  const { view, hints } = shown;
  const focused = [board, byId("again")].some((part) => part.contains(document.activeElement)) ? document.activeElement : null;
  const scrolls = [...board.querySelectorAll(".scroller")].map(({ scrollLeft }) => (keepsScroll ? scrollLeft : 0));
  const preview = (/** @type {Choice} */ { label }) => isBusy() || (byId("status").textContent = `Tap again to play ${label}.`);
  board.replaceChildren(...drawBoard(view, { hints, width: board.clientWidth, play, preview }));
  if (view.passes) board.append(element("p", "row passes", words.passesLeft(game, view.passes)));
  for (const [index, scroller] of board.querySelectorAll(".scroller").entries()) {
    scroller.classList.toggle("goes-on", scroller.scrollWidth > scroller.clientWidth);
    scroller.scrollLeft = scrolls[index] ?? 0;
  }
  const columns = (view.start_heights ?? view.heights)?.[0].length;
  byId("overflow").textContent = board.querySelector(".goes-on") ? `The board goes on to column ${columns}. Scroll it sideways →` : "";

  byId("rule").textContent = words.rule(view);
  byId("status").textContent = words.status(game, view);
  byId("again").hidden = !view.is_over;
  byId("show").value = game.show;
  byId("players").value = game.players;
  byId("engine").textContent = game.players === "two" ? "Let the engine move" : "Swap sides with the engine";
  // A disabled button would lose the keyboard's focus.
  byId("engine").ariaDisabled = String(view.is_over);
  byId("undo").ariaDisabled = String(!undone(game));
  if (focused instanceof HTMLElement) {
    (view.is_over ? byId("again") : nearestControl(board, focused.dataset.move ?? ""))?.focus({ preventScroll: true });
  }
  if (view.is_over) byId("banner").scrollIntoView({ block: "nearest" });
}

/**
 * Runs `task` in place of whatever was running, and reports what goes wrong.
 * @param {(signal: AbortSignal) => Promise<void>} task
 */
async function run(task) {
  work.abort();
  const { signal } = (work = new AbortController());
  retry = () => run(task);
  board.ariaBusy = "true";
  complain("");
  const slow = setTimeout(() => signal.aborted || complain("The engine is taking a while.", true), SLOW_MS);
  try {
    await task(signal);
    if (!signal.aborted) complain("");
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Trouble)) throw error;
    const isStuck = error.status === 404 && isEnginesTurn(game);
    complain(error.message + (isStuck ? " Play its move for it, or undo." : ""), error.status === 0 || error.status >= 500);
  } finally {
    clearTimeout(slow);
    if (!signal.aborted) board.ariaBusy = "false";
  }
}

/**
 * Makes `next` the game, and lets the engine move if it is its turn.
 * @param {Game} next
 * @param {"push" | "replace"} entry What becomes of the browser's history.
 * @param {boolean} isMove
 */
const go = (next, entry, isMove = false) =>
  run(async (signal) => {
    await adopt(next, next === game ? "replace" : entry, signal);
    const settled = isMove ? pause() : null;
    if (isEnginesTurn(game) && !shown?.view.is_over) {
      /** @type {Choice} */
      const reply = await askAbout("engine", game, signal);
      await settled;
      await adopt((next = afterMove(game, reply.text)), "replace", signal);
    }
    await Promise.all([addHints(signal), warnIfUnplayable(signal), settled]);
  });

/** @type {(next: Game, entry: "push" | "replace", signal: AbortSignal) => Promise<void>} */
async function adopt(next, entry, signal) {
  /** @type {View} */
  const view = await askAbout("turn", next, signal);
  const [isSameBoard, address] = [shown !== null && next.start === game.start && next.moves.length > 0, toAddress(next, view.position)];
  [game, shown] = [next, { view, hints: null }];
  history[entry === "push" && address !== location.search ? "pushState" : "replaceState"](null, "", address);
  byId("share").setAttribute("href", address);
  if (!isSameBoard) byId("position").value = game.start;
  byId("hint").textContent = "";
  showReasons(null);
  draw(isSameBoard);
}

/** @param {AbortSignal} signal */
async function addHints(signal) {
  if (!shown || shown.view.is_over || game.show === "nothing") return;
  shown.hints = await askAbout("hints", game, signal);
  byId("hint").textContent = words.hint(game, shown.view, shown.hints);
  draw();
}

/** @param {AbortSignal} signal */
async function warnIfUnplayable(signal) {
  // After the engine's own opening, only what that leaves must be in reach.
  const moves = game.players === "engine,you" ? game.moves.slice(0, 1) : [];
  const subject = game.players === "two" || game.moves.length > 1 ? "" : [game.start, ...moves].join("@");
  if (subject === warnedOf) return;
  byId("warning").textContent = "";
  if (subject && !(await askAbout("playable", { ...game, moves }, signal))) {
    byId("warning").textContent = "This board is too large for the engine to play through. It may get stuck, and then you can move for it.";
  }
  warnedOf = subject;
}

/** @param {Reasons | null} reasons */
function showReasons(reasons) {
  byId("reasons").replaceChildren(...(reasons ? words.explanation(reasons) : []));
  byId("reasons").hidden = !reasons;
  byId("why").ariaExpanded = String(Boolean(reasons));
}

/** @param {string} move */
function play(move) {
  if (!isBusy()) go(afterMove(game, move), "push", true);
}

/** @type {(start: string, changes?: Partial<Game>) => void} */
const begin = (start, changes) => void go({ ...game, start, moves: [], ...changes }, "push");

/** @type {(id: string, action: () => void) => void} */
const onClick = (id, action) => byId(id).addEventListener("click", () => byId(id).ariaDisabled === "true" || action());

byId("choose").addEventListener("submit", (event) => {
  event.preventDefault();
  begin(byId("position").value);
});
for (const example of byId("examples").querySelectorAll("button")) example.addEventListener("click", () => begin(example.value));
byId("show").addEventListener("change", () => go({ ...game, show: showNamed(byId("show").value) }, "replace"));
byId("players").addEventListener("change", () => go({ ...game, players: playersNamed(byId("players").value) }, "push"));
onClick("again", () => isBusy() || begin(game.start));
onClick("undo", () => go(undone(game) ?? game, "push"));
onClick("engine", () => {
  if (isBusy()) return;
  if (game.players !== "two") return void go(withSidesSwapped(game), "push", true);
  run(async (signal) => void go(afterMove(game, /** @type {Choice} */ (await askAbout("engine", game, signal)).text), "push", true));
});
onClick("why", () => {
  if (!byId("reasons").hidden) showReasons(null);
  else if (!isBusy()) run(async (signal) => showReasons(await askAbout("why", game, signal)));
});
onClick("retry", () => retry());
onClick("cancel", () => {
  const earlier = isEnginesTurn(game) ? undone(game) : null;
  work.abort();
  board.ariaBusy = "false";
  complain("");
  if (earlier) go(earlier, "replace");
});
addEventListener("popstate", () => go(fromAddress(location.search), "replace"));
// A phone changes its height as it scrolls, and that must not drop a previewed bite.
let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (drawnWidth !== innerWidth) draw();
  drawnWidth = innerWidth;
});

byId("position").value = game.start;
go(game, "replace");
showOpenings((start) => {
  begin(start, { show: "winning", players: game.players === "two" ? "two" : "you,engine" });
  scrollTo({ top: 0 });
});
