// The grid of every known opening, some columns at a time, and the list of boards that have several.

import { byId, element, grid } from "./elements.js";
import { ask } from "./server.js";

/** @import { Opening, OpeningsPage } from "./server.js" */

/** @type {(opening: Opening, className: string, text: string, choose: (board: string) => void) => HTMLElement} */
function boardButton({ board, winning_moves }, className, text, choose) {
  const button = element("button", className, text);
  button.title = button.ariaLabel = `${board.join("x")}: ${winning_moves.join(" or ") || "no winning bite"}`;
  button.addEventListener("click", () => choose(board.join("x")));
  return button;
}

/** @param {(board: string) => void} choose */
export function showOpenings(choose) {
  let [step, latest] = [0, 0];
  const complain = (/** @type {Error} */ error) => (byId("extent").textContent = error.message);

  /** @param {number} from */
  async function turnTo(from) {
    const request = ++latest;
    /** @type {OpeningsPage} */
    const page = await ask("grid", { from: String(Math.max(1, from)) });
    if (request !== latest) return;
    const { root, place } = grid(Math.max(...page.openings.map(({ board }) => board[0])), [page.from, page.to]);
    for (const opening of page.openings) {
      const { board, winning_moves } = opening;
      place(boardButton(opening, winning_moves.length > 1 ? "cell several" : "cell", winning_moves.join("\n"), choose), board[0], board[1]);
    }
    step = page.step;
    byId("from").value = String(page.from);
    byId("extent").textContent = `Showing ${page.from} to ${page.to} of ${page.longest}.`;
    byId("openings").replaceChildren(root);
    byId("openings").scrollTo(0, root.scrollHeight);
  }

  const turnBy = (/** @type {number} */ pages) => turnTo(Number(byId("from").value) + pages * step).catch(complain);
  byId("earlier").addEventListener("click", () => turnBy(-1));
  byId("later").addEventListener("click", () => turnBy(1));
  byId("from").addEventListener("change", () => turnBy(0));
  byId("columns").addEventListener("submit", (event) => event.preventDefault());
  turnBy(0);
  ask("several", {}).then((/** @type {Opening[]} */ openings) => {
    const caption = (/** @type {Opening} */ { board, winning_moves }) => `${board.join("×")} (${winning_moves.length})`;
    byId("several").append(...openings.map((opening) => boardButton(opening, "", caption(opening), choose)));
  }, complain);
}
