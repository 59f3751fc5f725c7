// The npm package in Node, with the native command as the judge.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";

import { Library, demangle, init, link, rewrite } from "bitlathe";

import { BUILTINS, KERNEL, LIBCLC, assertSameBytes, command, file, inProject, refusal } from "./setting.js";

assert.throws(() => rewrite(""), /await init/);
await assert.rejects(init(new Uint8Array(8)), WebAssembly.CompileError);
await Promise.all([init(), init()]);

const mainJob = (library) => link([file(KERNEL)], { libraries: [library], keepKernels: true });

test("a link with libclc gives the command's bytes", () => {
  const library = new Library(file(LIBCLC));
  for (const kernel of [KERNEL, inProject("corpus/kernel-14.bc")]) {
    const module = link([file(kernel)], { libraries: [library], keepKernels: true });
    assertSameBytes(module.bitcode(), command("link", kernel, "--lib", LIBCLC, "--keep-kernels"));
    assert.ok(module.globals().find(({ name }) => name === "_Z3madfff").defined);
  }
});

test("all of libclc is rewritten to the command's bytes", () => {
  const module = rewrite(file(LIBCLC), { passes: ["expand-constexprs", "globaldce"] });
  assertSameBytes(module.bitcode(), command("opt", LIBCLC, "--passes=expand-constexprs,globaldce"));
  module.free();
});

test("bitcode and text of every release give the command's bytes and text", () => {
  const names = readdirSync(inProject("corpus/releases")).filter((name) => /\.(bc|ll)$/.test(name));
  assert.ok(names.length > 30);
  for (const path of names.map((name) => inProject(`corpus/releases/${name}`))) {
    const module = rewrite(file(path));
    assertSameBytes(module.bitcode(), command("opt", path));
    assert.equal(module.text(), command("opt", path, "-S").toString());
  }
});

test("archives and objects are inputs", () => {
  for (const path of ["gnu.a", "half.rlib", "elf.o", "wasm.o"].map((name) => inProject(`corpus/containers/${name}`))) {
    assertSameBytes(rewrite(file(path)).bitcode(), command("opt", path));
  }
});

test("kernels, extraction and reports match the command's", () => {
  const module = rewrite(file(KERNEL));
  assert.deepEqual(module.kernels(), JSON.parse(command("kernels", KERNEL, "--json")));
  assertSameBytes(module.extractKernel("saxpy").bitcode(), command("extract", KERNEL, "--kernel=saxpy"));
  assertSameBytes(module.extractKernel(1).bitcode(), command("extract", KERNEL, "--kernel-index=1"));

  const path = inProject("corpus/releases/features-19.bc");
  const report = JSON.parse(command("opt", path, "--passes=merge-globals", "--report=-", "--disable-output"));
  assert.ok(report["merge-globals"].size > 0);
  assert.deepEqual(rewrite(file(path), { passes: ["merge-globals"] }).report(), report);
});

test("a module says why it holds a symbol, and what was suspect", () => {
  const module = mainJob(new Library(file(BUILTINS)));
  assert.deepEqual(module.why("_Z4sqrtf").slice(-3), ["_Z9normalizeDv4_f", "_Z6lengthDv4_f", "_Z4sqrtf"]);
  assert.equal(demangle("_Z4sqrtf"), "sqrt(float)");
  assert.deepEqual(module.warnings, []);
  const [warning] = link([file(KERNEL), 'target triple = "spir64"']).warnings;
  assert.equal(warning.kind, "architecture");
  assert.match(warning.message, /spir64/);

  const odd = rewrite('@"a b\\0A" = global i8 0');
  assert.deepEqual(odd.globals(), [{ name: "a b\\0A", kind: "variable", defined: true }]);
  assert.deepEqual(odd.why("a b\\0A"), ["a b\\0A"]);
});

test("every option in the types is known", () => {
  const types = readFileSync(new URL("node_modules/bitlathe/index.d.ts", import.meta.url), "utf8");
  const interfaces = types.match(/interface \w+Options [^}]*/g).join("");
  const keys = [...interfaces.matchAll(/^ {2}(\w+)\?:/gm)].map(([, key]) => key).filter((key) => key !== "libraries");
  assert.ok(keys.length > 20);
  for (const key of keys) assert.doesNotMatch(refusal(() => link([], { [key]: "x" })).message, /there is no option/);
  assert.match(refusal(() => link([], { keepKernel: true })).message, /there is no option `keep-kernel`/);
});

