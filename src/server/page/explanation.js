// What "Why?" says, of this game and these players.

import { element } from "./elements.js";
import { playerOf, resultOf, sidesOf, winningHands } from "./seats.js";
import { act, agreeing, fatalMove, inSentence } from "./words.js";

/** @import { Game } from "./game.js" */
/** @import { Choice, Ending, Strategy, TokenRow, View } from "./server.js" */

/** @typedef {(line: (Choice | null)[], scrolls: boolean) => void} Preview Takes the winning move if any, a reply and its answer. */

const paragraph = (/** @type {string} */ text) => element("p", "", text);

/** @type {(game: Game, view: View, reasons: Ending) => HTMLElement[]} */
export function ending(game, view, { turn, lost_from, is_whole }) {
  const { winner, loser } = resultOf(game);
  const result = paragraph(`${loser} had to ${fatalMove(view)}, since no other move was left. So ${inSentence(winner)} won.`);
  if (game.moves.length === 0) return [result];
  if (turn) {
    const played = `${inSentence(playerOf(game, turn.number))} ${act(view, view.played[turn.number], "past")}`;
    const better = turn.better ? `but ${act(view, turn.better, "gerund")} would have won` : "in a position that could have been won";
    const rest = handovers(game, turn.number + 1) ?? `From then on, ${inSentence(winner)} never let go.`;
    return [result, paragraph(`The game turned at move ${turn.number + 1}: ${played}, ${better}. ${rest}`)];
  }
  if (is_whole) {
    const story = handovers(game, 0);
    const never = story ? `No move turned the game. ${story}` : `The game never turned: ${inSentence(winner)} had a win from the start, and never let go.`;
    return [result, paragraph(never)];
  }
  const known = handovers(game, lost_from - 1) ?? `${winner} had a win from move ${lost_from} on.`;
  return [result, paragraph(`${known} The positions before move ${lost_from} are too large for the engine to say where the game turned.`)];
}

/**
 * How the winning side has changed hands since `from` moves had been made, if it has.
 * @type {(game: Game, from: number) => string | undefined}
 */
function handovers(game, from) {
  const [first, ...later] = winningHands(game, from);
  if (later.length === 0) return undefined;
  const steps = later.map(({ player, since }) => `to ${inSentence(player)} when the sides changed before move ${since + 1}`);
  const winner = later[later.length - 1].player;
  return `${first.player} had the win, and handed it over ${steps.join("; it passed ")}. ${winner} kept it to the end.`;
}

/** @type {(game: Game, view: View, reasons: Strategy, preview: Preview) => HTMLElement[]} */
export function strategy(game, view, reasons, preview) {
  const { mover, waiter } = sidesOf(game);
  const { move, stealing, principle, table } = reasons;
  const verdict = move
    ? `${mover} ${agreeing(mover, "win")}, by ${act(view, move, "gerund")}.`
    : `${waiter} ${agreeing(waiter, "win")} with best play, whatever ${inSentence(mover)} may try.`;
  const parts = [paragraph(verdict), ...principle.map(paragraph), ...exchanges(game, view, reasons, preview)];
  if (stealing && move) parts.push(paragraph(galesArgument(game, view, stealing, move)));
  if (table.length > 0) parts.push(...outcomeTable(game, view, table));
  return parts;
}

/** @type {(game: Game, view: View, stealing: NonNullable<Strategy["stealing"]>, move: Choice) => string} */
function galesArgument(game, view, { corner, corner_wins }, move) {
  const mover = sidesOf(game).mover;
  const [own, other] = [mover, sidesOf(game).waiter].map(inSentence);
  /** @type {Partial<Record<View["game"], string[]>>} */
  const terms = { divisors: ["name", "the greatest divisor"], subsets: ["name", "the greatest set"] };
  const [verb, top] = terms[view.game] ?? ["bite", "the far corner"];
  const opening = `Gale's strategy-stealing argument: suppose that ${own} ${agreeing(mover, verb)} ${top}, ${corner.label}.`;
  if (corner_wins) {
    return `${opening} Here that wins. If ${other} had a winning reply, ${own} could have played that reply instead. So either way, ${own} ${agreeing(mover, "win")}.`;
  }
  const theft = `${own} ${agreeing(mover, "steal")} that move and ${agreeing(mover, "win")}`;
  return `${opening} Then ${other} would win with the reply ${move.label}. But ${move.label} removes ${corner.label} as well, so played at once it leaves the same position: ${theft}.`;
}

