// The address and the browser's history. The address holds the game, and what is open around it.

import { byId } from "./elements.js";
import { toAddress } from "./game.js";

/** @import { Game } from "./game.js" */

/** @typedef {"start" | "move" | "undo" | "same"} Change What has happened to the game since the last entry. */

const SETTINGS = ["why", "rows", "columns"];
/** A browser that has dropped its oldest entries never arrives. */
const MOST_TRAVEL_MS = 1000;

const settings = new Map([...new URLSearchParams(location.search)].filter(([name]) => SETTINGS.includes(name)));
let gamePart = Object.fromEntries([...new URLSearchParams(location.search)].filter(([name]) => !SETTINGS.includes(name)));
/** @type {(() => void) | null} */
let onArrival = null;
let lastRecord = Promise.resolve();

/**
 * The number of moves in each entry of this game, up to the current one.
 * @type {() => number[]}
 */
const trail = () => history.state?.trail ?? [];

/** @type {(method: "pushState" | "replaceState", counts: number[]) => void} */
function write(method, counts) {
  const address = `?${new URLSearchParams({ ...gamePart, ...Object.fromEntries(settings) })}`;
  history[method]({ trail: counts }, "", address);
  byId("share").setAttribute("href", address);
}

/** @type {(name: string) => string | undefined} */
export const setting = (name) => settings.get(name);

/** @type {(name: string, value: string | null) => void} */
export function remember(name, value) {
  if ((settings.get(name) ?? null) === value) return;
  if (value === null) settings.delete(name);
  else settings.set(name, value);
  if (!onArrival) write("replaceState", trail());
}

/** @param {number} steps */
async function goBack(steps) {
  await new Promise((resolve) => {
    onArrival = () => resolve(null);
    setTimeout(resolve, MOST_TRAVEL_MS);
    history.go(-steps);
  });
  onArrival = null;
}

/** @type {(game: Game, position: string, change: Change) => Promise<void>} */
async function enter(game, position, change) {
  const count = game.moves.length;
  // Undo takes back the entries of its moves too, so Back leads to what came before them.
  const undoneEntries = change === "undo" ? trail().slice(0, -1).filter((moves) => moves >= count).length : 0;
  if (undoneEntries > 0) await goBack(undoneEntries);
  const next = toAddress(game, position);
  const isNew = JSON.stringify(next) !== JSON.stringify(gamePart);
  gamePart = next;
  if (isNew && change === "start") write("pushState", [count]);
  else if (isNew && change === "move") write("pushState", [...trail(), count]);
  else write("replaceState", [...trail().slice(0, -1), count]);
}

/** @type {(game: Game, position: string, change: Change) => Promise<void>} */
export function record(game, position, change) {
  const task = () => enter(game, position, change);
  lastRecord = lastRecord.then(task, task);
  return lastRecord;
}

/** @param {() => void} action Hears when the visitor goes back or forward. */
export function onTravel(action) {
  addEventListener("popstate", () => (onArrival ?? action)());
}
