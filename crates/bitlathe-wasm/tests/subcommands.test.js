// What the package has of the command beyond a plain link, with the native command as the judge.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Library, dump, init, link, read, rewrite, symbols, verify } from "bitlathe";

import { BUILTINS, KERNEL, SPIR_KERNEL, assertSameBytes, command, file, inProject, refusal, saved } from "./setting.js";

await init();

test("an override replaces a definition", () => {
  const [first, second] = [saved("a.ll", "@a = global i8 1"), saved("b.ll", "@a = global i8 2")];
  assert.equal(refusal(() => link([file(first), file(second)])).kind, "duplicate");
  assertSameBytes(link([file(first)], { override: [file(second)] }).bitcode(), command("link", first, "--override", second));
});

test("each target gives the command's bytes", () => {
  for (const to of ["nvvm", "llvm-7", "llvm-14", "llvm-23"]) {
    const module = link([file(KERNEL)], { libraries: [new Library(file(BUILTINS))], keepKernels: true, to });
    assertSameBytes(module.bitcode(), command("link", KERNEL, "--lib", BUILTINS, "--keep-kernels", `--to=${to}`));
  }
  const path = saved("store.ll", SPIR_KERNEL);
  assertSameBytes(rewrite(file(path), { to: "spirv" }).spirv(), command("opt", path, "--to=spirv"));
  assert.match(refusal(() => rewrite(file(KERNEL)).spirv()).message, /is not spir/);
});

test("a module is an input, and tells its release and its target", () => {
  const older = rewrite(rewrite(file(KERNEL)).extractKernel("saxpy"), { to: "llvm-14" });
  assert.deepEqual([older.release, older.triple, older.kernels().length], ["14", "nvptx64-unknown-nvidiacl", 1]);
  assert.ok(older.text().includes(`target datalayout = "${older.dataLayout}"`));
});

/** An offload bundle: a magic string, a count, and for each image its offset, its size and its target. */
function bundle(images) {
  const number = (value) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
  const targets = Object.keys(images).map((arch) => `hip-amdgcn-amd-amdhsa--${arch}`);
  let offset = 32 + 24 * targets.length + targets.join("").length;
  const entries = Object.values(images).flatMap(({ length }, index) => {
    offset += length;
    return [number(offset - length), number(length), number(targets[index].length), Buffer.from(targets[index])];
  });
  return Buffer.concat([Buffer.from("__CLANG_OFFLOAD_BUNDLE__"), number(targets.length), ...entries, ...Object.values(images)]);
}

test("arch chooses among the images of a bundle", () => {
  const both = bundle({ gfx90a: readFileSync(KERNEL), gfx1100: readFileSync(BUILTINS) });
  assert.match(refusal(() => rewrite(both)).message, /gfx1100.*gfx90a/s);
  assertSameBytes(rewrite(both, { arch: "gfx1100" }).bitcode(), command("opt", BUILTINS));
});

test("extraction by symbol gives the command's bytes", () => {
  const module = read(file(BUILTINS));
  const same = (chosen, options, ...flags) => assertSameBytes(module.extract(chosen, options).bitcode(), command("extract", BUILTINS, ...flags));
  same(["_Z3madfff"], {}, "--func=_Z3madfff");
  same([module.globals().findIndex(({ name }) => name === "_Z3madfff")], { delete: true }, "--func=_Z3madfff", "--delete");
  same([/^_Z\d+get_/g, "_Z3madfff"], {}, String.raw`--rfunc=^_Z\d+get_`, "--func=_Z3madfff");
  same([/normalize/], { recursive: true }, "--rfunc=normalize", "--recursive");

  const table = read("@table = constant i8 7  define ptr @f() { ret ptr @table }");
  const keepsTable = (keepConstInit) => table.extract(["f"], { keepConstInit }).globals()[0].defined;
  assert.deepEqual([keepsTable(false), keepsTable(true)], [false, true]);
  for (const absent of ["_Z3madff", /absent/, 10_000]) assert.equal(refusal(() => module.extract([absent])).kind, "not-found");
  assert.equal(refusal(() => module.extract([], { recurse: true })).kind, "invalid-argument");
  for (const misused of ["f", [null], [-1]]) assert.throws(() => module.extract(misused), TypeError);
});

test("symbols and dumps are the command's", () => {
  const archive = inProject("corpus/containers/gnu.a");
  const lines = symbols(file(archive)).flatMap(({ member, symbols: listed }) => listed.map(({ name, letter }) => `${member} ${name} ${letter}`));
  const wanted = [...command("nm", "-AP", archive).toString().matchAll(/\[(.*)\]: (\S+ \S)/g)];
  assert.deepEqual(lines, wanted.map(([, member, symbol]) => `${member} ${symbol}`));
  assert.ok(lines.length > 1);
  const local = { name: "a", letter: "d", defined: true, external: false };
  assert.deepEqual(symbols("@a = internal global i8 0"), [{ member: null, symbols: [local] }]);

  assert.equal(dump(file(KERNEL)), command("dump", KERNEL).toString());
  assert.equal(dump(file(KERNEL), { records: true }), command("dump", KERNEL, "--records").toString());
});

test("verify lists every fault of a module that can still be read", () => {
  const broken = "define i8 @f() { %a = add i8 %a, 1  ret i8 %a }  define i8 @g() { %b = add i8 %b, 1  ret i8 %b }";
  const { kind, symbols: faulty } = refusal(() => verify(broken));
  assert.deepEqual([kind, faulty], ["invalid", ["f", "g"]]);
  assert.match(read(broken).textOf("g"), /%b = add i8 %b, 1/);
  assert.equal(verify(file(KERNEL)), undefined);
});

test("the graph tells where each global came from, what keeps it and what it uses", () => {
  const program = "@entry = global [2 x ptr] [ptr @own, ptr @wanted]  @own = internal global ptr @wanted  @wanted = external global ptr";
  const library = new Library({ name: "lib.ll", data: "@wanted = global ptr @absent  @absent = external global i8  @idle = global i8 0" });
  const module = link([{ name: "main.ll", data: program }], { libraries: [library] });
  const graph = module.graph();
  const facts = ({ name, linkage, origin, taken, missing, keptBy }) => [name, [linkage, origin, taken, missing, graph[keptBy]?.name]];
  assert.deepEqual(Object.fromEntries(graph.map(facts)), {
    entry: ["external", "main.ll", false, false, undefined],
    own: ["internal", "main.ll", false, false, "entry"],
    wanted: ["external", "lib.ll", true, false, undefined],
    absent: ["external", "lib.ll", false, true, "wanted"],
  });
  assert.deepEqual(module.uses("entry").map((index) => graph[index].name), ["own", "wanted"]);
  assert.equal(module.textOf("own"), "@own = internal global ptr @wanted\n");
  assert.equal(refusal(() => module.textOf(graph.length)).kind, "not-found");
});
