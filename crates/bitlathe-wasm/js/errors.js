// What the package throws: a BitlatheError for a refusal, and a TypeError for misuse.

export class BitlatheError extends Error {
  name = "BitlatheError";

  constructor({ message, kind, file, symbols = [], bitOffset, line, column, sources = [] }) {
    super(message, sources.reduceRight((options, text) => ({ cause: new Error(text, options) }), {}));
    Object.assign(this, { kind, file, symbols, bitOffset, line, column });
  }
}

export function expect(holds, message) {
  if (!holds) throw new TypeError(message);
}
