// Everything that the page says about a game.

import { hintsOf } from "./game.js";
import { isEnginesTurn, playerOf, resultOf, sidesOf } from "./seats.js";

/** @import { Game } from "./game.js" */
/** @import { Bites, Choice, Hints, Opening, Reach, View } from "./server.js" */

const MOST_NAMED_MOVES = 50;
const VERBS = {
  bite: { plain: "bite", present: "bites", past: "played", gerund: "biting" },
  name: { plain: "name", present: "names", past: "named", gerund: "naming" },
  take: { plain: "take", present: "takes", past: "took", gerund: "taking" },
  pass: { plain: "pass", present: "passes", past: "passed", gerund: "passing" },
};

/** @type {(player: string) => string} */
export const inSentence = (player) => (player.startsWith("Player") ? player : player.toLowerCase());

/** @type {(player: string, verb: string) => string} */
export const agreeing = (player, verb) => (player === "You" ? verb : `${verb}s`);

/**
 * A move in its game's own words, such as "naming 12".
 * @type {(view: View, choice: Choice, form: keyof typeof VERBS.bite) => string}
 */
export function act({ game }, { text, label }, form) {
  if (text === "pass") return VERBS.pass[form];
  const verb = { bar: VERBS.bite, box: VERBS.bite, divisors: VERBS.name, subsets: VERBS.name, nim: VERBS.take, tokens: VERBS.take }[game];
  return `${verb[form]} ${game === "tokens" ? text : label}`;
}

/** @type {(view: View) => string} */
export function fatalMove({ game }) {
  return {
    bar: "take the poison",
    box: "take the poison",
    divisors: "name 1",
    subsets: "name the empty set",
    nim: "take the last stone",
    tokens: "take the last token",
  }[game];
}

/** @type {(view: View) => string} */
export const moveNoun = ({ game }) => (game === "bar" || game === "box" ? "bite" : "move");

/** @type {(reach: Reach, hasEngine: boolean) => string} */
export function limits({ is_playable, openings }, hasEngine) {
  const ofOpenings = {
    all: [],
    some: ["The openings of this board are only partly known: some bite wins, and others may too."],
    none: ["No winning opening of this board is known yet."],
  }[openings ?? "all"];
  const ofEngine = "This game is too large for the engine to play through. Where it cannot decide, it guesses, and says so.";
  return [...ofOpenings, ...(hasEngine && !is_playable ? [ofEngine] : [])].join(" ");
}

/** @type {(bites: Bites) => string} */
export const tally = ({ refuted, open_count }) => `${refuted.length} of its bites are refuted, and ${open_count} are open.`;

/** @type {(game: Game, view: View) => string} */
export function status(game, view) {
  const last = view.played.at(-1);
  const doubt = game.guesses.includes(game.moves.length - 1) ? ", as a guess" : "";
  const played = last ? `${playerOf(game, game.moves.length - 1)} ${act(view, last, "past")}${doubt}. ` : "";
  if (view.is_over) {
    const { winner, loser } = resultOf(game);
    return `${played}${loser} must ${fatalMove(view)}. ${winner === "You" ? "You win!" : `${winner} wins.`}`;
  }
  if (isEnginesTurn(game)) return `${played}It is the engine's turn.`;
  const { mover } = sidesOf(game);
  return played + (mover === "You" ? "Your move." : `${mover} to move.`);
}

/**
 * Each side's passes, the first player's first.
 * @type {(game: Game, passes: string[], isOver: boolean) => string}
 */
export function passesLeft(game, passes, isOver) {
  const { mover, waiter } = sidesOf(game, isOver);
  const each = [`${mover}: ${passes[0]}`, `${waiter}: ${passes[1]}`];
  if (game.moves.length % 2 === 1) each.reverse();
  return `Passes left. ${each.join(". ")}.`;
}

/** @type {(game: Game, view: View, hints: Hints | null) => string} */
export function hint(game, view, hints) {
  if (!hints) return "The engine does not know who wins this position.";
  if (hints.bites) return `The first player wins, but no winning bite is known. ${tally(hints.bites)}${view.heights ? " A refuted one has a cross." : ""}`;
  const named = hints.winning.slice(0, MOST_NAMED_MOVES).map(({ label }) => label);
  const more = hints.winning_count > named.length ? ` and ${hints.winning_count - named.length} more` : "";
  const noun = moveNoun(view);
  const others = hints.is_complete ? "" : " Only some of its moves are decided, so others may win too.";
  const mover = inSentence(sidesOf(game).mover);
  const verdict =
    named.length === 0
      ? `This is a loss for ${mover}, against best play.`
      : `This is a win for ${mover}. Winning ${noun}${named.length > 1 ? "s" : ""}: ${named.join(", ")}${more}.${others}`;
  if (hintsOf(game) !== "grundy") return verdict;
  if (hints.grundy === null) {
    const hasPasses = view.passes?.some((count) => count !== "0");
    return `${verdict} ${hasPasses ? "A game with passes has no Grundy values." : "Its Grundy values are not known."}`;
  }
  const moves = hints.values ? "Each move shows the value that it leaves." : "The values of its moves are not known.";
  const meaning = "A Grundy value is the least number that is not the value of any position one move away, so 0 means a loss.";
  return `${verdict} Its Grundy value is ${hints.grundy}. ${moves} ${meaning}`;
}

/** @type {(opening: Opening) => string} */
export function openingTitle({ board, winning_moves, complete }) {
  return `${board.join("x")}: ${winning_moves.join(" or ") || "no winning bite"}${complete === false ? ", and perhaps others" : ""}`;
}
