// The selected symbol: where it came from, what keeps it, what it uses, and its text.

import { askInstead } from "./client.js";
import { byId, count, hint, make } from "./dom.js";

const MOST_LINKS = 40;
const MOST_CHARACTERS = 1_000_000;

const pane = byId("detail");
/** The symbol that is shown, if any. */
let selected;

export const selectedSymbol = () => selected;

/** A label without its parameters. */
export const shortLabel = ({ label }) => label.replace(/(?<=.)\([^(]*$/, "");

/** The symbols that keep this one, from an entry point on, and then the symbol itself. */
export function chainTo({ symbols }, symbol) {
  const chain = [];
  for (let link = symbol; link; link = symbols[link.keptBy]) chain.push(link);
  return chain.toReversed();
}

/** A button that selects a symbol. */
export function symbolButton(module, symbol, className, ...children) {
  const onclick = async ({ currentTarget }) => {
    const isReplaced = pane.contains(currentTarget);
    await select(module, symbol);
    if (isReplaced) pane.querySelector("h2")?.focus();
    pane.querySelector("h2")?.scrollIntoView({ block: "nearest" });
  };
  const button = make("button", { className, title: symbol.label, ariaCurrent: symbol === selected, onclick }, ...children);
  button.dataset.index = symbol.index;
  return button;
}

/** Starts on a new module, with the symbol of the same name as before if it has one. */
export function showDetail(module) {
  const named = (name) => (name ? module.symbols.find((symbol) => symbol.name === name) : undefined);
  const symbol = named(selected?.name) ?? named(module.kernels[0]?.name);
  selected = undefined;
  pane.replaceChildren(hint("Select a symbol to see its text."));
  if (symbol) select(module, symbol);
}

async function select(module, symbol) {
  selected = symbol;
  for (const button of document.querySelectorAll("[data-index]")) button.ariaCurrent = button.dataset.index === `${symbol.index}`;
  pane.dispatchEvent(new Event("select"));

  const links = (heading, symbols, separator) => {
    const link = (other) => symbolButton(module, other, "link", shortLabel(other));
    const parts = symbols.slice(0, MOST_LINKS).flatMap((other) => [separator && make("span", {}, separator), link(other)]);
    const rest = symbols.length > MOST_LINKS && hint(`and ${symbols.length - MOST_LINKS} more`, "span");
    return symbols.length > 0 && make("p", { className: "bar" }, hint(heading, "span"), ...parts.slice(1), rest);
  };
  try {
    const { text, uses } = await askInstead("detail", module.recipe, symbol.index);
    const parts = [
      make("h2", { tabIndex: -1 }, symbol.label),
      hint(factsOf(symbol)),
      links("Kept by", chainTo(module, symbol).slice(0, -1), "→"),
      links("Uses", uses.map((index) => module.symbols[index]), false),
      make("pre", { className: "code", tabIndex: 0 }, text.trim().slice(0, MOST_CHARACTERS)),
      text.length > MOST_CHARACTERS && hint(`This is the start of ${count(text.length, "character")}.`),
    ];
    pane.replaceChildren(...parts.filter(Boolean));
  } catch (error) {
    pane.replaceChildren(make("pre", { className: "error", role: "alert" }, error.message));
  }
}

function factsOf({ name, label, linkage, kind, defined, missing, taken, origin }) {
  const state = missing ? "undefined" : defined ? linkage : "declared";
  const source = origin && defined && `${taken ? "taken from" : "from"} ${origin}`;
  return [name !== label && name, `${state} ${kind}`, source].filter(Boolean).join(" · ");
}
