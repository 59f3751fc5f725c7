// What each step of the job changed, global by global.

import { ask, askInstead } from "./client.js";
import { byId, fillList, hint, make } from "./dom.js";
import { matching } from "./search.js";

const CONTEXT_LINES = 3;
const MOST_LINES = 5000;
const TAGS = { "+": "ins", "-": "del", " ": "span" };

const [choice, status, list] = ["step", "changes-status", "change-list"].map(byId);

/** Offers these steps. One that is new is what the person just asked for, so it is chosen. */
export function offerSteps(steps) {
  const [before, labels] = [[...choice.options].map(({ value }) => value), steps.map(({ label }) => label)];
  const chosen = labels.findLast((label) => !before.includes(label)) ?? (labels.includes(choice.value) ? choice.value : labels.at(-1));
  choice.replaceChildren(...labels.map((label) => new Option(label, label, false, label === chosen)));
}

export async function showChanges({ steps }) {
  const step = steps[choice.selectedIndex];
  status.textContent = "Comparing…";
  list.replaceChildren();
  try {
    const changes = await askInstead("changes", step);
    const tally = (state) => `${changes.filter((change) => change.state === state).length.toLocaleString("en")} ${state}`;
    status.textContent = changes.length > 0 ? ["changed", "added", "removed"].map(tally).join(", ") : "This step changed nothing.";
    fillList(list, matching(changes), (change) => disclosure(step, change));
    list.querySelector("details")?.setAttribute("open", "");
  } catch (error) {
    status.textContent = error.message;
  }
}

function disclosure(step, { index, label, state }) {
  const details = make("details", {}, make("summary", {}, label, " ", hint(state, "span")));
  const fill = async () => details.append(await ask("changedLines", step, index).then(listing, (error) => hint(error.message)));
  details.addEventListener("toggle", fill, { once: true });
  return details;
}

/** The lines that differ, with a few around each. */
function listing(lines) {
  const isShown = lines.map((_, index) => {
    const around = lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1);
    return around.some((line) => line[0] !== " ");
  });
  const shown = lines.flatMap((line, index) => (isShown[index] ? [line] : isShown[index - 1] === false ? [] : ["  …"]));
  const rest = shown.length > MOST_LINES && hint(`  … and ${shown.length - MOST_LINES} more lines`, "span");
  const elements = shown.slice(0, MOST_LINES).map((line) => make(TAGS[line[0]], {}, line));
  return make("pre", { className: "code", tabIndex: 0 }, ...elements, rest);
}
