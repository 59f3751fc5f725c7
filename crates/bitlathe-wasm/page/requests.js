// In the worker: what the page can ask.

import { demangle } from "./bitlathe/index.js";
import { changedEntries, linesOf } from "./compare.js";
import { make } from "./modules.js";

const messagesOf = (module) => module.warnings.map(({ message }) => message);

/** All that the views need up front. A symbol's `label` is its name as its source spells it. */
export async function open(wanted) {
  const { recipe, module } = await make(wanted);
  const label = (name) => demangle(name) ?? (name || "(unnamed)");
  return {
    recipe,
    release: module.release,
    triple: module.triple,
    warnings: messagesOf(module),
    kernels: module.kernels(),
    layout: module.report()["merge-globals"],
    symbols: module.graph().map((symbol, index) => ({ ...symbol, index, label: label(symbol.name) })),
  };
}

export async function detail(recipe, index) {
  const { module } = await make(recipe);
  return { text: module.textOf(index), uses: module.uses(index) };
}

/** Each pair of a user and what it uses, among the symbols with these indices. */
export async function edges(recipe, indices) {
  const { module } = await make(recipe);
  const among = new Set(indices);
  return indices.flatMap((user) => module.uses(user).filter((used) => among.has(used)).map((used) => [user, used]));
}

export async function save(wanted, asText) {
  const { recipe, module } = await make(wanted);
  const content = asText ? module.text() : recipe.options.to === "spirv" ? module.spirv() : module.bitcode();
  return { recipe, warnings: messagesOf(module), blob: new Blob([content], { type: "application/octet-stream" }) };
}

/** The same work under another name, so that the page can cancel a trial and never a download. */
export const trySave = save;

let compared;

async function compare({ before, after }) {
  const key = JSON.stringify([before, after]);
  const [old, fresh] = [await make(before), await make(after)];
  if (compared?.key !== key) compared = { key, changes: changedEntries(old.module.text(), fresh.module.text()) };
  return compared.changes;
}

/** What one of the recipe's steps added, removed or changed. */
export async function changes(step) {
  return (await compare(step)).map(({ name, state }, index) => ({ index, name, state, label: demangle(name) ?? name }));
}

export async function changedLines(step, index) {
  return linesOf((await compare(step))[index]);
}
