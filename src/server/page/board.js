// Draws a position, with a button for each move.

import { byId, element, grid } from "./elements.js";

/** @import { Choice, Hints, View } from "./server.js" */

/**
 * @typedef {{play: (move: string) => void, playTyped: (text: string) => void}} Playing
 * @typedef {object} Setting What a drawing needs besides the position.
 * @property {Hints | null} hints
 * @property {number} width The pixels that the board may take.
 * @property {(choice: Choice) => void} preview Hears of a first tap.
 * @typedef {Setting & Playing} Table
 */

const MOST_STONES_DRAWN = 200;
/** In pixels. Layers stand side by side as long as their cells stay fit for a finger. */
const SIDES = { least: 14, forFinger: 22, most: 48, perDigit: 9 };
const LAYER_GAP = 8;
/** The classes of what a winning move, a reply and its answer remove. */
const SHADES = ["bitten", "replied", "answered"];
/** The pixels of the row labels and the margins. */
const FRAME = 26;

/**
 * The moves of a strategy that is on show, one for each of `SHADES`.
 * @type {(string | null)[]}
 */
let line = [];
/** @type {View | null} */
let drawnView = null;
/** Whether the page is moving the focus, which is no sign that the visitor wants that bite. */
let isPlacingFocus = false;

const numbersOf = (/** @type {string} */ move) => move.split(":").map(Number);

/**
 * Whether playing `move` removes `other`.
 * @type {(view: View, move: string, other: string) => boolean}
 */
function removes({ game }, move, other) {
  if (game === "divisors") return BigInt(other) % BigInt(move) === 0n;
  const [own, its] = [numbersOf(move), numbersOf(other)];
  if (game === "subsets") return own.every((member) => its.includes(member));
  return (game === "bar" || game === "box") && its.every((x, axis) => x >= own[axis]);
}

/** @type {(view: View, moves: (string | null)[]) => void} */
function shade(view, moves) {
  const board = byId("board");
  const made = moves.filter((move) => move !== null);
  /** @type {(part: Element, step: number) => void} */
  const paint = (part, step) => SHADES.forEach((name, index) => part.classList.toggle(name, index === step));
  for (const button of /** @type {NodeListOf<HTMLElement>} */ (board.querySelectorAll("[data-move]"))) {
    const own = button.dataset.move ?? "";
    paint(button, moves.findIndex((move) => move !== null && removes(view, move, own)));
    const steps = made.length > 1 ? made.flatMap((move, index) => (move === own ? [index + 1] : [])) : [];
    if (steps.length > 0) button.dataset.step = steps.join(",");
    else delete button.dataset.step;
  }
  for (const [index, pile] of board.querySelectorAll(".pile").entries()) {
    const stones = [...pile.querySelectorAll(".stone")];
    for (const [step, move] of moves.entries()) {
      const [taken, heap = 1] = numbersOf(move ?? "0").reverse();
      if (heap === index + 1 && taken > 0) stones.splice(-taken).forEach((stone) => paint(stone, step));
    }
    stones.forEach((stone) => paint(stone, -1));
  }
}

/**
 * Shows some moves in turn on the board, until others are given.
 * @param {(string | null)[]} moves
 */
export function showLine(moves = line) {
  const hadLine = line.length > 0;
  line = moves;
  if (drawnView && (hadLine || line.length > 0)) shade(drawnView, line);
}

