// The page in Chromium. With SCREENSHOT=FILE, it also takes the picture for the README.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";

import { ADDRESS, add, download, drop, enter, open, sees, trySample } from "./browser.js";
import { BUILTINS, KERNEL, LIBCLC, SPIR_KERNEL, assertSameBytes, command, saved } from "./setting.js";

const SAMPLE_JOB = ["link", KERNEL, "--lib", BUILTINS, "--keep-kernels"];
const texts = (page, selector) => page.locator(selector).allTextContents();
const tab = (page, name) => page.getByRole("tab", { name }).click();

test("a kernel links with libclc to the command's bytes and text", async (context) => {
  const page = await open(context);
  await add(page, "program", KERNEL);
  await sees(page, "#status", /^2 kernels, .* 5 undefined$/);
  await sees(page, "#graph .missing", "mad");

  await add(page, "libraries", LIBCLC);
  await sees(page, "#graph .taken", "mad");
  const job = ["link", KERNEL, "--lib", LIBCLC, "--keep-kernels"];
  assertSameBytes(await download(page), command(...job));
  assert.equal((await download(page, "Download text")).toString(), command(...job, "-S").toString().replace(KERNEL, "kernel.bc"));
  await tab(page, "Kernels");
  await sees(page, "#kernel-list li", /shade.*work group 64 × 1 × 1.*float4\*/);
});

test("the graph draws what keeps each symbol", async (context) => {
  const page = await open(context);
  await trySample(page);
  await page.getByRole("button", { name: "sqrt(float), taken" }).click();
  await sees(page, "#detail", /taken from builtins\.bc.*Kept byshade→.*→normalize→length.*define .*@_Z4sqrtf/s);
  await page.locator("#graph path.other").first().waitFor({ state: "attached" });
  const nodes = await page.locator("#graph button").count();
  assert.deepEqual([await page.locator("#graph path:not(.other)").count(), await page.locator("#graph path.lit").count()], [nodes - 2, 4]);
  await sees(page, "#save-status", "bytes");
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });

  await page.getByLabel("Search symbols").fill("sqrt");
  assert.deepEqual((await texts(page, "#graph button")).slice(2), ["normalize", "length", "sqrt"]);
});

test("every library counts until it is removed, even one with the same name", async (context) => {
  const page = await open(context);
  const program = "declare void @a()  declare void @b()  define spir_kernel void @k() { call void @a()  call void @b()  ret void }";
  await drop(page, "Program", "k.ll", program);
  await add(page, "libraries", saved("lib.ll", "define void @a() { ret void }"));
  await sees(page, "#status", "1 taken, 1 undefined");
  await add(page, "libraries", saved("lib.ll", "define void @b() { unreachable }"));
  await sees(page, "#status", "2 taken, 0 undefined");
  assert.deepEqual(await texts(page, "#libraries li span"), ["lib.ll", "lib.ll (2)"]);
  await page.getByRole("button", { name: "Remove lib.ll", exact: true }).click();
  await sees(page, "#graph .missing", /^a$/);
});

test("the program's own static functions are not taken, even when the link renames them", async (context) => {
  const page = await open(context);
  const calling = (name) => `define internal void @own() { ret void }  define spir_kernel void @${name}() { call void @own()  call void @f()  ret void }`;
  await add(page, "program", ...["k", "l"].map((name) => saved(`${name}.ll`, `declare void @f()  ${calling(name)}`)));
  await drop(page, "Libraries", "lib.ll", "define void @f() { ret void }");
  await sees(page, "#status", "5 functions, 0 variables, 1 taken");
  await tab(page, "Symbols");
  await page.getByLabel("Kind of symbol").selectOption("taken");
  assert.deepEqual(await texts(page, "#symbol-list button span:first-child"), ["f"]);
});

test("a download is of what the settings say, even when they were typed just now", async (context) => {
  const page = await open(context);
  await trySample(page);
  await page.getByLabel("Passes").fill("inline<all>,globaldce");
  const bytes = await download(page);
  assertSameBytes(bytes, command(...SAMPLE_JOB, "--passes=inline<all>,globaldce"));
  assert.ok(!bytes.equals(command(...SAMPLE_JOB)));

  await enter(page, "Passes", "unroll");
  await sees(page, "#error", "there is no pass `unroll`");
  await page.getByRole("button", { name: "Download", exact: true }).click();
  await sees(page, "#save-error", "there is no pass `unroll`");
});

