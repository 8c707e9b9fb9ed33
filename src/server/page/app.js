// Ties the page's controls to the game.

import { onTravel } from "./address.js";
import { ignoreDoubleKeys } from "./board.js";
import { complain, watchLayout } from "./display.js";
import { byId } from "./elements.js";
import { adjust, cancel, handToEngine, run, seat, switchTo, undo, wantedGame } from "./flow.js";
import { fromAddress, showNamed } from "./game.js";
import { showOpenings } from "./openings.js";
import { playersNamed } from "./seats.js";
import { toggleWhy } from "./why.js";

/** @import { Game } from "./game.js" */

const examples = [...byId("examples").querySelectorAll("button")];

/** @type {(start: string, settings?: Partial<Game>) => void} */
function begin(start, settings) {
  byId("position").value = start;
  switchTo({ ...wantedGame(), start, moves: [], guesses: [], changes: [], isPicked: false, ...settings }, "start");
}

/** @param {string} text */
function beginTyped(text) {
  if (text === "") return complain("Type a board such as 4x7, or pick one of the examples.", !byId("retry").hidden);
  const example = examples.find(({ textContent }) => textContent?.toLowerCase() === text.toLowerCase());
  begin(example?.value ?? text);
}

/** @type {(id: string, action: () => void) => void} */
const onClick = (id, action) => byId(id).addEventListener("click", () => byId(id).ariaDisabled === "true" || action());

byId("choose").addEventListener("submit", (event) => {
  event.preventDefault();
  beginTyped(byId("position").value.trim());
});
for (const example of examples) example.addEventListener("click", () => begin(example.value));
byId("show").addEventListener("change", () => adjust({ show: showNamed(byId("show").value), isPicked: false }));
byId("players").addEventListener("change", () => seat(playersNamed(byId("players").value)));
// What there is to undo may not have been drawn yet.
byId("undo").addEventListener("click", undo);
onClick("again", () => begin(wantedGame().start));
onClick("engine", handToEngine);
onClick("why", toggleWhy);
onClick("retry", () => run());
onClick("cancel", cancel);
onTravel(() => {
  switchTo(fromAddress(location.search), "same");
  byId("position").value = wantedGame().start;
});
ignoreDoubleKeys([byId("board"), byId("again")]);
watchLayout();

byId("position").value = wantedGame().start;
run();
showOpenings((start) => {
  begin(start, { isPicked: true, players: wantedGame().players === "two" ? "two" : "you,engine" });
  scrollTo({ top: 0 });
});
