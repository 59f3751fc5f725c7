"""The options of a job. Each is the command's flag of that name: `keep_kernels` is `--keep-kernels`."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TypeAlias, TypedDict

from . import _native

Amount: TypeAlias = int | str
"""A number, or a string such as "2G"."""

Names: TypeAlias = str | Iterable[str]
"""One value of a flag that repeats, or several."""


class ReadOptions(TypedDict, total=False):
    """How inputs are read."""

    llvm: int | str | None
    """The release of the output, and of inputs that do not name theirs. A newer input is refused."""
    arch: str | None
    """The device image to take from offload bundles and sections, such as "gfx90a" or "sm_70"."""
    max_input_size: Amount
    max_memory_factor: Amount
    max_nesting: Amount
    max_name_length: Amount
    max_text_size: Amount
    max_expansion: Amount
    max_attributes: Amount


class RewriteOptions(ReadOptions, total=False):
    """What is done to a module once it has been read or linked."""

    bind: Mapping[str, int | float | str] | Names
    """Constants for kernels' arguments, as `{"saxpy:n": 1024}`. An argument is a name, or a position from 0."""
    passes: Names
    """Passes to run in order, such as "lower-samplers" or "merge-globals<cpu>"."""
    internalize_public_api_list: Names
    """Globs of the names that the `internalize` pass leaves external."""
    strip_debug: bool
    mtriple: str | None
    """The target triple to set."""
    keep_kernels: bool
    """Makes everything but the kernels internal, then deletes what is unreachable."""
    keep: Names
    """The same for the names that match these globs. It adds to `keep_kernels`."""
    simplify: bool
    """Inlines, folds constants and removes dead code until nothing changes."""
    no_undefined: bool
    """Refuses what is still used but undefined."""
    allow_undefined: Names
    """Like `no_undefined`, but the names that match these globs may stay undefined."""
    to: str | None
    """The consumer to write for: "spirv", "nvvm", or an older release such as "llvm-14"."""
    verify_each: bool
    """Verifies the module before the first pass and after each one, and names the pass that broke it."""
    disable_verify: bool


class LinkOptions(RewriteOptions, total=False):
    """How inputs are linked."""

    only_needed: bool
    """From each input after the first, takes only what is needed so far."""
    internalize: bool
    """Makes internal what each input after the first brings."""
    strict: bool
    """Refuses, rather than warns, when signatures, calling conventions or architectures differ."""
    inherit_attributes: bool
    """Gives library functions the program's `target-cpu` and `target-features`, where they have none."""
    ignore_non_bitcode: bool
    """Skips the members that hold no bitcode when an archive is linked whole."""
    disable_debug_info_type_map: bool
    """Keeps debug-info types apart even when they have the same identifier."""
    define: Mapping[str, int] | Names
    """Values for declared integer variables, as `{"__oclc_daz_opt": 0}`. They win over any library's."""
    rename: Mapping[str, str] | Names
    """Sends the program's uses of each undefined key to its value."""


def _values(keyword: str, value: object) -> Iterator[str]:
    """The text of each use of the flag that `value` stands for."""
    if isinstance(value, bool):
        yield str(value).lower()
    elif isinstance(value, str | int):
        yield str(value)
    elif isinstance(value, Mapping):
        yield from (f"{key}={int(it) if isinstance(it, bool) else it}" for key, it in value.items())
    elif isinstance(value, Iterable) and not isinstance(value, bytes):
        for item in value:
            yield from _values(keyword, item)
    elif value is not None:
        raise TypeError(f"{keyword} cannot be {type(value).__name__}")


def job(options: Mapping[str, object], known: frozenset[str]) -> _native.Job:
    """A job with these options. As for any Python function, a keyword that is not `known` is a `TypeError`."""
    if unknown := sorted(options.keys() - known):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    flags = [(key.replace("_", "-"), text) for key, value in options.items() for text in _values(key, value)]
    return _native.Job(flags)
