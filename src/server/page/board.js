// Draws what the server describes. Text only ever goes in through `textContent`.

/**
 * @typedef {number | string | number[]} Move
 * @typedef {{move: Move, label: string, text: string}} Choice
 * @typedef {{position: string, played: string | null, heights: number[][] | null, is_3d: boolean, piles: number[],
 *   choices: Choice[] | null}} Turn
 * @typedef {{outcome: string, winning_moves: Move[], grundy: number | null,
 *   move_values?: {move: Move, grundy: number}[] | null}} Answer
 * @typedef {{board: number[], winning_moves: number[][]}} Opening
 */

const MOST_TOKENS_DRAWN = 200;

/** @type {(tag: string, className: string, text?: string) => HTMLElement} */
function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/**
 * A grid with row 1 at the bottom. It is one tab stop, and the arrow keys move inside it.
 * @param {number} rows
 * @param {number} columns
 */
function grid(rows, columns) {
  const root = element("div", "grid");
  root.style.setProperty("--columns", String(columns));
  root.style.gridTemplate = `repeat(${rows}, var(--side)) / repeat(${columns}, var(--side))`;
  /** @type {Map<string, HTMLElement>} */
  const buttons = new Map();
  /** @type {Record<string, number[]>} */
  const steps = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

  /** @type {(cell: HTMLElement, row: number, column: number) => void} */
  function place(cell, row, column) {
    cell.style.gridArea = `${rows + 1 - row} / ${column}`;
    root.append(cell);
    if (!(cell instanceof HTMLButtonElement)) return;
    cell.tabIndex = buttons.size === 0 ? 0 : -1;
    buttons.set(`${row},${column}`, cell);
    cell.addEventListener("keydown", (event) => {
      const step = steps[event.key];
      if (!step) return;
      event.preventDefault();
      // The poison is no button, so a step onto it goes round the corner.
      const isCorner = row + step[0] === 1 && column + step[1] === 1;
      const next = buttons.get(isCorner ? `${column},${row}` : `${row + step[0]},${column + step[1]}`);
      if (!next) return;
      [cell.tabIndex, next.tabIndex] = [-1, 0];
      next.focus();
    });
  }
  return { root, place };
}

/**
 * @param {Turn} turn
 * @param {Answer | null} hints
 * @param {(choice: Choice) => void} play
 * @returns {HTMLElement[]}
 */
export function drawTurn(turn, hints, play) {
  const winning = new Set(hints?.winning_moves.map(String));
  const values = new Map(hints?.move_values?.map(({ move, grundy }) => [String(move), grundy]));

  /** @type {(choice: Choice, isCell: boolean) => HTMLElement} */
  function button(choice, isCell) {
    const [wins, value] = [winning.has(String(choice.move)), values.get(String(choice.move))];
    const mark = String(value ?? (wins ? "★" : ""));
    const made = element("button", isCell ? "cell" : "", isCell ? mark : choice.label + (mark && ` → ${mark}`));
    made.classList.toggle("winning", wins);
    made.dataset.move = choice.text;
    made.ariaLabel = choice.label + (wins ? ", winning" : "") + (value === undefined ? "" : `, value ${value}`);
    made.addEventListener("click", () => play(choice));
    return made;
  }

  if (!turn.choices) return [element("p", "", "This position is too large to draw.")];
  if (turn.heights) return drawLayers(turn.heights, turn.is_3d, turn.choices, (choice) => button(choice, true));
  const moves = element("div", "row");
  moves.append(...turn.choices.map((choice) => button(choice, false)));
  const pile = (/** @type {number} */ size) => `${size <= MOST_TOKENS_DRAWN ? "●".repeat(size) : "●…●"} ${size}`;
  return [...turn.piles.map((size) => element("div", "pile", pile(size))), moves];
}

/**
 * @param {number[][]} heights
 * @param {boolean} is3d
 * @param {Choice[]} choices
 * @param {(choice: Choice) => HTMLElement} button
 */
function drawLayers(heights, is3d, choices, button) {
  const layers = Array.from({ length: heights[0][0] }, () => grid(heights.length, heights[0].length));
  const poison = element("div", "cell poison", "☠");
  Object.assign(poison, { role: "img", ariaLabel: "poison" });
  layers[0].place(poison, 1, 1);
  const cells = choices.map((choice) => ({ at: /** @type {number[]} */ (choice.move), cell: button(choice) }));
  for (const { at, cell } of cells) {
    layers[(at[2] ?? 1) - 1].place(cell, at[0], at[1]);
    const shade = (/** @type {boolean} */ isOn) => () =>
      cells.forEach((other) => other.cell.classList.toggle("bitten", isOn && other.at.every((x, i) => x >= at[i])));
    for (const event of ["pointerenter", "focus"]) cell.addEventListener(event, shade(true));
    for (const event of ["pointerleave", "blur"]) cell.addEventListener(event, shade(false));
  }
  return layers.map(({ root }, index) => {
    const figure = element("figure", "");
    figure.append(root, element("figcaption", "", is3d ? `Layer ${index + 1}` : ""));
    return figure;
  });
}

/**
 * @param {Opening[]} openings Every board with at most as many rows as columns.
 * @param {(board: string) => void} choose
 */
export function drawOpenings(openings, choose) {
  const side = Math.max(...openings.map(({ board }) => board[1]));
  const { root, place } = grid(side + 1, side + 1);
  for (let number = 1; number <= side; number++) {
    place(element("div", "cell axis", String(number)), 1, number + 1);
    place(element("div", "cell axis", String(number)), number + 1, 1);
  }
  for (const { board, winning_moves } of openings) {
    const mirrored = [board, ...winning_moves].map((pair) => pair.toReversed());
    for (const [[rows, columns], ...moves] of [[board, ...winning_moves], ...(board[0] < board[1] ? [mirrored] : [])]) {
      const cell = element("button", moves.length > 1 ? "cell several" : "cell", moves.join("\n"));
      cell.title = cell.ariaLabel = `${rows}x${columns}: ${moves.join(" or ") || "no winning bite"}`;
      cell.addEventListener("click", () => choose(`${rows}x${columns}`));
      place(cell, rows + 1, columns + 1);
    }
  }
  return root;
}
