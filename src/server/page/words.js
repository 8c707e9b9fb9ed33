// Everything that the page says about a game.

import { hintsOf, isEnginesTurn, playerOf, resultOf, sidesOf } from "./game.js";

/** @import { Game } from "./game.js" */
/** @import { Choice, Hints, Opening, View } from "./server.js" */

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
export function rule({ game, take, passes, heights }) {
  const isBaskinRobbins = take === "3" && !passes;
  return {
    bar: "Take turns to bite a cell, and everything above and to the right goes with it. Whoever must eat the poison ☠ loses.",
    box: `Take turns to bite a cell. Everything ${
      heights ? "above and to the right goes with it, in its layer and in all higher layers" : "at least as far out on every axis goes with it"
    }. Whoever must eat the poison ☠ loses.`,
    divisors: "Take turns to name a divisor, and all its multiples go with it. Whoever must name 1 loses.",
    subsets: "Take turns to name a set, and all the sets that contain it go with it. Whoever must name the empty set loses.",
    nim: "Take turns to remove any number of stones from one heap. Whoever takes the last stone loses.",
    tokens: `Take turns to remove 1 to ${take} tokens${passes ? ", or spend one of your own passes" : ""}. Whoever takes the last token loses.${
      isBaskinRobbins ? " With 31 tokens, this is the counting game Baskin-Robbins 31." : ""
    }`,
  }[game];
}

/** @type {(game: Game, view: View) => string} */
export function status(game, view) {
  const last = view.played.at(-1);
  const played = last ? `${playerOf(game, game.moves.length - 1)} ${act(view, last, "past")}. ` : "";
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
 * @type {(game: Game, passes: string[]) => string}
 */
export function passesLeft(game, passes) {
  const { mover, waiter } = sidesOf(game);
  const each = [`${mover}: ${passes[0]}`, `${waiter}: ${passes[1]}`];
  if (game.moves.length % 2 === 1) each.reverse();
  return `Passes left. ${each.join(". ")}.`;
}

/** @type {(game: Game, view: View, hints: Hints | null) => string} */
export function hint(game, view, hints) {
  if (!hints) return "The engine does not know who wins this position.";
  const named = hints.winning.slice(0, MOST_NAMED_MOVES).map(({ label }) => label);
  const more = hints.winning_count > named.length ? ` and ${hints.winning_count - named.length} more` : "";
  const noun = ["bar", "box"].includes(view.game) ? "bite" : "move";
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
