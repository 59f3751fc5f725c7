// Turns each form of input into a name and bytes.

import { expect } from "./errors.js";
import { LinkedModule } from "./linked-module.js";

function toBytes(data) {
  if (typeof data === "string") return new TextEncoder().encode(data);
  if (data instanceof LinkedModule) return data.bitcode();
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return data instanceof ArrayBuffer ? new Uint8Array(data) : undefined;
}

export function nameAndBytes(input, defaultName) {
  const bytes = toBytes(input) ?? toBytes(input?.data);
  expect(bytes, `${defaultName} must be bytes, IR text, a Module, or { name, data }`);
  return [String(input.name ?? defaultName), bytes];
}
