"""Inputs and libraries, and the two jobs: linking and reading."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from ._module import Module
from ._options import LinkOptions, ReadOptions, RewriteOptions, job

if TYPE_CHECKING:
    from typing_extensions import Buffer, Self, Unpack

Input: TypeAlias = "str | os.PathLike[str] | Buffer | tuple[str, Buffer] | Module"
"""A path, any buffer, a name for messages with a buffer, or a `Module`. A string is always a path, so encode IR text."""


def _load(given: Input, default_name: str) -> tuple[str, bytes, Path | None]:
    """The name and the bytes of an input, and its folder if it is a file."""
    if isinstance(given, str | os.PathLike):
        path = Path(given)
        return os.fsencode(path).decode(errors="replace"), path.read_bytes(), path.parent
    if isinstance(given, Module):
        return default_name, given.bitcode(), None
    name, buffer = given if isinstance(given, tuple) else (default_name, given)
    # Other buffers are copied, since another thread could change them while the GIL is released.
    return name, buffer if isinstance(buffer, bytes) else memoryview(buffer).tobytes(), None


def _load_all(inputs: Iterable[Input], noun: str) -> list[tuple[str, bytes, Path | None]]:
    if isinstance(inputs, str | bytes | bytearray | memoryview):
        raise TypeError(f"the {noun}s must be a list")
    return [_load(given, f"{noun} {index}") for index, given in enumerate(inputs)]


class Library:
    """An input that is opened once, for any number of links on any number of threads.

    A link takes from it only the functions and variables that it needs.
    """

    def __init__(self, source: Input, /, **options: Unpack[ReadOptions]) -> None:
        self._handle = job(options, ReadOptions.__optional_keys__).open(_load(source, "library"), False)

    @classmethod
    def archive(cls, source: Input, /, **options: Unpack[ReadOptions]) -> Self:
        """Opens an archive as `--archive` does: a member is taken whole, and only when something taken needs it."""
        library = cls.__new__(cls)
        library._handle = job(options, ReadOptions.__optional_keys__).open(_load(source, "archive"), True)
        return library


def link(
    inputs: Iterable[Input],
    /,
    *,
    libraries: Iterable[Library] = (),
    override: Iterable[Input] = (),
    **options: Unpack[LinkOptions],
) -> Module:
    """Links the inputs and takes what they need from the libraries, as `bitlathe link` does.

    Args:
        inputs: The program's modules.
        libraries: Searched until nothing more resolves. When two define a name, the first wins.
        override: Modules whose definitions replace those of the inputs.
        options: See `LinkOptions`.

    Raises:
        Error: The job is refused.
        OSError: A file cannot be read.
    """
    libraries = list(libraries)
    if not all(isinstance(library, Library) for library in libraries):
        raise TypeError("a library must be opened first, with bitlathe.Library(...)")
    linker, handles = job(options, LinkOptions.__optional_keys__), [library._handle for library in libraries]
    return Module(linker.link(_load_all(inputs, "input"), _load_all(override, "override"), handles))


def read(source: Input, /, **options: Unpack[RewriteOptions]) -> Module:
    """Reads one input and verifies it. With options it also rewrites it, as `bitlathe opt` does.

    Args:
        source: Bitcode, IR text or a container. The modules of a container that has several are linked into one.
        options: See `RewriteOptions`.

    Raises:
        Error: The job is refused.
        OSError: The file cannot be read.
    """
    return Module(job(options, RewriteOptions.__optional_keys__).rewrite(_load(source, "input")))
