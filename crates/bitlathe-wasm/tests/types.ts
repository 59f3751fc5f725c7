// The package as TypeScript sees it. This is only type-checked.

import { BitlatheError, type ErrorKind, Library, type Module, init, link, rewrite } from "bitlathe";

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
