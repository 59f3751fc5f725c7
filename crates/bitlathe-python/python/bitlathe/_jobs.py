"""Libraries, and the two jobs: linking and reading."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ._inputs import Input, load, load_all
from ._module import Module
from ._options import LinkOptions, ReadOptions, RewriteOptions, job

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack


class Library:
    """An input that is opened once, for any number of links on any number of threads.

    A link takes from it only the functions and variables that it needs.
    """

    def __init__(self, source: Input, /, **options: Unpack[ReadOptions]) -> None:
        self._handle = job(options, ReadOptions.__optional_keys__).open(load(source, "library"), False)

    @classmethod
    def archive(cls, source: Input, /, **options: Unpack[ReadOptions]) -> Self:
        """Opens an archive as `--archive` does: a member is taken whole, and only when something taken needs it."""
        library = cls.__new__(cls)
        library._handle = job(options, ReadOptions.__optional_keys__).open(load(source, "archive"), True)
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
    return Module(linker.link(load_all(inputs, "input"), load_all(override, "override"), handles))


def read(source: Input, /, **options: Unpack[RewriteOptions]) -> Module:
    """Reads one input and verifies it. With options it also rewrites it, as `bitlathe opt` does.

    Args:
        source: Bitcode, IR text or a container. The modules of a container that has several are linked into one.
        options: See `RewriteOptions`.

    Raises:
        Error: The job is refused.
        OSError: The file cannot be read.
    """
    return Module(job(options, RewriteOptions.__optional_keys__).rewrite(load(source, "input")))
