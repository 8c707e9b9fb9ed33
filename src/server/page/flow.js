// Brings the page to the game that the visitor wants. Input that comes while an answer is awaited takes its turn.

import { record } from "./address.js";
import { complain, draw, setBusy, warn } from "./display.js";
import { afterMove, firstMoves, fromAddress, hintsOf, undone } from "./game.js";
import { isEnginesTurn, withPlayers, withSidesSwapped } from "./seats.js";
import { askAbout, Trouble } from "./server.js";
import { closeWhy, explain } from "./why.js";
import { limits } from "./words.js";

/** @import { Change } from "./address.js" */
/** @import { Playing } from "./board.js" */
/** @import { Shown } from "./display.js" */
/** @import { Game } from "./game.js" */
/** @import { Players } from "./seats.js" */
/** @import { Choice, Reach, View } from "./server.js" */

/** @typedef {(game: Game, signal: AbortSignal) => Game | Promise<Game>} Action */

/** A move stays on show this long before the engine's answer. */
const PAUSE_MS = 500;
/** After this long, a wait can be cancelled. */
const SLOW_MS = 1500;

let wanted = fromAddress(location.search);
/** @type {Change} */
let unrecorded = "same";
/** @type {Shown | null} */
let shown = null;
/** @type {Action[]} */
let waiting = [];
/**
 * Failed, a request waits for Retry.
 * @type {"advancing" | "settled" | "failed"}
 */
let state = "advancing";
/** The work in hand, which newer work ends. */
let work = new AbortController();
let pause = Promise.resolve();
/** What the visitor was told about their last input. */
let notice = "";
/** The position that the warning on show is about. */
let warnedOf = "";

export const wantedGame = () => wanted;

/** @type {(game: Game, signal: AbortSignal) => Promise<Game>} */
async function withEnginesMove(game, signal) {
  /** @type {{move: Choice, is_guess: boolean}} */
  const { move, is_guess } = await askAbout("engine", game, signal);
  await pause;
  signal.throwIfAborted();
  return afterMove(game, move.text, is_guess);
}

/**
 * Shows the wanted game, as far as it is legal.
 * @type {(signal: AbortSignal) => Promise<Shown>}
 */
async function showWanted(signal) {
  if (shown?.game === wanted) return shown;
  /** @type {View} */
  let view;
  try {
    view = await askAbout("turn", wanted, signal);
  } catch (error) {
    if (!shown || signal.aborted || !(error instanceof Trouble) || error.isWorthRetrying) throw error;
    notice = error.message;
    wanted = shown.game;
    unrecorded = "same";
    return shown;
  }
  if (view.illegal) {
    const ofLink = `Move ${view.played.length + 1} cannot be played, so the game is shown up to there: ${view.illegal}`;
    // A button was legal when it was drawn, so an earlier move has overtaken the click.
    notice = unrecorded === "move" ? "Your click came too late: the move before had already taken that. Choose again." : ofLink;
    wanted = firstMoves(wanted, view.played.length);
  }
  if (unrecorded === "move") pause = new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  const fresh = { game: wanted, view, hints: undefined };
  const recorded = record(wanted, view.position, unrecorded);
  unrecorded = "same";
  shown = fresh;
  draw(fresh, PLAYING);
  await recorded;
  signal.throwIfAborted();
  return fresh;
}

/**
 * Plays the engine's moves and the waiting actions.
 * @type {(signal: AbortSignal) => Promise<Shown>}
 */
async function advance(signal) {
  for (;;) {
    const current = await showWanted(signal);
    complain(notice);
    if (current.view.is_over) waiting = [];
    if (!current.view.is_over && isEnginesTurn(wanted)) {
      wanted = await withEnginesMove(wanted, signal);
    } else if (waiting.length > 0) {
      const next = await waiting[0](wanted, signal);
      signal.throwIfAborted();
      waiting.shift();
      wanted = next;
      unrecorded = "move";
    } else {
      state = "settled";
      return current;
    }
  }
}

