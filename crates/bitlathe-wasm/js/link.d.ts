// The entry point `bitlathe/link`: the linker alone, in a smaller WebAssembly file. It gives the same bytes as `bitlathe`.

import type * as full from "./index.js";
import type { LinkedModule, ReadOptions } from "./index.js";

export { BitlatheError } from "./index.js";
export type { Amount, ErrorKind, Global, LinkedModule, ReadOptions, WarningKind } from "./index.js";

/** Loads the linker's WebAssembly, as `init` of `bitlathe` does for the full build. */
export const init: typeof full.init;

/** Imports `bitlathe` and calls its `init`. Its functions take a `LinkedModule` as an input. */
export function loadFull(source?: Parameters<typeof full.init>[0]): Promise<typeof full>;

/** Bitcode. IR text and containers need the full build. */
export type Data = Exclude<full.Data, string>;

/** Data, with or without a name for messages. */
export type Input = Data | { name: string; data: Data };

type NeedsFullBuild = "passes" | "bind" | "simplify" | "to" | "verifyEach";

export interface LinkOptions extends Omit<full.LinkOptions, NeedsFullBuild | "libraries" | "override"> {
  /** This build has no verifier, so an input that is not valid can give an output that is not valid. */
  disableVerify: true;
  /** Only what is needed is taken from these. When two define a name, the first wins. */
  libraries?: Library[];
  /** Modules whose definitions replace those of the inputs. */
  override?: Input[];
}

/** An input that is opened once, for any number of links through this entry point. */
export class Library {
  #private;
  constructor(input: Input, options?: ReadOptions);
  /** Opens bitcode as `--archive` does: it is taken whole, and only when something that was taken needs it. */
  static archive(input: Input, options?: ReadOptions): Library;
  /** Gives back its memory now, rather than when it is collected. */
  free(): void;
}

/** Links the inputs and takes what they need from the libraries, as `bitlathe link` does. */
export function link(inputs: Input[], options: LinkOptions): LinkedModule;
