// The list of every symbol.

import { symbolButton } from "./detail-view.js";
import { byId, count, fillList, hint, make } from "./dom.js";
import { setTabStop, useArrowKeys } from "./keyboard.js";
import { matching } from "./search.js";

const FILTERS = {
  all: () => true,
  functions: ({ kind }) => kind === "function",
  variables: ({ kind }) => kind === "variable",
  taken: ({ taken }) => taken,
  missing: ({ missing }) => missing,
};

const list = byId("symbol-list");
useArrowKeys(list);

function tagOf({ taken, missing, defined, kind }) {
  if (taken) return "taken";
  if (!defined) return missing ? "undefined" : "declared";
  return kind === "function" ? "" : kind;
}

export function showSymbols(module) {
  const found = matching(module.symbols.filter(FILTERS[byId("filter").value]));
  byId("symbols-status").textContent = `${found.length.toLocaleString("en")} of ${count(module.symbols.length, "symbol")}`;
  const row = (symbol) => symbolButton(module, symbol, "symbol", make("span", {}, symbol.label), hint(tagOf(symbol), "span"));
  fillList(list, found, row);
  setTabStop(list);
}
