// Who sits where, and who sat where. A change of sides is an event in the game, and all else follows from those.

/** @import { Game } from "./game.js" */

/**
 * @typedef {"you,engine" | "engine,you" | "two"} Players Who has the side that moves first, and who the other.
 * @typedef {{at: number, before: Players}} Change The seats were `before` until `at` moves had been made.
 */

/** @type {Record<Players, string[]>} */
const NAMES = { "you,engine": ["You", "The engine"], "engine,you": ["The engine", "You"], two: ["Player 1", "Player 2"] };

/** @type {(text: string | null) => Players} */
export const playersNamed = (text) => (text === "engine,you" || text === "two" ? text : "you,engine");

/**
 * The seats when the move with this number was made, or is to be. Moves count from 0.
 * @type {(game: Game, number: number) => Players}
 */
export const seatsAt = ({ changes, players }, number) => changes.find(({ at }) => at > number)?.before ?? players;

/**
 * Who holds the side whose turn the move with this number is.
 * @type {(players: Players, number: number) => string}
 */
const holder = (players, number) => NAMES[players][Math.abs(number % 2)];

/**
 * Who made, or is to make, the move with this number.
 * @type {(game: Game, number: number) => string}
 */
export const playerOf = (game, number) => holder(seatsAt(game, number), number);

/**
 * A finished game keeps the seats of its last move.
 * @type {(game: Game, isOver?: boolean) => {mover: string, waiter: string}}
 */
export function sidesOf(game, isOver = false) {
  const count = game.moves.length;
  const players = seatsAt(game, isOver ? count - 1 : count);
  return { mover: holder(players, count), waiter: holder(players, count + 1) };
}

/** @type {(game: Game) => {winner: string, loser: string}} */
export function resultOf(game) {
  const { mover, waiter } = sidesOf(game, true);
  return { winner: waiter, loser: mover };
}

/**
 * Those who have held the winning side of a finished game in turn, since `from` moves had been made.
 * @type {(game: Game, from: number) => {player: string, since: number}[]}
 */
export function winningHands(game, from) {
  const last = game.moves.length - 1;
  const later = game.changes.filter(({ at }) => at >= from && at <= last);
  const first = { player: holder(later[0]?.before ?? seatsAt(game, last), last), since: from };
  return [first, ...later.map(({ at }) => ({ player: holder(seatsAt(game, at), last), since: at }))];
}

/** @type {(game: Game) => boolean} */
export const isEnginesTurn = (game) => playerOf(game, game.moves.length) === "The engine";

/**
 * Several changes with no move between them are one.
 * @type {(game: Game, players: Players) => Game}
 */
export function withPlayers(game, players) {
  const at = game.moves.length;
  const before = seatsAt(game, at - 1);
  const earlier = game.changes.filter((change) => change.at < at);
  return { ...game, players, changes: players === before ? earlier : [...earlier, { at, before }] };
}

/** @type {(game: Game) => Game} */
export const withSidesSwapped = (game) => withPlayers(game, game.players === "you,engine" ? "engine,you" : "you,engine");
