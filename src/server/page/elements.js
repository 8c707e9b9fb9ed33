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
 * @param {number[]} rows The first and the last.
 * @param {number[]} columns The first and the last.
 * @param {number} labelStep Only every such column is numbered.
 */
export function grid([bottom, top], [first, last], labelStep = 1) {
  const root = element("div", "grid");
  root.style.gridTemplate = `repeat(${top - bottom + 1}, var(--side)) auto / auto repeat(${last - first + 1}, var(--wide, var(--side)))`;
  /** @type {Map<string, HTMLElement>} */
  const buttons = new Map();

  /**
   * The next button in a direction, over any gaps.
   * @type {(row: number, column: number, step: number[]) => HTMLElement | undefined}
   */
  function neighbour(row, column, [up, right]) {
    for (let [i, j] = [row + up, column + right]; i >= bottom && i <= top && j >= first && j <= last; [i, j] = [i + up, j + right]) {
      if (buttons.has(`${i},${j}`)) return buttons.get(`${i},${j}`);
    }
    // The poison is no button, so a step onto it goes round the corner.
    return row + up === 1 && column + right === 1 ? buttons.get(`${column},${row}`) : undefined;
  }

  /** @type {(cell: HTMLElement, row: number, column: number) => void} */
  function place(cell, row, column) {
    cell.style.gridArea = `${top + 1 - row} / ${column - first + 2}`;
    root.append(cell);
    if (!(cell instanceof HTMLButtonElement)) return;
    cell.tabIndex = buttons.size === 0 ? 0 : -1;
    buttons.set(`${row},${column}`, cell);
    cell.addEventListener("focus", () => buttons.forEach((other) => (other.tabIndex = other === cell ? 0 : -1)));
    cell.addEventListener("keydown", (event) => {
      const step = STEPS[event.key];
      if (!step) return;
      event.preventDefault();
      neighbour(row, column, step)?.focus();
    });
  }

  for (let row = bottom; row <= top; row++) place(element("div", "axis of-row", String(row)), row, first - 1);
  for (let column = first; column <= last; column++) {
    place(element("div", "axis of-column", column === first || column % labelStep === 0 ? String(column) : ""), bottom - 1, column);
  }
  place(element("div", "axis of-row of-column"), bottom - 1, first - 1);
  return { root, place };
}
