// A recipe says how to make a module, and is plain data that can go to the worker.
//
// It is `{ programs, libraries, options, flags }` for a job, or `{ file, flags }` for one file as it stands. `options`
// come from the page's controls, and `flags` from its field for any other flag of the command. A file is
// `{ id, name, blob }`.

/** Whether the job is `bitlathe opt`. Unlike a link, that keeps the discardable definitions that nothing uses. */
export function isRewrite({ programs, libraries, options, flags }) {
  return programs.length === 1 && libraries.length === 0 && !options.keepKernels && Object.keys(flags).length === 0;
}

export const withOptions = (recipe, options) => ({ ...recipe, options: { ...recipe.options, ...options } });

/** The recipe before lowering. A module for SPIR-V stays IR, and `to` only says which builtins the driver supplies. */
export const beforeLowering = (recipe) => (recipe.options.to === "spirv" ? recipe : withOptions(recipe, { to: undefined }));

export const outputName = (recipe, asText) => `linked.${asText ? "ll" : recipe.options.to === "spirv" ? "spv" : "bc"}`;

/** Each setting that rewrites, with the recipes that stop just before it and just after it. */
export function stepsOf(recipe) {
  const { keepKernels, stripDebug, bind, passes, simplify, to } = recipe.options;
  // A pass may be a group such as `function(mem2reg,dce)`, whose brackets mean nothing.
  const names = passes.replaceAll(/\w+\(|\)/g, "").split(",").map((name) => name.trim()).filter(Boolean);
  const steps = [
    keepKernels && ["Keep only what the kernels reach", { keepKernels }],
    stripDebug && ["Strip debug info", { stripDebug }],
    bind.length > 0 && ["Bind", { bind }],
    ...names.map((name, index) => [`Pass ${index + 1}: ${name}`, { passes: names.slice(0, index + 1) }]),
    simplify && ["Simplify", { simplify }],
    to && to !== "spirv" && [`Lower to ${to}`, { to }],
  ];
  // These flags ask about the finished module, and could refuse an unfinished one.
  const flags = { ...recipe.flags };
  for (const name of ["no-undefined", "allow-undefined", "why"]) if (name in flags) flags[name] = [];
  let after = { ...recipe, flags, options: {} };
  return steps.filter(Boolean).map(([label, options]) => {
    const before = after;
    after = withOptions(before, options);
    return { label, before, after };
  });
}

/** The command that gives the same bytes. */
export function commandFor(recipe) {
  const flags = Object.entries({ ...recipe.options, ...recipe.flags }).flatMap(([key, values]) => {
    const flag = `--${key.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    return [values].flat().filter(Boolean).map((value) => (value === true ? flag : `${flag}=${value}`));
  });
  const path = ({ blob }) => blob.name.replace(/^[-@]/, "./$&");
  const files = [...recipe.programs.map(path), ...recipe.libraries.flatMap((file) => ["--lib", path(file)])];
  const words = ["bitlathe", isRewrite(recipe) ? "opt" : "link", ...files, ...flags, "-o", outputName(recipe)];
  return words.map((word) => (/^[\w=:,./+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}