/** @type {(current: Shown, signal: AbortSignal) => Promise<void>} */
async function addHints(current, signal) {
  if (current.view.is_over || hintsOf(current.game) === "nothing" || current.hints !== undefined) return;
  current.hints = await askAbout("hints", current.game, signal);
  draw(current, PLAYING);
}

/** @type {(game: Game, signal: AbortSignal) => Promise<void>} */
async function warnOfLimits(game, signal) {
  // After the engine's own opening, only what that leaves must be in reach.
  const opened = firstMoves(game, game.players === "engine,you" ? 1 : 0);
  const hasEngine = game.players !== "two";
  const subject = game.moves.length > 1 ? "" : JSON.stringify([hasEngine, game.start, opened.moves]);
  if (subject === warnedOf) return;
  warn("");
  if (subject) warn(limits(/** @type {Reach} */ (await askAbout("playable", opened, signal)), hasEngine));
  warnedOf = subject;
}

/** @param {Trouble} trouble */
function report(trouble) {
  const wasAdvancing = state === "advancing";
  const hasFailed = trouble.isWorthRetrying || (shown !== null && isEnginesTurn(wanted));
  if (wasAdvancing) state = hasFailed ? "failed" : "settled";
  if (!trouble.isWorthRetrying) waiting = [];
  notice = trouble.message;
  complain(notice, hasFailed);
  if (wasAdvancing) explain(shown);
}

/** Starts anew from what is wanted, and reports what goes wrong. */
export async function run() {
  work.abort();
  work = new AbortController();
  const { signal } = work;
  state = "advancing";
  notice = "";
  setBusy(true);
  complain("");
  explain(null);
  const slow = setTimeout(() => signal.aborted || complain("The engine is taking a while.", true), SLOW_MS);
  try {
    const current = await advance(signal);
    explain(current);
    await Promise.all([addHints(current, signal), warnOfLimits(current.game, signal), pause]);
    if (!signal.aborted) complain(notice);
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Trouble)) throw error;
    report(error);
  } finally {
    clearTimeout(slow);
    if (!signal.aborted) setBusy(false);
  }
}

/** @param {Action} action Something that only the player to move may do. */
function onMyTurn(action) {
  if (state === "failed") return complain(`${notice} Retry, cancel or undo before you move.`, true);
  closeWhy();
  waiting.push(action);
  if (state !== "advancing") run();
}

/** @type {(text: string) => Action} */
const typing = (text) => async (game, signal) => {
  /** @type {Choice} */
  const move = await askAbout("move", game, signal, { text });
  return afterMove(game, move.text);
};

/** @type {Playing} */
const PLAYING = { play: (move) => onMyTurn((game) => afterMove(game, move)), playTyped: (text) => onMyTurn(typing(text)) };

export const handToEngine = () => onMyTurn(wanted.players === "two" ? withEnginesMove : withSidesSwapped);

/** @type {(game: Game, change: Change) => void} */
export function switchTo(game, change) {
  closeWhy();
  wanted = game;
  unrecorded = change;
  waiting = [];
  run();
}

/** @param {Partial<Game>} settings */
export function adjust(settings) {
  wanted = { ...wanted, ...settings };
  run();
}

/**
 * Before the first move, that is only how the game begins.
 * @param {Players} players
 */
export const seat = (players) => adjust(wanted.moves.length === 0 ? { players, changes: [] } : withPlayers(wanted, players));

export function undo() {
  const earlier = undone(wanted);
  if (waiting.length > 0) {
    waiting.pop();
    run();
  } else if (earlier) {
    switchTo(earlier, "undo");
  }
}

/** Gives up what is awaited, and returns to the visitor's last turn. */
export function cancel() {
  work.abort();
  waiting = [];
  unrecorded = "same";
  wanted = shown?.game ?? wanted;
  const isEngineAwaited = isEnginesTurn(wanted) && !shown?.view.is_over;
  const earlier = undone(wanted);
  if (isEngineAwaited && earlier) return switchTo(earlier, "undo");
  state = isEngineAwaited || !shown ? "failed" : "settled";
  notice = state === "failed" ? "The request was cancelled." : "";
  setBusy(false);
  complain(notice, state === "failed");
  explain(shown);
}
