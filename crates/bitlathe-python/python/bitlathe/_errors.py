"""Refusals and warnings."""

from collections.abc import Sequence


class Error(Exception):
    """A refusal. It prints as the file, the place and the cause, and has each of those as an attribute too.

    Attributes:
        kind: The cause, to match on: "invalid-argument", "unrecognized", "malformed", "syntax", "unsupported", "limit",
            "invalid", "duplicate", "conflict", "undefined", "not-found" or "release". Later versions may add more.
        file: The name of the input at fault, when there is just one.
        bit_offset: Where the reader stopped in bitcode.
        line: The line of IR text that does not parse, counted from 1.
        column: The column in that line, counted from 1.
        symbols: The symbols that the error is about, such as the undefined ones.
        sources: The messages of the lower errors that caused this one, starting with the nearest.
    """

    def __init__(
        self,
        message: str,
        *,
        kind: str = "other",
        file: str | None = None,
        bit_offset: int | None = None,
        line: int | None = None,
        column: int | None = None,
        symbols: Sequence[str] = (),
        sources: Sequence[str] = (),
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.file = file
        self.bit_offset = bit_offset
        self.line = line
        self.column = column
        self.symbols = list(symbols)
        self.sources = list(sources)


class BitlatheWarning(UserWarning):
    """Something that a job found suspect, or had to leave out. It is issued through the `warnings` module.

    Attributes:
        kind: The cause, such as "architecture", "call", "debug-info" or "skipped".
    """

    def __init__(self, message: str, kind: str = "other") -> None:
        super().__init__(message)
        self.kind = kind
