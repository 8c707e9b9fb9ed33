// The one state that everything is drawn from, and its form in the address.

/**
 * @typedef {"you,engine" | "engine,you" | "two"} Players Who makes the first move, and who the second.
 * @typedef {"nothing" | "winning" | "grundy"} Show
 * @typedef {object} Game
 * @property {string} start
 * @property {string[]} moves
 * @property {string} authors A letter for each move, since the players can change seats.
 * @property {Players} players
 * @property {Show} show
 * @property {boolean} isPicked It came from the grid of openings, and so shows its winning bites.
 */

/** @type {Players[]} */
const PLAYERS = ["you,engine", "engine,you", "two"];
/** @type {Show[]} */
const SHOWS = ["nothing", "winning", "grundy"];
const SEATS = { "you,engine": "ye", "engine,you": "ey", two: "12" };
/** @type {Record<string, string>} */
const NAMES = { y: "You", e: "The engine", 1: "Player 1", 2: "Player 2" };
/** @type {Record<string, string>} */
const OPPONENTS = { You: "The engine", "The engine": "You", "Player 1": "Player 2", "Player 2": "Player 1" };

/** @type {(text: string | null) => Players} */
export const playersNamed = (text) => PLAYERS.find((players) => players === text) ?? PLAYERS[0];

/** @type {(text: string | null) => Show} */
export const showNamed = (text) => SHOWS.find((show) => show === text) ?? SHOWS[0];

/** @type {(game: Game) => Show} */
export const hintsOf = ({ show, isPicked }) => (isPicked && show === "nothing" ? "winning" : show);

/** @type {(players: Players, number: number) => string} */
const seatOf = (players, number) => SEATS[players][Math.abs(number % 2)];

/** @type {(players: Players, moves: string[]) => string} */
const usualAuthors = (players, moves) => moves.map((_, number) => seatOf(players, number)).join("");

/** @type {(search: string) => Game} */
export function fromAddress(search) {
  const parameters = new URLSearchParams(search);
  const moves = (parameters.get("moves") ?? "").split(" ").filter(Boolean);
  const players = playersNamed(parameters.get("players"));
  const authors = parameters.get("by") ?? "";
  return {
    start: parameters.get("start") ?? parameters.get("position") ?? "4x7",
    moves,
    authors: authors.length === moves.length && /^[ye12]*$/.test(authors) ? authors : usualAuthors(players, moves),
    players,
    show: showNamed(parameters.get("show")),
    isPicked: parameters.has("picked"),
  };
}

/**
 * `position` is where the moves have led, for those who read the address.
 * @type {(game: Game, position: string) => Record<string, string>}
 */
export function toAddress({ start, moves, authors, players, show, isPicked }, position) {
  return {
    position,
    ...(moves.length > 0 && { start, moves: moves.join(" ") }),
    ...(authors !== usualAuthors(players, moves) && { by: authors }),
    ...(players !== PLAYERS[0] && { players }),
    ...(show !== SHOWS[0] && { show }),
    ...(isPicked && { picked: "1" }),
  };
}

/**
 * Who made, or is to make, the move with this number, counted from 0.
 * @type {(game: Game, number: number) => string}
 */
export const playerOf = ({ authors, players }, number) => NAMES[authors[number] ?? seatOf(players, number)];

/** @type {(game: Game) => {mover: string, waiter: string}} */
export function sidesOf(game) {
  const mover = playerOf(game, game.moves.length);
  return { mover, waiter: OPPONENTS[mover] };
}

/**
 * Of a finished game, whoever holds the seats by now.
 * @type {(game: Game) => {winner: string, loser: string}}
 */
export function resultOf(game) {
  const winner = playerOf(game, game.moves.length - 1);
  return { winner, loser: OPPONENTS[winner] };
}

/** @type {(game: Game) => boolean} */
export const isEnginesTurn = (game) => seatOf(game.players, game.moves.length) === "e";

/** @type {(game: Game, move: string) => Game} */
export const afterMove = (game, move) => ({
  ...game,
  moves: [...game.moves, move],
  authors: game.authors + seatOf(game.players, game.moves.length),
});

/** @type {(game: Game, count: number) => Game} */
export const firstMoves = (game, count) => ({ ...game, moves: game.moves.slice(0, count), authors: game.authors.slice(0, count) });

/**
 * The game at a person's last turn, if there was one.
 * @type {(game: Game) => Game | null}
 */
export function undone(game) {
  const last = game.moves.findLastIndex((_, number) => seatOf(game.players, number) !== "e");
  return last < 0 ? null : firstMoves(game, last);
}

/** @type {(game: Game) => Game} */
export const withSidesSwapped = (game) => ({ ...game, players: game.players === "you,engine" ? "engine,you" : "you,engine" });
