// In the worker: makes the module for a recipe, and keeps the last few.

import { Library, link, read, rewrite } from "./bitlathe/index.js";
import { isRewrite, withOptions } from "./recipe.js";

/** This is enough for the module that is shown, the one to save, and the two sides of a comparison. */
const MOST_KEPT = 4;
const kept = new Map();

/** The module, and the recipe as it was followed. The module is freed once several others have been asked for. */
export async function make(recipe) {
  // A module that was kept is only as good as its files.
  const files = recipe.file ? [recipe.file] : [...recipe.programs, ...recipe.libraries];
  await Promise.all(files.map(({ name, blob }) => load({ name, blob: blob.slice(0, 1) })));

  const key = JSON.stringify(recipe);
  const made = kept.get(key) ?? (await follow(recipe));
  kept.delete(key);
  kept.set(key, made);
  for (const oldKey of [...kept.keys()].slice(0, -MOST_KEPT)) {
    kept.get(oldKey).module.free();
    kept.delete(oldKey);
  }
  return made;
}

async function load({ name, blob }) {
  try {
    return { name, data: await blob.arrayBuffer() };
  } catch (cause) {
    throw new Error(`${name} has changed or gone since you chose it. Choose it again.`, { cause });
  }
}

async function follow(recipe) {
  if (recipe.file) return { recipe, module: read(await load(recipe.file), { ...recipe.flags, ignoreNonBitcode: true }) };
  try {
    return { recipe, module: await run(recipe) };
  } catch (error) {
    // The page keeps kernels by default, which a program without any should not be refused for. If something else
    // was not found, the second run is refused too.
    if (error.kind !== "not-found" || !recipe.options.keepKernels) throw error;
    const whole = withOptions(recipe, { keepKernels: false });
    const module = await run(whole);
    if (module.kernels().length === 0) return { recipe: whole, module };
    module.free();
    throw error;
  }
}

async function run(recipe) {
  const [programs, options] = [await Promise.all(recipe.programs.map(load)), { ...recipe.flags, ...recipe.options }];
  if (isRewrite(recipe)) return rewrite(programs[0], options);
  const libraries = [];
  try {
    for (const file of await Promise.all(recipe.libraries.map(load))) libraries.push(new Library(file, recipe.flags));
    return link(programs, { ...options, libraries });
  } finally {
    for (const library of libraries) library.free();
  }
}