test("bytes are taken from any view", () => {
  const bytes = new Uint8Array(readFileSync(KERNEL));
  const padded = new Uint8Array([0, ...bytes, 0]);
  for (const data of [bytes.buffer, padded.subarray(1, -1), new DataView(padded.buffer, 1, bytes.length)]) {
    assertSameBytes(rewrite(data).bitcode(), command("opt", KERNEL));
  }
});

test("a refusal has a kind, a file and symbols, and harms nothing", () => {
  const library = new Library(file(BUILTINS));
  const want = Buffer.from(mainJob(library).bitcode());
  const cut = { name: "cut.bc", data: readFileSync(KERNEL).subarray(0, 200) };
  const { kind, file: name } = refusal(() => link([cut], { libraries: [library] }));
  assert.deepEqual([kind, name], ["malformed", "cut.bc"]);
  assert.equal(refusal(() => new Library(new Uint8Array())).message, "library: the file is empty");
  assert.equal(refusal(() => rewrite("define")).kind, "syntax");
  const terse = rewrite(file(KERNEL), { maxTextSize: 10 });
  assert.deepEqual([refusal(() => terse.text()).kind, refusal(() => terse.kernels()).kind], ["limit", "limit"]);
  assert.equal(refusal(() => rewrite(file(KERNEL), { maxInputSize: "1K" })).kind, "limit");
  assert.equal(refusal(() => rewrite(file(KERNEL), { passes: ["loop-vectorize"] })).kind, "invalid-argument");
  assert.equal(refusal(() => rewrite(file(KERNEL)).extractKernel("absent")).kind, "not-found");
  const missing = refusal(() => link([file(KERNEL)], { keep: ["saxpy"], noUndefined: true }));
  assert.deepEqual([missing.kind, missing.symbols.toSorted()], ["undefined", ["_Z13get_global_idj", "_Z3madfff"]]);
  assertSameBytes(mainJob(library).bitcode(), want);
});

test("a refusal keeps its place and its cause", () => {
  const { line, column, bitOffset, symbols, cause } = refusal(() => rewrite("define void @f() {\n  ret vod\n}"));
  assert.deepEqual([line, column, bitOffset, symbols], [2, 7, undefined, ["f"]]);
  assert.match(cause.message, /^2:7/);
  assert.ok(refusal(() => rewrite(readFileSync(KERNEL).subarray(0, 200))).bitOffset > 0);
});

test("binding and simplifying give the command's bytes", () => {
  const options = { libraries: [new Library(file(LIBCLC))], keepKernels: true, bind: ["saxpy:0=2.5"], simplify: true };
  const want = command("link", KERNEL, "--lib", LIBCLC, "--keep-kernels", "--bind=saxpy:0=2.5", "--simplify");
  assertSameBytes(link([file(KERNEL)], options).bitcode(), want);
});

test("a member of an archive is taken whole", () => {
  const [program, member] = ["@p = global ptr @a @a = external global i8", "@a = global i8 1 @beside = global i8 2"];
  const names = (library) => link([program], { libraries: [library] }).globals().map(({ name }) => name).toSorted();
  assert.deepEqual(names(Library.archive(member)), ["a", "beside", "p"]);
  assert.deepEqual(names(new Library(member)), ["a", "p"]);
});

test("nesting up to the limit fits the stack", () => {
  const nested = (depth) => `@g = global i64 ${"add (i64 ptrtoint (ptr @g to i64), i64 ".repeat(depth)}1${")".repeat(depth)}`;
  assert.match(rewrite(rewrite(nested(1000)).bitcode()).text(), /add \(/);
  assert.equal(refusal(() => rewrite(nested(100_000))).kind, "limit");
});

test("misuse is a TypeError", () => {
  const [library, module] = [new Library(file(BUILTINS)), rewrite(file(KERNEL))];
  for (const kernel of [-1, 0.5, 2 ** 32, undefined]) assert.throws(() => module.extractKernel(kernel), TypeError);
  assert.throws(() => link(readFileSync(KERNEL)), TypeError);
  assert.throws(() => link([null]), TypeError);
  assert.throws(() => link([file(KERNEL)], { libraries: [file(BUILTINS)] }), TypeError);
  assert.throws(() => link([file(KERNEL)], { define: { a: 1 } }), TypeError);
  for (const handle of [library, library, module]) handle.free();
  assert.throws(() => mainJob(library), /Library has been freed/);
  assert.throws(() => module.text(), /Module has been freed/);
});
