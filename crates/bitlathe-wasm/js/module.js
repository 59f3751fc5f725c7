// What the result of a job can do only in the full build.

import { BitlatheError, expect } from "./errors.js";
import { withHandle } from "./handles.js";
import { LinkedModule } from "./linked-module.js";

export class Module extends LinkedModule {
  spirv() {
    return withHandle(this, (handle) => handle.spirv());
  }

  text() {
    return withHandle(this, (handle) => handle.text());
  }

  kernels() {
    return JSON.parse(withHandle(this, (handle) => handle.kernels()));
  }

  report() {
    return JSON.parse(withHandle(this, (handle) => handle.report()));
  }

  textOf(global) {
    return withHandle(this, (handle) => handle.text_of(positionOf(handle, global)));
  }

  uses(global) {
    return [...withHandle(this, (handle) => handle.uses(positionOf(handle, global)))];
  }

  graph() {
    const [nodes, keysByFile] = JSON.parse(withHandle(this, (handle) => handle.graph()));
    const files = new Map(keysByFile.map(([file, key]) => [key, file]));
    const globals = this.globals();
    return nodes.map((node, index) => ({ ...globals[index], ...node, origin: files.get(node.origin) ?? null }));
  }

  extractKernel(kernel) {
    expect(isIndex(kernel) || typeof kernel === "string", "a kernel must be a name or an index");
    const extract = (handle) => (isIndex(kernel) ? handle.extract_at(kernel) : handle.extract_named(kernel));
    return withHandle(this, (handle, engine) => new Module(engine, extract(handle)));
  }

  extract(symbols, { delete: deletes = false, recursive = false, keepConstInit = false, ...unknown } = {}) {
    expect(Array.isArray(symbols), "the symbols must be an array");
    for (const key of Object.keys(unknown)) throw refusal("invalid-argument", `there is no option \`${key}\``);
    const switches = [deletes, recursive, keepConstInit];
    expect(switches.every((it) => typeof it === "boolean"), "delete, recursive and keepConstInit must be true or false");

    const names = this.globals().map(({ name }) => name);
    const named = new Map(names.flatMap((name, position) => (name ? [[name, position]] : [])));
    return withHandle(this, (handle, engine) => {
      const choose = (it) => (it instanceof RegExp ? matching(names, it) : (named.get(it) ?? positionOf(handle, it)));
      return new Module(engine, handle.extract(Uint32Array.from(symbols.flatMap(choose)), ...switches));
    });
  }
}

const isIndex = (value) => typeof value === "number" && value === value >>> 0;
const refusal = (kind, message) => new BitlatheError({ kind, message });

function positionOf(handle, global) {
  if (typeof global === "string") return handle.position_of(global);
  expect(isIndex(global), "a global must be a name or an index");
  if (global >= handle.global_count()) throw refusal("not-found", `the module has no global at index ${global}`);
  return global;
}

function matching(names, pattern) {
  // Unlike `test`, `search` keeps no state in a pattern that has the flag `g`.
  const positions = names.flatMap((name, position) => (name.search(pattern) < 0 ? [] : [position]));
  if (positions.length === 0) throw refusal("not-found", `no symbol matches ${pattern}`);
  return positions;
}
