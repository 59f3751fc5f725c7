// Links the chosen files whenever they or the options change. Names from a file reach the page only as text nodes.

import { Library, demangle, init, link, rewrite } from "./bitlathe/index.js";

const MOST_ROWS = 300;
const MOST_CHARACTERS = 200_000;

const element = (id) => document.getElementById(id);
const sourceName = (symbol) => demangle(symbol) ?? (symbol || "(unnamed)");
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** Reading files takes time, so a later change can overtake an earlier one. */
let latestUpdate = 0;

async function update() {
  const thisUpdate = ++latestUpdate;
  try {
    const [programs, libraries] = await Promise.all([readFiles("programs"), readFiles("libraries"), init()]);
    if (thisUpdate !== latestUpdate) return;
    if (programs.length > 0) linkAndShow(programs, libraries);
    showOnly(programs.length > 0 ? "result" : "status");
    element("status").textContent = "Choose a kernel to begin.";
  } catch (error) {
    if (thisUpdate === latestUpdate) showError(error);
  }
}

function readFiles(id) {
  const read = async (file) => ({ name: file.name, data: await file.arrayBuffer() });
  return Promise.all([...element(id).files].map(read));
}

function showOnly(shown) {
  for (const id of ["status", "error", "result"]) element(id).hidden = id !== shown;
}

function showError(error) {
  element("error").textContent = error.message;
  showOnly("error");
}

function linkAndShow(programs, libraryFiles) {
  const handles = [];
  const held = (handle) => (handles.push(handle), handle);
  try {
    const libraries = libraryFiles.map((file) => held(new Library(file)));
    const options = { libraries, keepKernels: element("keep-kernels").checked, passes: [element("passes").value] };
    const linked = held(link(programs, options));
    const before = programs.flatMap((program) => held(rewrite(program, { disableVerify: true })).globals());
    show(linked, new Set(before.filter((global) => global.defined).map((global) => global.name)));
  } finally {
    handles.forEach((handle) => handle.free());
  }
}

function show(module, ownNames) {
  const [kernels, globals, bitcode, text] = [module.kernels(), module.globals(), module.bitcode(), module.text()];
  const taken = globals.filter(({ name, defined }) => defined && !ownNames.has(name));
  const missing = globals.filter(({ name, defined }) => !defined && !name.startsWith("llvm."));
  const withReason = ({ name }) => {
    if (name === "") return [sourceName(name), ""];
    const chain = module.why(name).slice(0, -1).map((symbol) => sourceName(symbol).split("(")[0]);
    return [sourceName(name), chain.join(" → ") || "nothing: it counts as an entry point"];
  };

  fill("kernels", kernels, (kernel) => [
    kernel.name,
    kernel.arguments.map(({ type, name }) => `${type ?? "?"} ${name ?? ""}`.trim()).join(", "),
    kernel.work_group_size?.join(" × ") ?? "any",
  ]);
  fill("taken", taken, withReason);
  fill("undefined", missing, withReason);

  const facts = [count(kernels.length, "kernel"), `${count(taken.length, "symbol")} taken`, count(bitcode.length, "byte")];
  element("summary").textContent = facts.join(", ");
  element("warnings").textContent = module.warnings.map((warning) => `warning: ${warning.message}`).join("\n");
  element("warnings").hidden = module.warnings.length === 0;
  const rest = text.length > MOST_CHARACTERS ? "\n… download the text for the rest" : "";
  element("text").textContent = text.slice(0, MOST_CHARACTERS) + rest;
  offer("bitcode", bitcode);
  offer("text-file", text);
}

function fill(id, items, cellsOf) {
  const rows = items.slice(0, MOST_ROWS).map(cellsOf);
  if (items.length === 0) rows.push(["none"]);
  if (items.length > MOST_ROWS) rows.push([`… and ${items.length - MOST_ROWS} more`]);
  const body = element(id).tBodies[0];
  body.replaceChildren();
  for (const cells of rows) {
    const row = body.insertRow();
    for (const cell of cells) row.insertCell().textContent = cell;
  }
}

function offer(id, content) {
  URL.revokeObjectURL(element(id).href);
  element(id).href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
}

async function chooseSample(id, name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name}: ${response.status} ${response.statusText}`);
  const chosen = new DataTransfer();
  chosen.items.add(new File([await response.blob()], name));
  element(id).files = chosen.files;
}

element("sample").addEventListener("click", () => {
  Promise.all([chooseSample("programs", "kernel.bc"), chooseSample("libraries", "builtins.bc")]).then(update, showError);
});

for (const zone of document.querySelectorAll(".drop")) {
  zone.addEventListener("dragover", () => zone.classList.add("over"));
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    zone.classList.remove("over");
    zone.control.files = event.dataTransfer.files;
    update();
  });
}

// Otherwise the browser leaves the page to open a dropped file.
for (const type of ["dragover", "drop"]) document.addEventListener(type, (event) => event.preventDefault());
document.addEventListener("change", update);
update();
