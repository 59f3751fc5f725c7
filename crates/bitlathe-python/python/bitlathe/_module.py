"""The result of a job."""

import json
import warnings
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from . import _ir, _kernels, _native
from ._errors import BitlatheWarning


class Module:
    """What `link` or `read` made. It never changes, and needs neither its inputs nor its libraries.

    Attributes:
        release: The release of LLVM that it is for, such as "19" or "3.8".
        triple: Its target triple, or "".
        data_layout: Its data layout string, or "".
        warnings: The warnings that were issued when it was made.
    """

    def __init__(self, outcome: _native.Outcome) -> None:
        self._outcome = outcome
        self.release, self.triple, self.data_layout = outcome.header()
        self.warnings = [BitlatheWarning(message, kind) for kind, message in outcome.warnings()]
        for warning in self.warnings:
            # The level skips this method and the function of the package that called it.
            warnings.warn(warning, stacklevel=3)

    def bitcode(self) -> bytes:
        """The module as bitcode of its release."""
        return self._outcome.bitcode()

    def spirv(self) -> bytes:
        """The module as OpenCL SPIR-V. It must be for a SPIR or SPIR-V triple."""
        return self._outcome.spirv()

    def text(self) -> str:
        """The module as IR text."""
        return self._outcome.text()

    def kernels(self) -> list[_kernels.Kernel]:
        """The kernels, with their arguments and launch data."""
        return _kernels.from_json(self._outcome.kernels())

    def why(self, name: str) -> list[str]:
        """The chain of references that keeps a symbol: an entry point first, and `name` last."""
        return self._outcome.why(name)

    def extract_kernel(self, kernel: str | int) -> "Module":
        """A new module of one kernel, chosen by name or by index, with all that it needs."""
        outcome = self._outcome
        return Module(outcome.extract_named(kernel) if isinstance(kernel, str) else outcome.extract_at(kernel))

    def extract(
        self,
        names: str | Iterable[str],
        *,
        delete: bool = False,
        recursive: bool = False,
        keep_const_init: bool = False,
    ) -> "Module":
        """A new module that defines the named symbols and declares what they use, as `bitlathe extract` makes it.

        Args:
            names: Functions, variables or aliases.
            delete: Deletes the named definitions instead, and keeps the rest.
            recursive: Also chooses the functions that the named ones call.
            keep_const_init: Keeps the initializer of every constant.
        """
        chosen = [names] if isinstance(names, str) else list(names)
        return Module(self._outcome.extract_symbols(chosen, delete, recursive, keep_const_init))

    def report(self) -> dict[str, Any]:
        """What the passes found, as `--report` writes it."""
        report: dict[str, Any] = json.loads(self._outcome.report())
        return report

    @cached_property
    def symbols(self) -> list[_ir.Symbol]:
        """Every function, variable, alias and ifunc, declarations included."""
        return _ir.symbols_of(self._outcome)

    @property
    def functions(self) -> list[_ir.Function]:
        """Every function, declarations included."""
        return [symbol for symbol in self.symbols if isinstance(symbol, _ir.Function)]

    def function(self, name: str) -> _ir.Function:
        """The function with this name. Raises `KeyError` if there is none."""
        return self._functions_by_name[name]

    @cached_property
    def _functions_by_name(self) -> dict[str, _ir.Function]:
        return {function.name: function for function in self.functions}

    def __repr__(self) -> str:
        return f"<bitlathe.Module for {self.triple or 'any target'}, LLVM {self.release}>"
