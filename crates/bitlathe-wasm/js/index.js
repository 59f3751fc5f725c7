// The entry point `bitlathe`, which has everything. index.d.ts describes it.

import * as core from "./core.js";
import { Engine } from "./engine.js";
import { expect } from "./errors.js";
import { nameAndBytes } from "./inputs.js";
import { linkerFor } from "./linker.js";
import { Module } from "./module.js";

const engine = new Engine(core, () => new URL("core_bg.wasm", import.meta.url));

export { BitlatheError } from "./errors.js";
export const { Library, link } = linkerFor(engine, Module);

export function init(source) {
  return engine.init(source);
}

export function read(input, options = {}) {
  return engine.withJob(options, (job) => new Module(engine, job.read(...nameAndBytes(input, "input"))));
}

export function rewrite(input, options = {}) {
  return engine.withJob(options, (job) => new Module(engine, job.rewrite(...nameAndBytes(input, "input"))));
}

export function verify(input, options = {}) {
  engine.withJob(options, (job) => job.verify(...nameAndBytes(input, "input")));
}

export function symbols(input, options = {}) {
  return JSON.parse(engine.withJob(options, (job) => job.symbols(...nameAndBytes(input, "input"))));
}

export function dump(input, { records = false, ...options } = {}) {
  expect(typeof records === "boolean", "records must be true or false");
  return engine.withJob(options, (job) => job.dump(...nameAndBytes(input, "input"), records));
}

export function demangle(symbol) {
  expect(typeof symbol === "string", "a symbol must be a string");
  return engine.call(() => core.demangle(symbol));
}
