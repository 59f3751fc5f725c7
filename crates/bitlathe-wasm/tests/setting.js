// What the tests share. `.ci/steps/2-wasm.sh` installs the packed package here, and sets the variables.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { BitlatheError } from "bitlathe/link";

export function variable(name) {
  assert.ok(process.env[name], `set ${name}`);
  return process.env[name];
}

/** The path of a file, from the project's root. */
export function inProject(path) {
  return fileURLToPath(new URL(`../../../${path}`, import.meta.url));
}

export const [KERNEL, BUILTINS, LIBCLC] = [inProject("corpus/kernel.bc"), inProject("corpus/builtins.bc"), variable("LIBCLC")];

export const SPIR_KERNEL = `target triple = "spir64"
define spir_kernel void @store(ptr addrspace(1) %out, i32 %value) {
  %twice = add i32 %value, %value
  store i32 %twice, ptr addrspace(1) %out
  ret void
}`;

/** A file as an input. */
export const file = (path) => ({ name: path, data: readFileSync(path) });

const scratch = mkdtempSync(join(tmpdir(), "bitlathe-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** Writes a file in a new folder, and gives its path. */
export function saved(name, content) {
  const path = join(mkdtempSync(join(scratch, "folder-")), name);
  writeFileSync(path, content);
  return path;
}

/** The BitlatheError that `action` throws. */
export function refusal(action) {
  try {
    action();
  } catch (error) {
    assert.ok(error instanceof BitlatheError && error instanceof Error, error);
    return error;
  }
  return assert.fail("it was not refused");
}

/** What the native command prints. */
export function command(...words) {
  return execFileSync(variable("BITLATHE"), words, { maxBuffer: 1 << 28, stdio: "pipe" });
}

export function assertSameBytes(got, want) {
  assert.ok(want.length > 0 && want.equals(Buffer.from(got)), `${got.length} bytes differ from the ${want.length} wanted`);
}
