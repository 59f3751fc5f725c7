"""Questions about an input that make no module: the command's `verify`, `nm` and `dump`."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ._inputs import Input, load
from ._options import ReadOptions, job

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, kw_only=True)
class LinkerSymbol:
    """A symbol as a native linker would see it.

    Attributes:
        name: Its name, with the target's prefix.
        letter: The letter that `nm` shows, such as "T" for code or "U" for undefined.
        defined: Whether the module defines it.
        external: Whether other modules can see it.
        member: The archive member that it is in, if the input is an archive.
    """

    name: str
    letter: str
    defined: bool
    external: bool
    member: str | None


def verify(source: Input, /, **options: Unpack[ReadOptions]) -> None:
    """Raises an `Error` that lists every fault of the input, those of its debug info too."""
    job(options, ReadOptions.__optional_keys__).verify(load(source, "input"))


def symbols(source: Input, /, **options: Unpack[ReadOptions]) -> list[LinkerSymbol]:
    """The symbols that `bitlathe nm` lists. Private symbols and intrinsics are left out."""
    tables = json.loads(job(options, ReadOptions.__optional_keys__).symbols(load(source, "input")))
    return [LinkerSymbol(member=table["member"], **symbol) for table in tables for symbol in table["symbols"]]


def dump(source: Input, /, *, records: bool = False, **options: Unpack[ReadOptions]) -> str:
    """The description of the bitstream that `bitlathe dump` prints, with every record if `records` is set."""
    return job(options, ReadOptions.__optional_keys__).dump(load(source, "input"), records)
