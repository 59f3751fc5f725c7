"""LLVM bitcode read, linked, rewritten and written, without LLVM.

    library = bitlathe.Library("libclc.bc")
    bitcode = bitlathe.link(["kernel.bc"], libraries=[library], keep_kernels=True).bitcode()

Work is done with the GIL released. No thread outlives a call, so the package can be used before and after `fork`.
"""

from . import _native
from ._errors import BitlatheWarning, Error
from ._inputs import Input
from ._inspect import LinkerSymbol, dump, symbols, verify
from ._ir import Argument, Block, Constant, Function, Instruction, Metadata, Operand, Symbol
from ._jobs import Library, link, read
from ._kernels import Kernel, KernelArgument
from ._module import Module
from ._options import LinkOptions, ReadOptions, RewriteOptions

__version__ = _native.VERSION

__all__ = [
    "Argument",
    "BitlatheWarning",
    "Block",
    "Constant",
    "Error",
    "Function",
    "Input",
    "Instruction",
    "Kernel",
    "KernelArgument",
    "Library",
    "LinkOptions",
    "LinkerSymbol",
    "Metadata",
    "Module",
    "Operand",
    "ReadOptions",
    "RewriteOptions",
    "Symbol",
    "demangle",
    "dump",
    "link",
    "read",
    "symbols",
    "verify",
]


def demangle(symbol: str) -> str | None:
    """The source spelling of a C++, OpenCL or Rust symbol, or `None` if it is not mangled."""
    return _native.demangle(symbol)