/** @type {(game: Game, view: View, reasons: Strategy, preview: Preview) => HTMLElement[]} */
function exchanges(game, view, { move, replies, is_complete }, preview) {
  const { mover, waiter } = sidesOf(game);
  const loser = inSentence(move ? waiter : mover);
  if (!replies) return [paragraph("The positions that follow are too large for the engine to list the replies.")];
  if (replies.length === 0) return [paragraph(`Then ${loser} must ${fatalMove(view)}.`)];
  const list = element("ul", "");
  for (const [reply, answer] of replies) {
    const button = element("button", "", `${reply.label} → ${answer.label}`);
    button.ariaPressed = "false";
    /** @param {boolean} scrolls */
    const choose = (scrolls) => {
      for (const other of list.querySelectorAll("button")) other.ariaPressed = String(other === button);
      preview([move, reply, answer], scrolls);
    };
    button.addEventListener("focus", () => button.matches(":focus-visible") && choose(false));
    button.addEventListener("click", () => choose(true));
    list.appendChild(element("li", "")).append(button);
  }
  const lead = move ? `Then every reply by ${loser} has an answer` : `Every move by ${loser} has an answer`;
  const count = is_complete ? `${replies.length} in all` : `these are the first ${replies.length}`;
  return [paragraph(`${lead} (${count}). Choose one to see it on the board:`), list];
}

/** @type {(game: Game, view: View, line: (Choice | null)[]) => string} */
export function describeLine(game, view, line) {
  const { mover, waiter } = sidesOf(game);
  const moves = line.filter((choice) => choice !== null);
  const steps = moves.map((choice, index) => {
    const player = index % 2 === 0 ? mover : waiter;
    return `${inSentence(player)} ${act(view, choice, player === "You" ? "plain" : "present")}`;
  });
  return `First ${steps.join(", then ")}.`;
}

/** @type {(game: Game, view: View, table: TokenRow[]) => HTMLElement[]} */
function outcomeTable(game, view, table) {
  const hasPasses = table.length > 1;
  const tokens = view.piles[0].size;
  const passes = (view.passes ?? ["0", "0"]).join("/");
  const counts = table[0].outcomes.map((_, index) => String(index + 1));
  const root = element("table", "");
  root.appendChild(element("tr", "")).append(...["tokens", ...counts].map((text) => element("th", "", text)));
  for (const row of table) {
    const line = root.appendChild(element("tr", ""));
    line.append(element("th", "", hasPasses ? row.passes.join("/") : "outcome"));
    for (const [index, outcome] of row.outcomes.entries()) {
      const cell = line.appendChild(element("td", outcome === "loss" ? "bitten" : "", outcome));
      if (counts[index] !== tokens || row.passes.join("/") !== passes) continue;
      cell.classList.add("current");
      cell.ariaCurrent = "true";
    }
  }
  const scroller = element("div", "scroller");
  scroller.append(root);
  const by = hasPasses ? "by tokens left and by passes (that player's/the other's)" : "by tokens left";
  const extent = `${counts.length} tokens${hasPasses ? ` and ${table[table.length - 1].passes[0]} passes each` : ""}`;
  const place = root.querySelector(".current")
    ? `The framed entry is this position, with ${inSentence(sidesOf(game).mover)} to move.`
    : `The table stops at ${extent}, so this position lies beyond it.`;
  return [paragraph(`The outcome for whoever is to move, ${by}. ${place}`), scroller];
}
