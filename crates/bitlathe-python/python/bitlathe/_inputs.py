"""What may be given as an input, and reading it."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from ._module import Module

if TYPE_CHECKING:
    from typing_extensions import Buffer

Input: TypeAlias = "str | os.PathLike[str] | Buffer | tuple[str, Buffer] | Module"
"""A path, any buffer, a name for messages with a buffer, or a `Module`. A string is always a path, never IR text."""


def load(given: Input, default_name: str) -> tuple[str, bytes, Path | None]:
    """The name and the bytes of an input, and its folder if it is a file."""
    if isinstance(given, str | os.PathLike):
        path = Path(given)
        return os.fsencode(path).decode(errors="replace"), path.read_bytes(), path.parent
    if isinstance(given, Module):
        return default_name, given.bitcode(), None
    name, buffer = given if isinstance(given, tuple) else (default_name, given)
    # Other buffers are copied, since another thread could change them while the GIL is released.
    return name, buffer if isinstance(buffer, bytes) else memoryview(buffer).tobytes(), None


def load_all(inputs: Iterable[Input], noun: str) -> list[tuple[str, bytes, Path | None]]:
    if isinstance(inputs, str | bytes | bytearray | memoryview):
        raise TypeError(f"the {noun}s must be a list")
    return [load(given, f"{noun} {index}") for index, given in enumerate(inputs)]
