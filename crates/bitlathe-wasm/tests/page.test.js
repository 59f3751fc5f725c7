// The page in Chromium. With SCREENSHOT=FILE, it also takes the picture for the README.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, test } from "node:test";

import { chromium } from "playwright-core";

import { assertSameBytes, command, inProject, variable } from "./setting.js";

const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".wasm": "application/wasm" };
const [SITE, KERNEL, LIBCLC] = [variable("SITE"), inProject("corpus/kernel.bc"), variable("LIBCLC")];

const files = new Set(readdirSync(SITE, { recursive: true }).filter(extname));
const server = createServer(({ url }, response) => {
  const name = url.slice(1) || "index.html";
  if (!files.has(name)) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" });
  response.end(readFileSync(join(SITE, name)));
});
await once(server.listen(0, "127.0.0.1"), "listening");
const browser = await chromium.launch({ executablePath: variable("CHROMIUM"), args: ["--disable-gpu", "--disable-quic"] });
after(async () => {
  await browser.close();
  server.close();
});

/** The loaded page, and the requests that it makes from then on. An error in its console fails the test. */
async function open(context) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
  const [complaints, requests] = [[], []];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  context.after(() => page.close().then(() => assert.deepEqual(complaints, [])));
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await page.getByText("Choose a kernel to begin").waitFor();
  page.on("request", (request) => request.url().startsWith("blob:") || requests.push(request.url()));
  return { page, requests };
}

async function drop(page, zone, name, content) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const dropped = new DataTransfer();
      dropped.items.add(new File([new Uint8Array(bytes)], name));
      return dropped;
    },
    [name, [...Buffer.from(content)]],
  );
  await page.getByText(zone, { exact: true }).dispatchEvent("drop", { dataTransfer });
}

async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name }).click()]);
  return readFileSync(await file.path());
}

const row = (page, table, words) => page.locator(`#${table} tbody tr`, { hasText: words }).first().innerText();

test("a dropped kernel links with libclc to the command's bytes, and nothing is sent", async (context) => {
  const { page, requests } = await open(context);
  await drop(page, "Kernel", "kernel.bc", readFileSync(KERNEL));
  assert.match(await row(page, "undefined", "mad("), /saxpy/);

  await page.getByLabel("Libraries").setInputFiles(LIBCLC);
  assert.match(await row(page, "taken", "mad(float, float, float)"), /saxpy/);
  assert.match(await row(page, "kernels", "shade"), /float4\*.*64 × 1 × 1/s);
  assert.match(await page.locator("#text").innerText(), /define .*@saxpy\(/);
  const mainJob = ["link", KERNEL, "--lib", LIBCLC, "--keep-kernels"];
  assertSameBytes(await download(page, "Download bitcode"), command(...mainJob));
  const text = command(...mainJob, "-S").toString().replace(KERNEL, "kernel.bc");
  assert.equal((await download(page, "Download text")).toString(), text);
  assert.deepEqual(requests, []);
});

test("the sample links, and the options apply", async (context) => {
  const { page } = await open(context);
  await page.getByRole("button", { name: "Try a sample" }).click();
  assert.match(await row(page, "taken", "sqrt(float)"), /^sqrt\(float\)\s+shade → .* → normalize → length$/);
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });

  assert.equal(await page.locator("#taken").getByText("exp2").count(), 0);
  await page.getByLabel("Keep only").uncheck();
  assert.match(await row(page, "taken", "exp2(float)"), /entry point/);
  await page.getByLabel("Passes").fill("inline");
  await page.keyboard.press("Enter");
  assert.match(await page.getByRole("alert").innerText(), /there is no pass `inline`/);
});

test("a bad file replaces the result with its cause, and a good one brings it back", async (context) => {
  const { page } = await open(context);
  for (const content of ["", readFileSync(KERNEL).subarray(0, 200)]) {
    await drop(page, "Kernel", "kernel.bc", readFileSync(KERNEL));
    await page.getByText("2 kernels").waitFor();
    await drop(page, "Kernel", "bad.bc", content);
    assert.match(await page.getByRole("alert").innerText(), /^bad\.bc: /);
    assert.ok(await page.getByText("Download bitcode").isHidden());
  }
});

test("markup in a name stays text", async (context) => {
  const { page } = await open(context);
  await drop(page, "Kernel", "a.ll", 'define spir_kernel void @"<i>k</i>"() { ret void }');
  assert.match(await row(page, "kernels", "any"), /<i>k<\/i>/);
  await drop(page, "Kernel", "<i>b</i>.ll", "<i>");
  assert.match(await page.getByRole("alert").innerText(), /<i>b<\/i>\.ll/);
  assert.equal(await page.locator("i").count(), 0);
});
