// The entry point `bitlathe/link`, which only links, and loads the rest on request. link.d.ts describes it.

import { Engine } from "./engine.js";
import { expect } from "./errors.js";
import * as core from "./link-core.js";
import { LinkedModule } from "./linked-module.js";
import { linkerFor } from "./linker.js";

const engine = new Engine(core, () => new URL("link-core_bg.wasm", import.meta.url));
const linker = linkerFor(engine, LinkedModule);

export { BitlatheError } from "./errors.js";
export const { Library } = linker;

export function link(inputs, options = {}) {
  const key = ["passes", "bind", "simplify", "to", "verifyEach"].find((name) => options[name] !== undefined);
  expect(!key, `${key} needs the full build: give the linked module to \`rewrite\` of \`await loadFull()\``);
  expect(
    options.disableVerify === true,
    "bitlathe/link has no verifier: pass `disableVerify: true`, and use `verify` of `await loadFull()` where you need one",
  );
  return linker.link(inputs, options);
}

export function init(source) {
  return engine.init(source);
}

export async function loadFull(source) {
  const full = await import("./index.js");
  await full.init(source);
  return full;
}
