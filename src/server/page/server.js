// What the server says, which alone knows the rules.

/**
 * @typedef {{text: string, label: string}} Choice
 * @typedef {"bar" | "box" | "divisors" | "subsets" | "nim" | "tokens"} Kind
 * @typedef {{size: string, most: string}} Pile
 * @typedef {{position: string, game: Kind, played: Choice[], illegal: string | null, is_over: boolean, rule: string,
 *   heights: number[][] | null, previous_heights: number[][] | null, start_heights: number[][] | null,
 *   piles: Pile[], passes: string[] | null, choices: Choice[] | null}} View
 * @typedef {{winning: Choice[], winning_count: number, is_complete: boolean, grundy: string | null,
 *   values: Record<string, number> | null, bites: Bites | null}} Hints
 * @typedef {{winning: string[], refuted: string[], open_count: number}} Bites
 * @typedef {{is_playable: boolean, openings: "all" | "some" | "none" | null}} Reach
 * @typedef {{passes: number[], outcomes: string[]}} TokenRow
 * @typedef {{kind: "strategy", move: Choice | null, replies: Choice[][] | null, is_complete: boolean,
 *   stealing: {corner: Choice, corner_wins: boolean} | null, principle: string[], table: TokenRow[]}} Strategy
 * @typedef {{kind: "ending", turn: {number: number, better: Choice | null} | null, lost_from: number, is_whole: boolean}} Ending
 * @typedef {{board: number[], winning_moves: number[][], complete?: boolean}} Opening
 * @typedef {{rows: number[], columns: number[], step: number, longest: number, openings: Opening[]}} OpeningsWindow
 */

/** @import { Game } from "./game.js" */

/** A request that failed, with a message for the page. */
export class Trouble extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if there was no reply.
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }

  get isWorthRetrying() {
    return this.status === 0 || this.status >= 500;
  }
}

/** @type {<T>(route: string, parameters: Record<string, string>, signal?: AbortSignal) => Promise<T>} */
export const ask = async (route, parameters, signal) => {
  let response, body;
  try {
    response = await fetch(`page/${route}?${new URLSearchParams(parameters)}`, { signal });
    body = await response.json();
  } catch {
    throw new Trouble("The engine cannot be reached.", 0);
  }
  if (!response.ok) throw new Trouble(body.error, response.status);
  signal?.throwIfAborted();
  return body;
};

/** @type {<T>(route: string, about: Game, signal?: AbortSignal, more?: Record<string, string>) => Promise<T>} */
export const askAbout = (route, { start, moves, show }, signal, more) =>
  ask(route, { position: start, moves: moves.join(" "), grundy: String(show === "grundy"), ...more }, signal);
