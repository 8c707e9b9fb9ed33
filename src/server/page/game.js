// The one state that everything is drawn from, and its form in the address.

import { playerOf, playersNamed, seatsAt } from "./seats.js";

/** @import { Change, Players } from "./seats.js" */

/**
 * @typedef {"nothing" | "winning" | "grundy"} Show
 * @typedef {object} Game
 * @property {string} start
 * @property {string[]} moves
 * @property {number[]} guesses The numbers of the moves that the engine made without knowing who wins.
 * @property {Players} players The seats now.
 * @property {Change[]} changes In their order.
 * @property {Show} show
 * @property {boolean} isPicked It came from the grid of openings, and so shows its winning bites.
 */

/** @type {Show[]} */
const SHOWS = ["nothing", "winning", "grundy"];

/** @type {(text: string | null) => Show} */
export const showNamed = (text) => SHOWS.find((show) => show === text) ?? SHOWS[0];

/** @type {(game: Game) => Show} */
export const hintsOf = ({ show, isPicked }) => (isPicked && show === "nothing" ? "winning" : show);

/** @type {(search: string) => Game} */
export function fromAddress(search) {
  const parameters = new URLSearchParams(search);
  const list = (/** @type {string} */ name) => (parameters.get(name) ?? "").split(" ").filter(Boolean);
  const moves = list("moves");
  const changes = list("until").map((change) => ({ at: Number(change.split(":")[0]), before: playersNamed(change.split(":")[1]) }));
  const isInOrder = changes.every(({ at }, index) => Number.isInteger(at) && at > (changes[index - 1]?.at ?? -1) && at <= moves.length);
  return {
    start: parameters.get("start") ?? parameters.get("position") ?? "4x7",
    moves,
    guesses: list("guesses").map(Number),
    players: playersNamed(parameters.get("players")),
    changes: isInOrder ? changes : [],
    show: showNamed(parameters.get("show")),
    isPicked: parameters.has("picked"),
  };
}

/**
 * `position` is where the moves have led, for those who read the address.
 * @type {(game: Game, position: string) => Record<string, string>}
 */
export function toAddress({ start, moves, guesses, players, changes, show, isPicked }, position) {
  return {
    position,
    ...(moves.length > 0 && { start, moves: moves.join(" ") }),
    ...(guesses.length > 0 && { guesses: guesses.join(" ") }),
    ...(changes.length > 0 && { until: changes.map(({ at, before }) => `${at}:${before}`).join(" ") }),
    ...(players !== playersNamed(null) && { players }),
    ...(show !== SHOWS[0] && { show }),
    ...(isPicked && { picked: "1" }),
  };
}

/** @type {(game: Game, move: string, isGuess?: boolean) => Game} */
export const afterMove = (game, move, isGuess = false) => ({
  ...game,
  moves: [...game.moves, move],
  guesses: isGuess ? [...game.guesses, game.moves.length] : game.guesses,
});

/**
 * The game just before the move with this number, with the seats that it was made from.
 * @type {(game: Game, count: number) => Game}
 */
export const firstMoves = (game, count) => ({
  ...game,
  moves: game.moves.slice(0, count),
  guesses: game.guesses.filter((number) => number < count),
  players: seatsAt(game, count),
  changes: game.changes.filter(({ at }) => at <= count),
});

/**
 * The game before the last thing that a person did, which is a move or a change of sides.
 * @type {(game: Game) => Game | null}
 */
export function undone(game) {
  const lastMove = game.moves.findLastIndex((_, number) => playerOf(game, number) !== "The engine");
  const change = game.changes.at(-1);
  if (change && change.at > lastMove) return { ...firstMoves(game, change.at), players: change.before, changes: game.changes.slice(0, -1) };
  return lastMove < 0 ? null : firstMoves(game, lastMove);
}
