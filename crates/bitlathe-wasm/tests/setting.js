// What the tests share. `.ci/steps/2-wasm.sh` installs the packed package here, and sets the variables.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export function variable(name) {
  assert.ok(process.env[name], `set ${name}`);
  return process.env[name];
}

/** The path of a file, from the project's root. */
export function inProject(path) {
  return fileURLToPath(new URL(`../../../${path}`, import.meta.url));
}

/** What the native command prints. */
export function command(...words) {
  return execFileSync(variable("BITLATHE"), words, { maxBuffer: 1 << 28, stdio: "pipe" });
}

export function assertSameBytes(got, want) {
  assert.ok(want.length > 0 && want.equals(Buffer.from(got)), `${got.length} bytes differ from the ${want.length} wanted`);
}
