// The building blocks of the page. Text only ever goes in through `textContent`.

export const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {(tag: string, className: string, text?: string) => HTMLElement} */
export function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/** @type {Record<string, number[]>} */
const STEPS = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * A grid with row 1 at the bottom, and labels that stay in view. It is one tab stop, and the arrow keys move inside it.
 * @param {number} rows
 * @param {number[]} columns The first and the last.
 * @param {number} labelStep Only every such column is numbered.
 */
export function grid(rows, [first, last], labelStep = 1) {
  const root = element("div", "grid");
  root.style.gridTemplate = `repeat(${rows}, var(--side)) auto / auto repeat(${last - first + 1}, var(--side))`;
  /** @type {Map<string, HTMLElement>} */
  const buttons = new Map();

  /** @type {(cell: HTMLElement, row: number, column: number) => void} */
  function place(cell, row, column) {
    cell.style.gridArea = `${rows + 1 - row} / ${column - first + 2}`;
    root.append(cell);
    if (!(cell instanceof HTMLButtonElement)) return;
    cell.tabIndex = buttons.size === 0 ? 0 : -1;
    buttons.set(`${row},${column}`, cell);
    cell.addEventListener("focus", () => buttons.forEach((other) => (other.tabIndex = other === cell ? 0 : -1)));
    cell.addEventListener("keydown", (event) => {
      const step = STEPS[event.key];
      if (!step) return;
      event.preventDefault();
      // The poison is no button, so a step onto it goes round the corner.
      const next = buttons.get(`${row + step[0]},${column + step[1]}`);
      (next ?? (row + step[0] === 1 && column + step[1] === 1 ? buttons.get(`${column},${row}`) : null))?.focus();
    });
  }

  for (let row = 1; row <= rows; row++) place(element("div", "axis of-row", String(row)), row, first - 1);
  for (let column = first; column <= last; column++) {
    place(element("div", "axis of-column", column === first || column % labelStep === 0 ? String(column) : ""), 0, column);
  }
  place(element("div", "axis of-row of-column"), 0, first - 1);
  return { root, place };
}