test("the command that the page shows gives the bytes that it saves", async (context) => {
  const page = await open(context);
  await trySample(page);
  await page.getByLabel("Simplify").check();
  await enter(page, "Bind", "saxpy:0=2.5");
  await enter(page, "Passes", "function(mem2reg,dce)");
  await enter(page, "Flags", "--no-undefined --keep=unused");
  await page.getByLabel("Target").selectOption("llvm-14");
  await page.getByText("As a command").click();
  await sees(page, "#command pre", "--to=llvm-14");
  const script = `bitlathe() { "$BITLATHE" "$@"; }; ${(await texts(page, "#command pre"))[0].replace(/linked\.bc$/, "-")}`;
  assertSameBytes(await download(page), execFileSync("bash", ["-c", script], { cwd: dirname(KERNEL) }));

  await enter(page, "Flags", "--arch gfx90a");
  await sees(page, "#error", "write `gfx90a` as --NAME or --NAME=VALUE");
});

test("each of the command's targets can be saved for, and one that refuses says why", async (context) => {
  const page = await open(context);
  const releases = (await page.getByLabel("Target").evaluate(({ options }) => [...options].map(({ value }) => value))).slice(3);
  assert.throws(() => command("opt", KERNEL, "--to=x"), new RegExp(`spirv, nvvm, and ${releases.at(-1)} to ${releases[0]}\\b`));

  await trySample(page);
  await page.getByLabel("Target").selectOption("nvvm");
  assertSameBytes(await download(page), command(...SAMPLE_JOB, "--to=nvvm"));
  await page.getByLabel("Target").selectOption("spirv");
  await sees(page, "#save-error", "is not spir");
  await sees(page, "#graph", "sqrt");

  const path = saved("store.ll", SPIR_KERNEL);
  for (const name of ["kernel.bc", "builtins.bc"]) await page.getByRole("button", { name: `Remove ${name}` }).click();
  await add(page, "program", path);
  await sees(page, "#save-status", "linked.spv");
  assertSameBytes(await download(page), command("link", path, "--keep-kernels", "--to=spirv"));
});

test("each step shows what it changed", async (context) => {
  const page = await open(context);
  await drop(page, "Program", "store.ll", `${SPIR_KERNEL}\ndefine void @idle() { ret void }`);
  await tab(page, "Changes");
  await sees(page, "#change-list summary", "idle removed");
  await enter(page, "Bind", "store:value=4");
  await sees(page, "#change-list ins", "add i32 4, 4");
  await enter(page, "Passes", "sccp,verify");
  await sees(page, "#changes-status", "This step changed nothing");
  await page.getByLabel("Step").selectOption("Pass 1: sccp");
  await sees(page, "#change-list ins", "store i32 8");
  assert.deepEqual(await texts(page, "#change-list del"), ["-   %twice = add i32 4, 4", "-   store i32 %twice, ptr addrspace(1) %out, align 4"]);
});

test("libclc alone opens for reading in a worker, and any symbol can be found and shown", async (context) => {
  const page = await open(context);
  await add(page, "libraries", LIBCLC);
  await sees(page, "#status", /^0 kernels, 9,\d+ functions/);
  const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  assert.deepEqual([page.workers().length, fetched.filter((name) => name.endsWith(".wasm"))], [1, []]);

  await page.getByRole("button", { name: "Show more" }).click();
  assert.equal(await page.locator("#symbol-list .symbol").count(), 400);
  const names = command("nm", LIBCLC, "--defined-only", "-j").toString().trim().split("\n");
  for (const name of [names[0], names[names.length >> 1], names.at(-1)]) {
    await page.getByLabel("Search symbols").fill(name);
    await page.locator("#symbol-list button").first().click();
    await sees(page, "#detail pre", `@${name}`);
  }
  await page.getByLabel("Search symbols").fill("sin (float)");
  assert.equal((await texts(page, "#symbol-list button"))[0], "sin(float)");
});

