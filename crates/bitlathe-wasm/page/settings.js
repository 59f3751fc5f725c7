// Reads the controls as the options and the flags of a recipe.

import { byId } from "./dom.js";

const [OLDEST_TARGET, NEWEST_TARGET] = [7, 23];
const HAVE_CONTROLS = ["keep-kernels", "simplify", "strip-debug", "passes", "bind", "to", "lib", "libraries"];
const NAME_FILES = ["override", "archive", "report"];

const controls = byId("settings").elements;
const wordsOf = (control) => control.value.split(/\s+/).filter(Boolean);

for (let release = NEWEST_TARGET; release >= OLDEST_TARGET; release -= 1) {
  controls.to.add(new Option(`Bitcode for LLVM ${release}`, `llvm-${release}`));
}

export function readOptions() {
  return {
    keepKernels: controls.keepKernels.checked,
    stripDebug: controls.stripDebug.checked,
    bind: wordsOf(controls.bind),
    passes: controls.passes.value.trim(),
    simplify: controls.simplify.checked,
    to: controls.to.value || undefined,
  };
}

/** Each flag's name, with its list of values. It throws if a word is no flag that the page can take. */
export function readFlags() {
  const flags = new Map();
  for (const word of wordsOf(controls.flags)) {
    const [, name, value = true] = /^--?([a-z][a-z-]*)(?:=(.*))?$/.exec(word) ?? [];
    if (!name) throw new Error(`Flags: write \`${word}\` as --NAME or --NAME=VALUE.`);
    if (HAVE_CONTROLS.includes(name)) throw new Error(`Flags: --${name} has a control of its own.`);
    if (NAME_FILES.includes(name)) throw new Error(`Flags: --${name} names a file, so only the command takes it.`);
    flags.set(name, [...(flags.get(name) ?? []), value]);
  }
  return Object.fromEntries(flags);
}
