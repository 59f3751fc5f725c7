// The entry point `bitlathe`, which has everything. `bitlathe/link` has the linker alone.

/**
 * Loads the WebAssembly; everything else is synchronous. Later calls wait for the first.
 * Without `source`, it loads the file beside this one, in a browser and in Node alike.
 */
export function init(source?: URL | Response | BufferSource | WebAssembly.Module): Promise<void>;

/**
 * Bitcode, IR text, an archive, an object file, an offload bundle or a shader container. The content tells which.
 * It is copied. A module, from either entry point, stands for its bitcode.
 */
export type Data = ArrayBufferView | ArrayBuffer | string | LinkedModule;

/** Data, with or without a name for messages. */
export type Input = Data | { name: string; data: Data };

/** A number, or a string such as `"2G"`. */
export type Amount = number | string;

/** Each option is the flag of the `bitlathe` command with that name: `maxInputSize` is `--max-input-size`. */
export interface ReadOptions {
  /** The release of the output, and of inputs that do not name theirs. A newer input is refused. */
  llvm?: number | string;
  /** The device image to take from offload bundles and sections, such as `"gfx90a"` or `"sm_70"`. */
  arch?: string;
  maxInputSize?: Amount;
  maxMemoryFactor?: Amount;
  maxNesting?: Amount;
  maxNameLength?: Amount;
  maxTextSize?: Amount;
  maxExpansion?: Amount;
  maxAttributes?: Amount;
}

export interface RewriteOptions extends ReadOptions {
  /** Passes to run in order, such as `"lower-samplers"` or `"merge-globals<cpu>"`. */
  passes?: string[];
  /** After the passes, inlines, folds constants and removes dead code until nothing changes. */
  simplify?: boolean;
  /** `KERNEL:ARGUMENT=VALUE`: replaces a kernel's argument, given by name or by position from 0, with a constant. */
  bind?: string[];
  /** Globs of the names that the `internalize` pass leaves alone. */
  internalizePublicApiList?: string[];
  stripDebug?: boolean;
  /** The target triple to set. */
  mtriple?: string;
  /** Makes everything but the kernels internal, then deletes what is unreachable. */
  keepKernels?: boolean;
  /** The same for the names that match these globs; adds to `keepKernels`. */
  keep?: string[];
  /** Refuses what is still used but undefined. */
  noUndefined?: boolean;
  /** Like `noUndefined`, but the names that match these globs may stay undefined. */
  allowUndefined?: string[];
  /** The consumer to write for. After `"spirv"`, the result's `spirv()` gives the bytes. */
  to?: "spirv" | "nvvm" | `llvm-${number}`;
  disableVerify?: boolean;
  /** Verifies the module before the first pass and after each one, and names the pass that broke it. */
  verifyEach?: boolean;
}

export interface LinkOptions extends RewriteOptions {
  /** Only what is needed is taken from these. When two define a name, the first wins. */
  libraries?: Library[];
  /** Modules whose definitions replace those of the inputs. */
  override?: Input[];
  /** From each input after the first, takes only what is needed so far. */
  onlyNeeded?: boolean;
  /** Makes internal what each input after the first brings. */
  internalize?: boolean;
  /** Refuses, rather than warns, when signatures, calling conventions or architectures differ. */
  strict?: boolean;
  /** Gives library functions the program's `target-cpu` and `target-features`, where they have none. */
  inheritAttributes?: boolean;
  /** Skips the members that hold no bitcode when an archive is linked whole. */
  ignoreNonBitcode?: boolean;
  /** Keeps debug-info types apart even when they have the same identifier. */
  disableDebugInfoTypeMap?: boolean;
  /** `NAME=INTEGER`: defines a declared integer variable as a constant, ahead of any library. */
  define?: string[];
  /** `OLD=NEW`: sends the program's uses of the undefined OLD to NEW. */
  rename?: string[];
}

/** An input that is opened once, for any number of links. */
export class Library {
  #private;
  constructor(input: Input, options?: ReadOptions);
  /** Opens an archive as `--archive` does: a member is taken whole, and only when something that was taken needs it. */
  static archive(input: Input, options?: ReadOptions): Library;
  /** Gives back its memory now, rather than when it is collected. */
  free(): void;
}

/** Links the inputs and takes what they need from the libraries, as `bitlathe link` does. */
export function link(inputs: Input[], options?: LinkOptions): Module;

/** Reads one input and runs passes over it, as `bitlathe opt` does. With no options, it reads and verifies. */
export function rewrite(input: Input, options?: RewriteOptions): Module;

/** Reads one input as it stands, without verifying it, as `bitlathe dis` does. */
export function read(input: Input, options?: ReadOptions): Module;

/** Throws an error that lists every fault of the input, those of its debug info too, as `bitlathe verify` does. */
export function verify(input: Input, options?: ReadOptions): void;

/** The symbols as `bitlathe nm` lists them: one table, or one for each member of an archive. */
export function symbols(input: Input, options?: ReadOptions): SymbolTable[];

/** The description of a bitstream that `bitlathe dump` prints, with every record if `records` is set. */
export function dump(input: Input, options?: ReadOptions & { records?: boolean }): string;

/** The source spelling of a C++, OpenCL or Rust symbol. */
export function demangle(symbol: string): string | undefined;