test("a program without a kernel is kept whole, and any file can be looked into", async (context) => {
  const page = await open(context);
  await add(page, "program", BUILTINS);
  await sees(page, "#target", "there is no kernel");
  assertSameBytes(await download(page), command("opt", BUILTINS));

  await trySample(page);
  await page.getByLabel("Showing").selectOption("kernel.bc");
  await sees(page, "#symbol-list button", "unused");
  assertSameBytes(await download(page), command(...SAMPLE_JOB));
});

test("a file that was rebuilt must be chosen again, and then takes its old place", async (context) => {
  const page = await open(context);
  const path = saved("store.ll", SPIR_KERNEL);
  await add(page, "program", path);
  await sees(page, "#save-status", "bytes");
  writeFileSync(path, SPIR_KERNEL.replace("@store", "@rebuilt"));
  utimesSync(path, 1, 1);
  await page.getByRole("button", { name: "Download", exact: true }).click();
  await sees(page, "#save-error", "store.ll has changed or gone since you chose it. Choose it again.");
  await add(page, "program", path);
  await sees(page, "#symbol-list", "rebuilt");
  assert.deepEqual(await texts(page, "#programs li span"), ["store.ll"]);
});

test("after Back, the controls agree with the result", async (context) => {
  const page = await open(context);
  await trySample(page);
  await page.getByRole("checkbox", { name: "Keep only" }).uncheck();
  await enter(page, "Passes", "globaldce");
  await page.goto(`${ADDRESS}?elsewhere`);
  await page.goBack();
  await sees(page, "#status", "Add a program");
  assert.deepEqual([await page.getByRole("checkbox", { name: "Keep only" }).isChecked(), await page.getByLabel("Passes").inputValue()], [true, ""]);
});

test("a bad file replaces the result with its cause, until it is removed", async (context) => {
  const page = await open(context);
  await trySample(page);
  for (const content of ["", readFileSync(KERNEL).subarray(0, 200)]) {
    await add(page, "libraries", saved("bad.bc", content));
    await sees(page, "#error", /^bad\.bc: /);
    assert.ok(await page.locator("#result").isHidden());
    await page.getByRole("button", { name: "Remove bad.bc" }).click();
    await sees(page, "#status", "11 taken");
  }
});

test("markup in a name stays text in every view", async (context) => {
  const page = await open(context);
  const program = 'declare void @"<i>f</i>"()  define spir_kernel void @"<i>k</i>"(i8 %"<i>a</i>") { call void @"<i>f</i>"()  ret void }';
  await drop(page, "Program", "<i>p</i>.ll", `${program}  @"<i>g</i>" = global i8 0`);
  for (const [name, selector, text] of [["Why", "#graph", "f"], ["Symbols", "#detail h2", "k"], ["Kernels", "td", "a"], ["Changes", "del", "g"]]) {
    await tab(page, name);
    await sees(page, selector, `<i>${text}</i>`);
  }
  await drop(page, "Libraries", "<i>b</i>.ll", "<i>");
  await sees(page, "#error", "<i>b</i>.ll");
  assert.equal(await page.locator("i").count(), 0);
});

test("the keyboard alone reaches the text of a symbol", async (context) => {
  const page = await open(context);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Tab", "Enter");
  await sees(page, "#status", "11 taken");
  await page.getByLabel("Showing").focus();
  await press("Tab", "Tab", "Tab", "ArrowDown", "ArrowDown", "Enter");
  await sees(page, "#detail h2", "get_global_id");
  await press("Shift+Tab", "Shift+Tab", "ArrowRight", "Enter", "Tab");
  await page.keyboard.type("clamp");
  await press("Tab", "Tab", "Enter");
  await sees(page, "#detail pre", "@_Z5clampfff");
});

test("on a phone no view is wider than the screen, and every button is large enough to tap", async (context) => {
  const page = await open(context, { viewport: { width: 360, height: 740 }, hasTouch: true });
  await trySample(page);
  for (const [name, selector] of [["Why", "#detail pre"], ["Symbols", "#symbol-list"], ["Kernels", "table"], ["Changes", "del"]]) {
    await tab(page, name);
    await sees(page, selector, /./);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, name);
    const heights = await page.locator("button:visible").evaluateAll((buttons) => buttons.map(({ offsetHeight }) => offsetHeight));
    assert.ok(Math.min(...heights) >= 40, name);
  }
});