/** @type {(view: View, table: Table) => HTMLElement[]} */
export function drawBoard(view, { hints, width, play, playTyped, preview }) {
  drawnView = view;
  const winning = new Set(hints?.winning.map(({ text }) => text));
  const refuted = new Set(hints?.bites?.refuted);
  /** @type {HTMLElement[]} */
  const buttons = [];
  const stones = view.piles.map(({ size }) => Array.from({ length: Number(size) <= MOST_STONES_DRAWN ? Number(size) : 0 }, () => element("span", "stone", "●")));
  let isTouch = false;
  /** @type {HTMLElement | null} */
  let hovered = null;

  /** @type {(choice: Choice, caption?: string) => HTMLElement} */
  function button(choice, caption) {
    const [wins, value] = [winning.has(choice.text), hints?.values?.[choice.text]];
    const mark = String(value ?? (wins ? "★" : refuted.has(choice.text) ? "×" : ""));
    const made = element("button", caption ? "" : "cell", caption ? caption + (mark && ` → ${mark}`) : mark);
    made.classList.toggle("winning", wins);
    made.classList.toggle("refuted", refuted.has(choice.text));
    made.dataset.move = choice.text;
    made.ariaLabel = choice.label + (wins ? ", winning" : "") + (refuted.has(choice.text) ? ", refuted" : "") + (value === undefined ? "" : `, value ${value}`);
    buttons.push(made);
    made.addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"));
    made.addEventListener("keydown", () => (isTouch = false));
    // A redrawn button is entered by a pointer that has not moved.
    made.addEventListener("pointermove", ({ pointerType }) => {
      if (pointerType === "touch" || hovered === made) return;
      hovered = made;
      shade(view, [choice.text]);
    });
    made.addEventListener("focus", () => isPlacingFocus || shade(view, [choice.text]));
    for (const name of ["mouseleave", "blur"]) {
      made.addEventListener(name, () => {
        hovered = null;
        if (!isTouch) shade(view, line);
      });
    }
    made.addEventListener("click", (event) => {
      // A finger hides what it is about to bite, so its first tap only shows that. Half a double click is no move.
      const isSecondTap = isTouch && made.classList.contains("selected");
      if (isSecondTap || (!isTouch && event.detail <= 1)) return play(choice.text);
      if (!isTouch) return;
      buttons.forEach((other) => other.classList.toggle("selected", other === made));
      shade(view, [choice.text]);
      preview(choice);
    });
    return made;
  }

  if (view.heights && view.choices) {
    const digits = Math.max(0, ...Object.values(hints?.values ?? {}).map((value) => String(value).length));
    return drawLayers(view, view.heights, view.choices.map((choice) => button(choice)), width, digits);
  }
  if (view.piles.length > 0) return drawPiles(view, stones, button, playTyped);
  if (!view.choices) return [element("p", "row", "This position is too large to draw."), moveField(view, playTyped)];
  const moves = element("div", "row");
  moves.append(poison("", { divisors: "1 ☠", subsets: "{} ☠" }[/** @type {string} */ (view.game)] ?? "☠"));
  moves.append(...view.choices.map((choice) => button(choice, choice.label)));
  return [moves];
}

/** @type {(className: string, text: string) => HTMLElement} */
const poison = (className, text) => Object.assign(element("div", `${className} poison`, text), { role: "img", ariaLabel: "poison" });

/**
 * The frame is that of the game's start, so that no cell ever moves. What the last bite took is left in outline.
 * @type {(view: View, heights: number[][], cells: HTMLElement[], width: number, digits: number) => HTMLElement[]}
 */
function drawLayers(view, heights, cells, width, digits) {
  const frame = view.start_heights ?? view.previous_heights ?? heights;
  const [rows, columns, count] = [frame.length, frame[0].length, frame[0][0]];
  const gap = columns > 12 ? 1 : 3;
  const sideWith = (/** @type {number} */ abreast) => Math.floor(((width + LAYER_GAP) / abreast - LAYER_GAP - FRAME) / columns) - gap;
  let abreast = count;
  while (abreast > 1 && sideWith(abreast) < SIDES.forFinger) abreast--;
  const side = Math.max(Math.min(sideWith(abreast), SIDES.most), SIDES.least, SIDES.perDigit * digits + 2);
  const labelStep = side >= 6 * String(columns).length + 4 ? 1 : 5;
  const layers = Array.from({ length: count }, () => grid([1, rows], [1, columns], labelStep));
  layers[0].place(poison("cell", "☠"), 1, 1);
  for (const cell of cells) {
    const [row, column, layer = 1] = numbersOf(cell.dataset.move ?? "");
    layers[layer - 1].place(cell, row, column);
  }
  const [biteRow, biteColumn, biteLayer = 1] = numbersOf(view.played.at(-1)?.text ?? "");
  view.previous_heights?.forEach((stacks, i) =>
    stacks.forEach((height, j) => {
      for (let k = heights[i]?.[j] ?? 0; k < height; k++) {
        const isBite = i + 1 === biteRow && j + 1 === biteColumn && k + 1 === biteLayer;
        layers[k].place(element("div", `cell gone${isBite ? " last-bite" : ""}`, isBite ? "✕" : ""), i + 1, j + 1);
      }
    }),
  );
  // The layers that are empty come last, so leaving them out moves no cell.
  const drawn = Math.max(heights[0][0], biteLayer);
  const emptied = drawn < count ? [element("p", "row", drawn + 1 < count ? `Layers ${drawn + 1} to ${count} are empty.` : `Layer ${count} is empty.`)] : [];
  const figures = layers.slice(0, drawn).map(({ root }, index) => {
    const [figure, scroller] = [element("figure", ""), element("div", "scroller")];
    root.style.setProperty("--side", `${side}px`);
    root.style.setProperty("--gap", `${gap}px`);
    scroller.append(root);
    figure.append(scroller, element("figcaption", "", view.game === "box" ? `Layer ${index + 1}` : ""));
    return figure;
  });
  return [...figures, ...emptied];
}

