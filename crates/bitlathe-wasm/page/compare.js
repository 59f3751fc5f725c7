// In the worker: compares the texts of two modules, global by global.

import { diff } from "./diff.js";

const NAME = String.raw`@("[^"]*"|[-\w$.]+)`;
const GLOBAL = new RegExp(String.raw`^${NAME} =|^(?:define|declare) .*?${NAME}\(`);
/** Strings come first in each of these, so that what looks like a number inside one is left alone. */
const GROUP_OR_NODE = /"[^"]*"|[#!]\d+/g;
const LOCAL_NUMBER = /"[^"]*"|%\d+|^\d+:.*/g;

/** The lines of each global under its name, with the attribute groups that they use, and two entries for the rest. */
function split(text) {
  const [entries, groups] = [new Map(), new Map()];
  let body;
  for (const line of text.split("\n")) {
    if (line.startsWith("attributes #")) groups.set(line.split(" ", 2)[1], line);
    else if (body) body.push(line);
    else if (line !== "" && !line.startsWith(";")) {
      const [, variable, func] = GLOBAL.exec(line) ?? [];
      const name = variable ?? func ?? (line.startsWith("!") ? "(metadata)" : "(target and types)");
      if (!entries.has(name)) entries.set(name, []);
      entries.get(name).push(line);
      if (line.startsWith("define ")) body = entries.get(name);
    }
    if (line === "}") body = undefined;
  }
  return { entries, groups };
}

/** An entry's lines, and a key for each that leaves out the numbers that shift when another entry changes. */
function sideOf({ entries, groups }, name) {
  const used = new Set();
  const unnumbered = (word) => {
    if (!groups.has(word)) return word[0] === "!" ? "!" : word;
    used.add(groups.get(word));
    return groups.get(word).slice(groups.get(word).indexOf("{"));
  };
  const lines = entries.get(name) ?? [];
  const keys = lines.map((line) => line.replace(GROUP_OR_NODE, unnumbered));
  return { lines: [...lines, ...used], keys: [...keys, ...[...used].map((line) => line.slice(line.indexOf("{")))] };
}

const areEqual = (one, other) => one.length === other.length && one.every((key, index) => key === other[index]);

export function changedEntries(oldText, newText) {
  const texts = [split(oldText), split(newText)];
  const names = new Set(texts.flatMap(({ entries }) => [...entries.keys()]));
  const changed = [...names].filter((name) => !areEqual(...texts.map((text) => sideOf(text, name).keys)));
  const entry = (name) => {
    const [was, is] = texts.map(({ entries }) => entries.has(name));
    return { name, texts, state: was && is ? "changed" : is ? "added" : "removed" };
  };
  // Changed code is what a person looks for first.
  const rank = ({ name, state }) => (name.startsWith("(") ? 3 : ["changed", "added", "removed"].indexOf(state));
  return changed.map(entry).toSorted((one, other) => rank(one) - rank(other));
}

/** The lines of a changed entry, each after its mark: `+`, `-` or a space. */
export function linesOf({ name, texts }) {
  const [old, fresh] = texts.map((text) => sideOf(text, name));
  // One new instruction renumbers all that follow. So numbers count only if nothing else differs.
  const loosen = ({ keys }) => keys.map((key) => key.replace(LOCAL_NUMBER, (word) => (word[0] === '"' ? word : "%")));
  const loose = [loosen(old), loosen(fresh)];
  const steps = diff(...(areEqual(...loose) ? [old.keys, fresh.keys] : loose));
  return steps.map(([mark, index]) => `${mark} ${(mark === "-" ? old : fresh).lines[index]}`);
}
