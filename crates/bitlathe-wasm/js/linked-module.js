// What the result of a job can do in both builds.

import { expect } from "./errors.js";
import { free, hold, withHandle } from "./handles.js";

export class LinkedModule {
  constructor(engine, handle) {
    Object.assign(hold(this, engine, handle), JSON.parse(handle.properties()));
  }

  bitcode() {
    return withHandle(this, (handle) => handle.bitcode());
  }

  globals() {
    return JSON.parse(withHandle(this, (handle) => handle.globals()));
  }

  why(name) {
    expect(typeof name === "string", "a name must be a string");
    return withHandle(this, (handle) => handle.why(name));
  }

  free() {
    free(this);
  }
}