/** What a module offers in both entry points. In its names, a byte that is not UTF-8 is written `\XX`, as in IR text. */
export interface LinkedModule {
  /** The release of LLVM that it is for, such as `"19"` or `"3.8"`. */
  readonly release: string;
  /** Its target triple, or `""`. */
  readonly triple: string;
  /** Its data layout string, or `""`. */
  readonly dataLayout: string;
  readonly warnings: { kind: WarningKind; message: string }[];
  bitcode(): Uint8Array<ArrayBuffer>;
  globals(): Global[];
  /** The chain of references that keeps a global: an entry point first, and `name` last. */
  why(name: string): string[];
  /** Gives back its memory now, rather than when it is collected. */
  free(): void;
}

/** The result of a link, a rewrite or a read. A global is given by its name, or by its index in `globals()`. */
export interface Module extends LinkedModule {
  /** The module as OpenCL SPIR-V. Its target must be SPIR or SPIR-V. */
  spirv(): Uint8Array<ArrayBuffer>;
  text(): string;
  /** One global as IR text, with its body. Each call takes a pass over the module. */
  textOf(global: string | number): string;
  /** `globals()`, with where each came from and what keeps it. */
  graph(): GraphNode[];
  /** The indices of the globals that this one calls or refers to. */
  uses(global: string | number): number[];
  kernels(): Kernel[];
  /** A new module of one kernel, by name or index, with all that it needs. */
  extractKernel(kernel: string | number): Module;
  /** What the passes found, as `--report` writes it. */
  report(): Report;
  /** A new module that defines the chosen globals and declares what they use, as `bitlathe extract` makes it. */
  extract(globals: (string | number | RegExp)[], options?: Extraction): Module;
}

export interface Extraction {
  /** Deletes the chosen definitions, and keeps the rest. */
  delete?: boolean;
  /** Also chooses the functions that the chosen ones call. */
  recursive?: boolean;
  /** Keeps the initializer of every constant. */
  keepConstInit?: boolean;
}

/** A kernel, as `bitlathe kernels --json` prints it. What the module does not say is `null`. */
export interface Kernel {
  index: number;
  name: string;
  work_group_size: [number, number, number] | null;
  /** Bytes of shared memory that the kernel's own variables take. */
  shared_memory: number | null;
  /** Whether it also uses shared memory that is sized at launch. */
  dynamic_shared_memory: boolean | null;
  /** The most threads that a block or work-group may have. */
  max_threads: number | null;
  arguments: {
    name: string | null;
    type: string | null;
    address_space: number | null;
    access: string | null;
    qualifiers: string | null;
    /** Its size, alignment and offset in the parameter buffer, in bytes. */
    size: number | null;
    align: number | null;
    offset: number | null;
  }[];
}

export interface Global {
  /** Control characters are written `\XX`. An unnamed global has the empty name. */
  name: string;
  kind: "function" | "variable" | "alias" | "ifunc";
  defined: boolean;
}

export interface GraphNode extends Global {
  /** As IR text spells it, such as `"internal"` or `"linkonce_odr"`. */
  linkage: string;
  /** The input that defined it, or else first declared it. Only a link knows this, and lowering forgets it. */
  origin: string | null;
  /** Whether the link took its definition from a library. */
  taken: boolean;
  /** Whether it is used and still needs a definition, as `noUndefined` counts it. */
  missing: boolean;
  /** The index of the global before it in `why`. It is `null` for an entry point, and for what none reaches. */
  keptBy: number | null;
}

export interface SymbolTable {
  /** The name of the archive member, if it is one. */
  member: string | null;
  /** They are sorted by name. As in llvm-nm, private symbols and intrinsics are left out. */
  symbols: { name: string; letter: string; defined: boolean; external: boolean }[];
}

export interface Report {
  "merge-globals"?: {
    size: number;
    align: number;
    fields: { name: string; index: number; offset: number; size: number }[];
  };
}

/** The cause of a warning. Later versions may add more. */
export type WarningKind =
  | "architecture"
  | "target"
  | "call"
  | "module-flag"
  | "debug-info"
  | "unused-name"
  | "summary"
  | "constructors"
  | "skipped"
  | "lowered"
  | "release"
  | "other";

/** The cause of a refusal. Later versions may add more. */
export type ErrorKind =
  | "invalid-argument"
  | "unrecognized"
  | "malformed"
  | "syntax"
  | "unsupported"
  | "limit"
  | "invalid"
  | "duplicate"
  | "conflict"
  | "undefined"
  | "not-found"
  | "release"
  | "other";

/** A refusal. Its message has the file, the place and the cause. An argument of the wrong type is a `TypeError`. */
export class BitlatheError extends Error {
  private constructor();
  readonly kind: ErrorKind;
  /** The name of the input at fault, when there is just one. */
  readonly file: string | undefined;
  /** The symbols that it is about, such as the undefined ones. */
  readonly symbols: string[];
  /** Where the reader stopped in bitcode, in bits from the start of the bitcode. */
  readonly bitOffset: number | undefined;
  /** The line of IR text that does not parse, counted from 1. */
  readonly line: number | undefined;
  /** The column in that line, counted from 1. */
  readonly column: number | undefined;
  /** The error of the layer that refused, such as the bitcode reader. The message already includes its text. */
  readonly cause?: Error;
}
