// Everything that the page says about a game.

import { element } from "./elements.js";
import { isEnginesTurn, playerOf } from "./game.js";

/** @import { Game } from "./game.js" */
/** @import { Hints, Reasons, View } from "./server.js" */

const MOST_NAMED_MOVES = 50;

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
  const [mover, other] = [playerOf(game, game.moves.length), playerOf(game, game.moves.length - 1)];
  const last = view.played.at(-1);
  const played = last ? `${other} played ${last.label}. ` : "";
  if (view.is_over) {
    const fatal = { bar: "the poison", box: "the poison", divisors: "1", subsets: "the empty set", nim: "the last stone", tokens: "the last token" };
    return `${played}${mover} must take ${fatal[view.game]}. ${other === "You" ? "You win!" : `${other} wins.`}`;
  }
  if (isEnginesTurn(game)) return `${played}It is the engine's turn.`;
  return played + (mover === "You" ? "Your move." : `${mover} to move.`);
}

/**
 * Each side's passes, the first player's first.
 * @type {(game: Game, passes: string[]) => string}
 */
export function passesLeft(game, passes) {
  const each = [0, 1].map((side) => `${playerOf(game, side)}: ${passes[(side + game.moves.length) % 2]}`);
  return `Passes left. ${each.join(". ")}.`;
}

/** @type {(game: Game, view: View, hints: Hints | null) => string} */
export function hint(game, view, hints) {
  if (!hints) return "The engine does not know who wins this position.";
  const named = hints.winning.slice(0, MOST_NAMED_MOVES).map(({ label }) => label);
  const more = hints.winning_count > named.length ? ` and ${hints.winning_count - named.length} more` : "";
  const noun = ["bar", "box"].includes(view.game) ? "bite" : "move";
  const others = hints.is_complete ? "" : " Only some of its moves are decided, so others may win too.";
  const verdict =
    named.length === 0
      ? "This is a loss for the player to move, against best play."
      : `This is a win for the player to move. Winning ${noun}${named.length > 1 ? "s" : ""}: ${named.join(", ")}${more}.${others}`;
  if (game.show !== "grundy") return verdict;
  if (hints.grundy === null) {
    const hasPasses = view.passes?.some((count) => count !== "0");
    return `${verdict} ${hasPasses ? "A game with passes has no Grundy values." : "Its Grundy values are not known."}`;
  }
  const moves = hints.values ? "Each move shows the value that it leaves." : "The values of its moves are not known.";
  const meaning = "A Grundy value is the least number that is not the value of any position one move away, so 0 means a loss.";
  return `${verdict} Its Grundy value is ${hints.grundy}. ${moves} ${meaning}`;
}

/** @type {(reasons: Reasons) => HTMLElement[]} */
export function explanation({ move, replies, is_complete, stealing, table }) {
  const parts = [element("p", "", move ? `The player to move wins, by playing ${move}.` : "The player to move loses against best play.")];
  if (stealing) {
    const { corner, refutation } = stealing;
    const ending = refutation
      ? `Here it loses to the reply ${refutation}. But ${refutation} removes the corner as well, so played first it leaves the same position: the first player steals that move and wins.`
      : "Here it wins. If it lost to some reply, the first player could have played that reply instead. So the first player always wins.";
    parts.push(element("p", "", `Gale's strategy-stealing argument: try the far corner, ${corner}. ${ending}`));
  }
  if (!replies) parts.push(element("p", "", "The positions that follow are too large for the engine to list the replies."));
  else if (replies.length === 0) parts.push(element("p", "", "Only the losing move is left after that."));
  else {
    const list = element("ul", "");
    list.append(...replies.map(([reply, answer]) => element("li", "", `${reply} → ${answer}`)));
    const lead = move ? "Then every reply has an answer" : "Every move has an answer";
    parts.push(element("p", "", `${lead}${is_complete ? "" : "; these are the first of them"}:`), list);
  }
  return table.length > 0 ? [...parts, ...outcomeTable(table)] : parts;
}

/** @type {(table: Reasons["table"]) => HTMLElement[]} */
function outcomeTable(table) {
  const [scroller, root] = [element("div", "scroller"), element("table", "")];
  const lines = [["tokens", ...table[0].outcomes.map((_, index) => String(index + 1))], ...table.map((row) => [row.passes.join("/"), ...row.outcomes])];
  for (const [line, texts] of lines.entries()) {
    const row = root.appendChild(element("tr", ""));
    row.append(...texts.map((text, column) => element(line > 0 && column > 0 ? "td" : "th", text === "loss" ? "bitten" : "", text)));
  }
  scroller.append(root);
  return [element("p", "", "The outcome for the player to move, by tokens left and by passes (mover's/opponent's):"), scroller];
}
