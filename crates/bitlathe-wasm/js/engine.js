// Loads one of the two WebAssembly builds, and calls into it.

import { BitlatheError, expect } from "./errors.js";

export class Engine {
  #core;
  #url;
  #loading;
  #isLoaded = false;

  /** `core` is wasm-bindgen's module, and `url` gives the address of its WebAssembly. */
  constructor(core, url) {
    this.#core = core;
    this.#url = url;
  }

  async init(source) {
    this.#loading ??= this.#core.default({ module_or_path: source ?? loadable(this.#url()) });
    try {
      await this.#loading;
      // Addresses are not randomised here, so without a secret an input could choose names that collide in hash tables.
      this.#core.set_hash_secret(crypto.getRandomValues(new BigUint64Array(1))[0]);
      this.#isLoaded = true;
    } catch (error) {
      this.#loading = undefined;
      throw error;
    }
  }

  /** Calls into WebAssembly, and throws a refusal as an Error. */
  call(action) {
    if (!this.#isLoaded) throw new Error("call `await init()` first");
    try {
      return action();
    } catch (thrown) {
      if (!(thrown instanceof this.#core.Refusal)) throw thrown;
      const error = new BitlatheError(JSON.parse(thrown.fields(), (_, value) => value ?? undefined));
      thrown.free();
      throw error;
    }
  }

  /** Runs `action` on a job with these options. `keepKernels` is the flag `--keep-kernels`, and an array repeats a flag. */
  withJob(options, action) {
    return this.call(() => {
      const job = new this.#core.JobHandle();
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
}

function loadable(url) {
  // Node's fetch does not read files. An import of node:fs would trouble bundlers.
  return url.protocol === "file:" ? process.getBuiltinModule("node:fs").readFileSync(url) : url;
}
