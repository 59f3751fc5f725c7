// The package as TypeScript sees it. This is only type-checked.

import { BitlatheError, type ErrorKind, Library, type Module, init, link, rewrite } from "bitlathe";
import * as small from "bitlathe/link";

export async function kernelAsBlob(kernel: ArrayBuffer, builtins: Uint8Array): Promise<Blob | ErrorKind> {
  await init();
  try {
    const libraries = [new Library({ name: "builtins.bc", data: builtins }, { maxInputSize: "16M" })];
    const module: Module = link([kernel], { libraries, keepKernels: true, define: ["__oclc_daz_opt=0"] });
    return new Blob([module.extractKernel(module.kernels()[0].name).bitcode()]);
  } catch (error) {
    if (error instanceof BitlatheError) return error.kind;
    throw error;
  }
}

// @ts-expect-error: a library must be opened first.
link([""], { libraries: [new Uint8Array()] });
// @ts-expect-error: only a link takes libraries.
rewrite("", { libraries: [] });

const disableVerify = true;

export async function linkThenSimplify(kernel: Uint8Array): Promise<string> {
  await small.init();
  const linked: small.LinkedModule = small.link([kernel], { disableVerify, libraries: [new small.Library(kernel)], override: [kernel] });
  const module = (await small.loadFull()).rewrite(linked, { simplify: true, to: "llvm-14" });
  const taken = module.graph().filter((node) => node.taken && node.keptBy !== null);
  return module.extract([/^_Z/, ...taken.map((node) => node.name)], { recursive: true }).textOf(0);
}

// @ts-expect-error: the small build prints no text.
small.link([], { disableVerify }).text();
// @ts-expect-error: it reads none either.
small.link([""], { disableVerify });
// @ts-expect-error: it does not simplify.
small.link([], { disableVerify, simplify: true });
// @ts-expect-error: a caller must accept that it does not verify.
small.link([], {});
// @ts-expect-error: a library belongs to one build.
small.link([], { disableVerify, libraries: [new Library("")] });