/** @type {(view: View, stones: HTMLElement[][], button: (choice: Choice, caption: string) => HTMLElement, playTyped: Playing["playTyped"]) => HTMLElement[]} */
function drawPiles(view, stones, button, playTyped) {
  const isNim = view.game === "nim";
  const canPass = view.passes !== null && view.passes[0] !== "0";
  const choices = view.choices ?? (canPass ? [{ text: "pass", label: "pass" }] : []);
  const parts = view.piles.flatMap(({ size }, index) => {
    const [pile, moves] = [element("div", "pile"), element("div", "row")];
    pile.append(element("b", "", isNim ? `Heap ${index + 1}: ${size}` : `Tokens: ${size}`), ...stones[index]);
    const own = choices.filter(({ text }) => !isNim || numbersOf(text)[0] === index + 1);
    moves.append(...own.map((choice) => button(choice, isNim ? `take ${numbersOf(choice.text)[1]}` : choice.label)));
    return [pile, moves];
  });
  return view.choices ? parts : [...parts, moveField(view, playTyped)];
}

/**
 * For a position with too many moves for buttons.
 * @type {(view: View, playTyped: Playing["playTyped"]) => HTMLElement}
 */
function moveField({ game, piles }, playTyped) {
  const prompts = {
    bar: "Row and column, such as 2,3",
    box: "The cell's coordinates, such as 2,1,2",
    divisors: "A divisor",
    subsets: "The set's members, such as 1,3",
    nim: "A move, such as 2 from heap 1",
    tokens: `Tokens to take, from 1 to ${piles[0]?.most}`,
  };
  const [form, label] = [element("form", "row"), element("label", "", `${prompts[game]} `)];
  const field = Object.assign(document.createElement("input"), { id: "move", required: true, autocomplete: "off" });
  label.append(field);
  form.append(label, element("button", "", "Play"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    playTyped(field.value);
    field.value = "";
  });
  return form;
}

/**
 * Gives the focus to the control that is nearest to the one that played `move`.
 * @param {string} move
 */
export function focusNear(move) {
  const distance = (/** @type {HTMLElement} */ { dataset }) =>
    dataset.move === move ? -1 : numbersOf(dataset.move ?? "").reduce((sum, x, axis) => sum + Math.abs(x - numbersOf(move)[axis]), 0) || Infinity;
  const controls = /** @type {HTMLElement[]} */ ([...byId("board").querySelectorAll("[data-move], input")]);
  const nearest = controls.reduce((best, control) => (distance(control) < distance(best) ? control : best), controls[0]);
  isPlacingFocus = true;
  nearest?.focus({ preventScroll: true });
  isPlacingFocus = false;
}

/**
 * The focus moves on after a move, so the second half of a double press would land on a button that nobody chose.
 * @param {HTMLElement[]} parts
 */
export function ignoreDoubleKeys(parts) {
  let hasJustPressed = false;
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const isPress = event.target instanceof HTMLButtonElement && ["Enter", " "].includes(event.key);
    const isBusy = byId("board").getAttribute("aria-busy") === "true";
    if (isPress && (event.repeat || (hasJustPressed && isBusy))) event.preventDefault();
    hasJustPressed = isPress;
  }
  for (const part of parts) part.addEventListener("keydown", onKey);
}
