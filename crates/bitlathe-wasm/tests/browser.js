// Serves the built page on this machine, and drives it in Chromium.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";

import { variable } from "./setting.js";

const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".wasm": "application/wasm" };
const SITE = variable("SITE");
const PATIENCE_MS = 120_000;

const files = new Set(readdirSync(SITE, { recursive: true }).filter(extname));
const server = createServer(({ url }, response) => {
  const name = url.split("?")[0].slice(1) || "index.html";
  if (!files.has(name)) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" });
  return response.end(readFileSync(join(SITE, name)));
});
await once(server.listen(0, "127.0.0.1"), "listening");
export const ADDRESS = `http://127.0.0.1:${server.address().port}/`;

const browser = await chromium.launch({ executablePath: variable("CHROMIUM"), args: ["--disable-gpu", "--disable-quic"] });
after(async () => {
  await browser.close();
  server.close();
});

/** The loaded page. An error in its console, or a request for anything but its own files, fails the test. */
export async function open(context, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 680 }, ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("request", (request) => {
    const isOwnFile = request.method() === "GET" && request.url().replace("blob:", "").startsWith(ADDRESS);
    if (!isOwnFile) complaints.push(request.url());
  });
  context.after(() => page.close().then(() => assert.deepEqual(complaints, [])));
  await page.goto(ADDRESS);
  await sees(page, "#status", "Add a program");
  return page;
}

/** Waits until a visible element that matches `selector` has `text`. */
export const sees = (page, selector, text) => page.locator(selector, { hasText: text }).filter({ visible: true }).first().waitFor();

/** Chooses files for the list `program` or `libraries`. */
export const add = (page, list, ...paths) => page.getByLabel(`Add files to the ${list}`).setInputFiles(paths);

export async function drop(page, heading, name, text) {
  const dataTransfer = await page.evaluateHandle(() => new DataTransfer());
  await dataTransfer.evaluate((dropped, file) => void dropped.items.add(new File([file.text], file.name)), { name, text });
  await page.getByRole("heading", { name: heading, exact: true }).dispatchEvent("drop", { dataTransfer });
}

export async function enter(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

export async function trySample(page) {
  await page.getByRole("button", { name: "Try a sample" }).click();
  await sees(page, "#status", "11 taken");
}

/** The bytes that a button downloads. */
export async function download(page, name = "Download") {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name, exact: true }).click()]);
  return readFileSync(await file.path());
}
