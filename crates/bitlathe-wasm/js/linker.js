// `Library` and `link`, which both entry points have.

import { expect } from "./errors.js";
import { free, hold, withHandle } from "./handles.js";
import { nameAndBytes } from "./inputs.js";

/** Each build has a memory of its own, so each needs its own class of libraries. */
export function linkerFor(engine, Module) {
  class Library {
    constructor(input, options = {}) {
      hold(this, engine, engine.withJob(options, (job) => job.open(...nameAndBytes(input, "library"))));
    }

    static archive(input, options = {}) {
      const handle = engine.withJob(options, (job) => job.open_archive(...nameAndBytes(input, "archive")));
      return hold(Object.create(Library.prototype), engine, handle);
    }

    free() {
      free(this);
    }
  }

  function link(inputs, { libraries = [], override = [], ...options } = {}) {
    expect(Array.isArray(inputs), "the inputs must be an array");
    expect(
      Array.isArray(libraries) && libraries.every((it) => it instanceof Library),
      "libraries must be Library[], with Library and link from the same entry point",
    );
    return engine.withJob(options, (job) => {
      inputs.forEach((input, index) => job.input(...nameAndBytes(input, `input ${index}`)));
      [override].flat().forEach((input, index) => job.overriding_input(...nameAndBytes(input, `override ${index}`)));
      libraries.forEach((library) => withHandle(library, (handle) => job.library(handle)));
      return new Module(engine, job.link());
    });
  }

  return { Library, link };
}
