// Keeps wasm-bindgen's handles private, and refuses one that has been freed.

import { expect } from "./errors.js";

/** The engine and the handle behind each Library and Module that has not been freed. */
const held = new WeakMap();

export function hold(owner, engine, handle) {
  held.set(owner, { engine, handle });
  return owner;
}

/** Calls `action` with the handle behind `owner`, and with its engine. */
export function withHandle(owner, action) {
  expect(held.has(owner), `this ${owner.constructor.name} has been freed`);
  const { engine, handle } = held.get(owner);
  return engine.call(() => action(handle, engine));
}

export function free(owner) {
  held.get(owner)?.handle.free();
  held.delete(owner);
}
