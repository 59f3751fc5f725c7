// The package's interface, which index.d.ts describes. It checks arguments, and keeps wasm-bindgen's handles private.

import load, * as core from "./core.js";

export class BitlatheError extends Error {
  name = "BitlatheError";

  constructor({ message, kind, file, symbols, bit_offset: bitOffset, line, column, sources }) {
    super(message, sources.reduceRight((options, text) => ({ cause: new Error(text, options) }), {}));
    Object.assign(this, { kind, file, symbols, bitOffset, line, column });
  }
}

let loading;
let isLoaded = false;

export async function init(source) {
  loading ??= load({ module_or_path: source ?? ownFile() });
  try {
    await loading;
    // Addresses are not randomised here, so without a secret an input could choose names that collide in hash tables.
    core.set_hash_secret(crypto.getRandomValues(new BigUint64Array(1))[0]);
    isLoaded = true;
  } catch (error) {
    loading = undefined;
    throw error;
  }
}

function ownFile() {
  const url = new URL("core_bg.wasm", import.meta.url);
  // Node's fetch does not read files. An import of node:fs would trouble bundlers.
  return url.protocol === "file:" ? process.getBuiltinModule("node:fs").readFileSync(url) : url;
}

/** Calls into WebAssembly, and throws a refusal as an Error. */
function call(action) {
  if (!isLoaded) throw new Error("call `await init()` first");
  try {
    return action();
  } catch (thrown) {
    if (!(thrown instanceof core.Refusal)) throw thrown;
    const error = new BitlatheError(thrown);
    thrown.free();
    throw error;
  }
}

function expect(holds, message) {
  if (!holds) throw new TypeError(message);
}

/** The handle behind each Library and Module that has not been freed. */
const handles = new WeakMap();

function handleOf(owner) {
  expect(handles.has(owner), `this ${owner.constructor.name} has been freed`);
  return handles.get(owner);
}

function free(owner) {
  handles.get(owner)?.free();
  handles.delete(owner);
}

/** Runs `action` on a job with these options. `keepKernels` is the flag `--keep-kernels`, and an array repeats a flag. */
function withJob(options, action) {
  return call(() => {
    const job = new core.JobHandle();
    try {
      for (const [key, values] of Object.entries(options)) {
        const flag = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
        for (const value of [values ?? []].flat()) {
          expect(["string", "number", "bigint", "boolean"].includes(typeof value), `${key} cannot be ${typeof value}`);
          job.option(flag, String(value));
        }
      }
      return action(job);
    } finally {
      job.free();
    }
  });
}

function toBytes(data) {
  if (typeof data === "string") return new TextEncoder().encode(data);
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return data instanceof ArrayBuffer ? new Uint8Array(data) : undefined;
}

function nameAndBytes(input, defaultName) {
  const bytes = toBytes(input) ?? toBytes(input?.data);
  expect(bytes, `${defaultName} must be bytes, IR text, or { name, data }`);
  return [String(input.name ?? defaultName), bytes];
}

export class Library {
  constructor(input, options = {}) {
    handles.set(this, withJob(options, (job) => job.open(...nameAndBytes(input, "library"))));
  }

  static archive(input, options = {}) {
    const library = Object.create(Library.prototype);
    handles.set(library, withJob(options, (job) => job.open_archive(...nameAndBytes(input, "archive"))));
    return library;
  }

  free() {
    free(this);
  }
}

export function link(inputs, { libraries = [], ...options } = {}) {
  expect(Array.isArray(inputs), "the inputs must be an array");
  expect(Array.isArray(libraries) && libraries.every((it) => it instanceof Library), "libraries must be Library[]");
  return withJob(options, (job) => {
    inputs.forEach((input, index) => job.input(...nameAndBytes(input, `input ${index}`)));
    libraries.forEach((library) => job.library(handleOf(library)));
    return new Module(job.link());
  });
}

export function rewrite(input, options = {}) {
  return withJob(options, (job) => new Module(job.rewrite(...nameAndBytes(input, "input"))));
}

export function demangle(symbol) {
  expect(typeof symbol === "string", "a symbol must be a string");
  return call(() => core.demangle(symbol));
}

class Module {
  constructor(handle) {
    handles.set(this, handle);
    this.warnings = handle.warnings().map((line) => {
      const [, kind, message] = /^(\S+) (.*)$/s.exec(line);
      return { kind, message };
    });
  }

  bitcode() {
    return call(() => handleOf(this).bitcode());
  }

  spirv() {
    return call(() => handleOf(this).spirv());
  }

  text() {
    return call(() => handleOf(this).text());
  }

  kernels() {
    return JSON.parse(call(() => handleOf(this).kernels()));
  }

  report() {
    return JSON.parse(handleOf(this).report());
  }

  globals() {
    return handleOf(this).globals().map((line) => {
      const [kind, state, ...name] = line.split(" ");
      return { name: name.join(" "), kind, defined: state === "defined" };
    });
  }

  why(name) {
    expect(typeof name === "string", "a name must be a string");
    return call(() => handleOf(this).why(name));
  }

  extractKernel(kernel) {
    const isIndex = typeof kernel === "number" && kernel === kernel >>> 0;
    expect(isIndex || typeof kernel === "string", "a kernel must be a name or an index");
    const handle = handleOf(this);
    return call(() => new Module(isIndex ? handle.extract_at(kernel) : handle.extract_named(kernel)));
  }

  free() {
    free(this);
  }
}
