// The entry point `bitlathe/link`, with the native command as the judge.

import assert from "node:assert/strict";
import fs, { readdirSync } from "node:fs";
import { basename } from "node:path";
import { mock, test } from "node:test";

import { Library, init, link as linkAsAsked, loadFull } from "bitlathe/link";

import { BUILTINS, KERNEL, LIBCLC, SPIR_KERNEL, assertSameBytes, command, file, inProject, refusal, saved } from "./setting.js";

const reads = mock.method(fs, "readFileSync");
const loadedFiles = () => reads.mock.calls.map((call) => basename(String(call.arguments[0]))).filter((name) => name.endsWith(".wasm"));
await init();

const link = (inputs, options) => linkAsAsked(inputs, { disableVerify: true, ...options });
const assembled = (text) => command("as", saved("in.ll", text), "-o", "-");

test("a link with libclc gives the command's bytes", () => {
  const libraries = [new Library(file(LIBCLC))];
  for (const kernel of [KERNEL, inProject("corpus/kernel-14.bc")]) {
    const module = link([file(kernel)], { libraries, keepKernels: true, stripDebug: true });
    assertSameBytes(module.bitcode(), command("link", kernel, "--lib", LIBCLC, "--keep-kernels", "--strip-debug"));
    assert.equal(module.why("_Z3madfff")[0], "saxpy");
  }
});

test("bitcode of every release is raised to the command's bytes", () => {
  const names = readdirSync(inProject("corpus/releases")).filter((name) => /^sample.*\.bc$/.test(name));
  assert.ok(names.length > 20);
  for (const path of names.map((name) => inProject(`corpus/releases/${name}`))) {
    assertSameBytes(link([file(path)], { llvm: 23 }).bitcode(), command("link", path, "--llvm=23"));
  }
});

test("damaged bitcode and undefined symbols are refused", () => {
  assert.equal(refusal(() => link([file(KERNEL).data.subarray(0, 200)])).kind, "malformed");
  const { symbols } = refusal(() => link([file(KERNEL)], { keep: ["saxpy"], noUndefined: true }));
  assert.deepEqual(symbols.toSorted(), ["_Z13get_global_idj", "_Z3madfff"]);
});

test("what the small build lacks is refused by name", () => {
  assert.match(refusal(() => link(["@a = global i8 0"])).message, /IR text needs/);
  assert.match(refusal(() => link([file(inProject("corpus/containers/gnu.a"))])).message, /archives need/);
  assert.throws(() => linkAsAsked([file(KERNEL)]), /has no verifier/);
  for (const key of ["passes", "bind", "simplify", "to", "verifyEach"]) {
    assert.throws(() => link([file(KERNEL)], { [key]: "x" }), new RegExp(`${key} needs the full build`));
  }
});

test("the rest is loaded only on request, and takes a linked module", async () => {
  const linked = link([assembled(SPIR_KERNEL)]);
  assert.deepEqual(loadedFiles(), ["link-core_bg.wasm"]);
  const full = await loadFull();
  assert.deepEqual(loadedFiles(), ["link-core_bg.wasm", "core_bg.wasm"]);

  const spirv = full.rewrite(linked, { bind: ["store:value=4"], simplify: true, to: "spirv" }).spirv();
  assertSameBytes(spirv, command("opt", saved("linked.bc", linked.bitcode()), "--bind=store:value=4", "--simplify", "--to=spirv"));
  assert.throws(() => full.link([file(KERNEL)], { libraries: [new Library(file(BUILTINS))] }), /the same entry point/);
});
