// The one state that everything is drawn from, and its form in the address.

/**
 * @typedef {"you,engine" | "engine,you" | "two"} Players Who makes the first move, and who the second.
 * @typedef {"nothing" | "winning" | "grundy"} Show
 * @typedef {{start: string, moves: string[], players: Players, show: Show}} Game
 */

/** @type {Players[]} */
const PLAYERS = ["you,engine", "engine,you", "two"];
/** @type {Show[]} */
const SHOWS = ["nothing", "winning", "grundy"];

/** @type {(text: string | null) => Players} */
export const playersNamed = (text) => PLAYERS.find((players) => players === text) ?? PLAYERS[0];

/** @type {(text: string | null) => Show} */
export const showNamed = (text) => SHOWS.find((show) => show === text) ?? SHOWS[0];

/** @type {(search: string) => Game} */
export function fromAddress(search) {
  const parameters = new URLSearchParams(search);
  return {
    start: parameters.get("start") ?? parameters.get("position") ?? "4x7",
    moves: (parameters.get("moves") ?? "").split(" ").filter(Boolean),
    players: playersNamed(parameters.get("players")),
    show: showNamed(parameters.get("show")),
  };
}

/**
 * `position` is where the moves have led, for those who read the address.
 * @type {(game: Game, position: string) => string}
 */
export function toAddress({ start, moves, players, show }, position) {
  return `?${new URLSearchParams({
    position,
    ...(moves.length > 0 && { start, moves: moves.join(" ") }),
    ...(players !== PLAYERS[0] && { players }),
    ...(show !== SHOWS[0] && { show }),
  })}`;
}

/**
 * Who makes the move with this number, counted from 0.
 * @type {(game: Game, number: number) => string}
 */
export function playerOf({ players }, number) {
  const names = { "you,engine": ["You", "The engine"], "engine,you": ["The engine", "You"], two: ["Player 1", "Player 2"] };
  return names[players][Math.abs(number % 2)];
}

/** @type {(game: Game) => boolean} */
export const isEnginesTurn = (game) => playerOf(game, game.moves.length) === "The engine";

/** @type {(game: Game, move: string) => Game} */
export const afterMove = (game, move) => ({ ...game, moves: [...game.moves, move] });

/**
 * The game before a person's last move, if there was one.
 * @type {(game: Game) => Game | null}
 */
export function undone(game) {
  const last = game.moves.findLastIndex((_, number) => playerOf(game, number) !== "The engine");
  return last < 0 ? null : { ...game, moves: game.moves.slice(0, last) };
}

/** @type {(game: Game) => Game} */
export const withSidesSwapped = (game) => ({ ...game, players: game.players === "you,engine" ? "engine,you" : "you,engine" });
