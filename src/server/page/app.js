// Runs a game against the engine. The server knows the rules; this keeps the history and asks.

import { drawOpenings, drawTurn } from "./board.js";

/** @import { Answer, Choice, Turn } from "./board.js" */

const OPENINGS_BOARD = "14x14";

const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * Every position so far, with who moved into it.
 * @type {{turn: Turn, mover: "you" | "engine" | null}[]}
 */
let game = [];
/** Actions run one after another, so that a slow answer never lands on a later position. */
let pending = Promise.resolve();

/** @type {<T>(route: string, parameters: Record<string, string>) => Promise<T>} */
const ask = async (route, parameters) => {
  const response = await fetch(`${route}?${new URLSearchParams(parameters)}`);
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
};

/** @param {unknown} error */
function complain(error) {
  byId("problem").textContent = error instanceof Error ? error.message : String(error);
}

/** @param {() => Promise<void> | void} action */
function act(action) {
  pending = pending.then(async () => {
    byId("problem").textContent = "";
    byId("board").ariaBusy = "true";
    await Promise.resolve().then(action).catch(complain);
    await draw();
    byId("board").ariaBusy = "false";
  });
}

/** @param {Answer | null} hints */
function describe(hints) {
  const { turn, mover } = game[game.length - 1];
  const opening = mover === "engine" ? `The engine played ${turn.played}. ` : "";
  if (turn.choices?.length === 0) {
    const last = turn.piles.length > 0 ? "the last one" : "the poison";
    return mover === "you" ? `The engine must take ${last}. You win!` : `${opening}You must take ${last}. The engine wins.`;
  }
  const value = typeof hints?.grundy === "number" ? ` Its Grundy value is ${hints.grundy}.` : "";
  const verdict = hints ? ` This is a ${hints.outcome} for the player to move.${value}` : "";
  return `${opening}${mover === "you" ? "The engine cannot answer; play for it, or undo." : "Your move."}${verdict}`;
}

async function draw() {
  const turn = game.at(-1)?.turn;
  if (!turn) return;
  const [board, show] = [byId("board"), byId("show").value];
  const parameters = { position: turn.position, grundy: String(show === "grundy") };
  /** @type {Answer | null} */
  const hints = show === "nothing" ? null : await ask("v1/query", parameters).catch((error) => (complain(error), null));
  const hadFocus = board.contains(document.activeElement) && document.activeElement?.matches(":focus-visible");
  board.replaceChildren(...drawTurn(turn, hints, (choice) => act(() => play(turn, choice))));
  byId("status").textContent = describe(hints);
  byId("undo").disabled = game.length < 2;
  byId("engine").disabled = turn.choices?.length === 0;
  if (hadFocus) (board.querySelector("button") ?? byId("undo")).focus();
  const link = `?${new URLSearchParams({ position: turn.position })}`;
  byId("share").setAttribute("href", link);
  history.replaceState(null, "", link);
}

/** @param {string} position */
async function start(position) {
  byId("position").value = position;
  game = [{ turn: await ask("page/turn", { position }), mover: null }];
}

/** @type {(from: Turn, choice: Choice) => Promise<void>} */
async function play(from, choice) {
  // A second click that came while the engine was thinking was meant for a board that is gone.
  if (from !== game.at(-1)?.turn) return;
  game.push({ turn: await ask("page/turn", { position: from.position, move: choice.text }), mover: "you" });
  await engineMoves();
}

async function engineMoves() {
  const turn = game.at(-1)?.turn;
  if (!turn || turn.choices?.length === 0) return;
  byId("status").textContent = "The engine is thinking…";
  game.push({ turn: await ask("page/turn", { position: turn.position, engine: "true" }), mover: "engine" });
}

function undo() {
  if (game.length > 1) game.pop();
  if (game.at(-1)?.mover === "you") game.pop();
}

byId("choose").addEventListener("submit", (event) => {
  event.preventDefault();
  const position = byId("position").value;
  act(() => start(position));
});
for (const example of byId("examples").querySelectorAll("button")) {
  example.addEventListener("click", () => act(() => start(example.value)));
}
byId("show").addEventListener("change", () => act(() => {}));
byId("engine").addEventListener("click", () => act(engineMoves));
byId("undo").addEventListener("click", () => act(undo));

act(() => start(new URLSearchParams(location.search).get("position") ?? "4x7"));
ask("v1/openings", { board: OPENINGS_BOARD }).then((openings) => {
  const choose = (/** @type {string} */ board) => {
    act(() => start(board));
    scrollTo({ top: 0 });
  };
  byId("openings").append(drawOpenings(openings, choose));
}, complain);
