// Shows a module: its summary, and the tabs that have something to say about it.

import { offerSteps, showChanges } from "./changes-view.js";
import { cancel } from "./client.js";
import { showDetail } from "./detail-view.js";
import { byId, count } from "./dom.js";
import { needsExplaining, showGraph } from "./graph-view.js";
import { showKernels } from "./kernels-view.js";
import { setTabStop, useArrowKeys } from "./keyboard.js";
import { showSymbols } from "./symbols-view.js";

const VIEWS = {
  why: { show: showGraph, applies: ({ recipe, symbols }) => !recipe.file && symbols.some(needsExplaining) },
  symbols: { show: showSymbols, applies: () => true },
  kernels: { show: showKernels, applies: ({ kernels, layout }) => kernels.length > 0 || layout !== undefined },
  changes: { show: showChanges, applies: ({ steps }) => steps.length > 0 },
};

/** The answer to `open` in requests.js, with the `steps` of its recipe and `notes` on it. */
let module;
/** The tab that was last chosen. It comes back whenever it applies. */
let wanted = "why";

function showTab() {
  const names = Object.keys(VIEWS).filter((name) => VIEWS[name].applies(module));
  const current = names.includes(wanted) ? wanted : "symbols";
  for (const name of Object.keys(VIEWS)) {
    Object.assign(byId(`${name}-tab`), { hidden: !names.includes(name), ariaSelected: name === current });
    byId(name).hidden = name !== current;
  }
  setTabStop(byId("tabs"), byId(`${current}-tab`));
  VIEWS[current].show(module);
}

export function showModule(opened) {
  cancel("detail", "edges", "changes", "changedLines");
  module = opened;
  byId("target").textContent = [`LLVM ${module.release}`, module.triple || "no target triple", ...module.notes].filter(Boolean).join(" · ");
  byId("warnings").textContent = module.warnings.map((message) => `warning: ${message}`).join("\n");
  offerSteps(module.steps);
  showDetail(module);
  showTab();
}

export function summaryOf({ recipe, kernels, symbols }) {
  const number = (test) => symbols.filter(test).length;
  const defined = (noun) => count(number((symbol) => symbol.defined && symbol.kind === noun), noun);
  const taken = recipe.libraries?.length > 0 && `${number((symbol) => symbol.taken).toLocaleString("en")} taken`;
  const missing = `${number((symbol) => symbol.missing).toLocaleString("en")} undefined`;
  return [count(kernels.length, "kernel"), defined("function"), defined("variable"), taken, missing].filter(Boolean).join(", ");
}

for (const name of Object.keys(VIEWS)) {
  byId(`${name}-tab`).addEventListener("click", () => {
    wanted = name;
    showTab();
  });
}
useArrowKeys(byId("tabs"));
byId("search").addEventListener("input", showTab);
for (const id of ["filter", "step"]) byId(id).addEventListener("change", showTab);
