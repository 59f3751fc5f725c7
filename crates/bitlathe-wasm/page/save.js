// Tries the chosen target, and downloads the result.

import { ask, askInstead } from "./client.js";
import { byId, count, make } from "./dom.js";
import { commandFor, outputName } from "./recipe.js";

function report({ status = "", error = "", warnings = [], command = "" }) {
  byId("save-status").textContent = status;
  byId("save-error").textContent = error;
  byId("save-warnings").textContent = warnings.join("\n");
  byId("command").hidden = !command;
  byId("command").querySelector("pre").textContent = command;
}

/** Forgets the last result. The buttons stay usable while a job runs, since each asks for a result of its own. */
export function resetSave(hasProgram, target) {
  report({ status: hasProgram ? "" : "Add a program to have a result to save." });
  byId("download").disabled = !hasProgram;
  byId("download-text").disabled = !hasProgram || target === "spirv";
}

/** Says what a download would give. Warnings that are `known` already are left out. */
export async function previewSave(wanted, known) {
  try {
    const { recipe, blob, warnings } = await askInstead("trySave", wanted, false);
    const status = `${outputName(recipe)}, ${count(blob.size, "byte")}`;
    const shown = new Set(known);
    report({ status, warnings: warnings.filter((warning) => !shown.has(warning)), command: commandFor(recipe) });
  } catch (error) {
    report({ error: error.message });
  }
}

/** `readRecipe` reads the controls at the click, so a download is of what they say and not of what is shown. */
export async function download(readRecipe, asText) {
  try {
    const { recipe, blob } = await ask("save", readRecipe(), asText);
    const href = URL.createObjectURL(blob);
    make("a", { href, download: outputName(recipe, asText) }).click();
    // A browser does not say when it has read the blob.
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    report({ error: error.message });
  }
}
