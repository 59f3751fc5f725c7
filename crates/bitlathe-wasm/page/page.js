// Ties the page together: whenever a file or a setting changes, it makes the module again and shows it.

import { askInstead, cancel } from "./client.js";
import { byId } from "./dom.js";
import { ChosenFiles } from "./files.js";
import { beforeLowering, stepsOf, withOptions } from "./recipe.js";
import { download, previewSave, resetSave } from "./save.js";
import { readFlags, readOptions } from "./settings.js";
import { showModule, summaryOf } from "./views.js";

const programs = new ChosenFiles("programs", () => offerSubjects("result"));
const libraries = new ChosenFiles("libraries", () => offerSubjects(programs.files.length > 0 ? "result" : libraries.files.at(-1)?.id));
const subject = byId("subject");

const allFiles = () => [...programs.files, ...libraries.files];
const readRecipe = () => ({ programs: programs.files, libraries: libraries.files, options: readOptions(), flags: readFlags() });

/** Lists the result and each file as things to look at, and shows `preferred` or else the first. */
function offerSubjects(preferred) {
  const subjects = programs.files.length > 0 ? [{ id: "result", name: "The result" }, ...allFiles()] : allFiles();
  subject.replaceChildren(...subjects.map(({ id, name }) => new Option(name, id, false, id === preferred)));
  byId("subject-field").hidden = subjects.length === 0;
  update();
}

function setState({ status = "", error = "", isBusy = false, hasModule = false }) {
  document.querySelector("main").ariaBusy = isBusy;
  byId("status").textContent = status;
  byId("error").textContent = error;
  if (!isBusy) byId("result").hidden = !hasModule;
}

/** What might otherwise surprise a person about the result. */
function notesOn({ options, libraries: searched }, keptKernels) {
  const inlines = searched.length > 0 && (options.simplify || options.passes.includes("inline"));
  return [
    options.keepKernels && !keptKernels && "there is no kernel, so nothing is pruned",
    inlines && "what was inlined no longer counts as taken",
  ];
}

async function update() {
  cancel("open", "trySave");
  resetSave(programs.files.length > 0, readOptions().to);
  if (subject.length === 0) return setState({ status: "Add a program to link, or a library to read." });
  setState({ status: "Working…", isBusy: true });
  try {
    const recipe = readRecipe();
    const file = allFiles().find(({ id }) => String(id) === subject.value);
    const module = await askInstead("open", file ? { file, flags: recipe.flags } : beforeLowering(recipe));
    const keepKernels = module.recipe.options?.keepKernels;
    showModule({ ...module, notes: file ? [] : notesOn(recipe, keepKernels), steps: file ? [] : stepsOf(withOptions(recipe, { keepKernels })) });
    setState({ status: summaryOf(module), hasModule: true });
    if (programs.files.length > 0) previewSave(recipe, module.warnings);
  } catch (error) {
    setState({ error: error.message });
  }
}

async function fetchSample(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name}: ${response.status} ${response.statusText}`);
  return new File([await response.blob()], name);
}

async function trySample() {
  try {
    const [kernel, builtins] = await Promise.all(["kernel.bc", "builtins.bc"].map(fetchSample));
    for (const list of [programs, libraries]) list.clear();
    await Promise.all([programs.add([kernel]), libraries.add([builtins])]);
    await update();
    // On a phone the result lies below the settings.
    if (subject.getBoundingClientRect().bottom > innerHeight) subject.scrollIntoView();
  } catch (error) {
    setState({ error: error.message });
  }
}

byId("sample").addEventListener("click", trySample);
byId("download").addEventListener("click", () => download(readRecipe, false));
byId("download-text").addEventListener("click", () => download(readRecipe, true));
for (const control of [byId("settings"), subject]) control.addEventListener("change", update);
// This also fires after Back, when the files may have changed on disk.
addEventListener("pageshow", update);
