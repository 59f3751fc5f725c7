"""Suites that take real modules of every release through the reader, the writer, the verifier and text."""

import random
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .inputs import (
    LIBDEVICE,
    POCL,
    RELEASES,
    ROCM,
    Failed,
    Specimen,
    attempt,
    compiled_programs,
    libclc,
    llvm,
    postgres_modules,
    release_of,
    run,
    same,
    stressed,
)
from .trial import Check, Trial

OLDEST_TEXT = 14


def judge(release: int | None) -> int:
    """A recent release that reads files of `release`."""
    return max(release or 0, 22)


def specimens(trial: Trial) -> Iterator[Specimen]:
    files: list[str | Path] = [path for folder in trial.module_folders for path in sorted(folder.rglob("*.bc"))]
    files += [libclc(release, "nvptx") for release in (13, 16, 19)]
    files += [libclc(14, "amdgcn"), libclc(22, "amdgcn"), libclc(23, "amdgcn"), POCL, LIBDEVICE, *ROCM[:3]]
    files += random.Random(trial.seed).sample(postgres_modules(), 60)
    yield from map(Specimen.existing, files)
    yield from compiled_programs()
    for release in RELEASES:
        for seed in range(trial.seed, trial.seed + 3):
            yield Specimen(f"llvm-stress {release} seed {seed}", release, partial(stressed, release, seed))


def read_and_write(trial: Trial, specimen: Specimen, scratch: Path) -> None:
    module, got = specimen.make(), scratch / "got.bc"
    trial.bitlathe("opt", "--disable-verify", module, "-o", got)
    oldest, newest = RELEASES[0], RELEASES[-1]
    own = min(max(specimen.release or release_of(module) or oldest, oldest), newest)
    newer = judge(own)
    for reader in {own, newer}:
        original = attempt(llvm(reader, "llvm-dis"), module, "-o", "/dev/null")
        if reader == newer or not (original.returncode or original.stderr):
            same(reader, module, got, "--exact")


def round_trip(trial: Trial) -> Iterator[Check]:
    """Read and written with no pass, a module prints the same in its own release and in a recent one."""
    for specimen in specimens(trial):
        yield specimen.name, partial(read_and_write, trial, specimen)


def accepts_valid(trial: Trial, specimen: Specimen, _scratch: Path) -> None:
    module = specimen.make()
    opt = llvm(judge(release_of(module)), "opt")
    if attempt(opt, "-passes=verify", "-disable-output", "-mtriple=unknown", module).returncode == 0:
        trial.bitlathe("verify", module)


def rejects_invalid(trial: Trial, source: str, scratch: Path) -> None:
    (scratch / "in.ll").write_text(source)
    run(llvm(22, "llvm-as"), "-disable-verify", scratch / "in.ll", "-o", scratch / "in.bc")
    if trial.capped("verify", scratch / "in.bc", seconds=10).returncode != 1:
        raise Failed("accepted")


def verify(trial: Trial) -> Iterator[Check]:
    """The verifier accepts what LLVM's accepts, and rejects cases/invalid.ll."""
    for specimen in specimens(trial):
        yield specimen.name, partial(accepts_valid, trial, specimen)
    for part in (trial.case_folder / "invalid.ll").read_text().split(";--- ")[1:]:
        name, source = part.split("\n", 1)
        yield f"invalid {name}", partial(rejects_invalid, trial, source)


def same_lines(want: list[str], got: list[str]) -> None:
    for wanted, gotten in zip([*want, "(end)"], [*got, "(end)"], strict=False):
        if wanted != gotten:
            raise Failed(f"want {wanted[:240]}\ngot  {gotten[:240]}")


def code_lines(listing: str) -> list[str]:
    """The lines without comments and summary entries."""
    lines = (re.sub(r'("[^"]*")|\s*;.*', r"\1", line) if ";" in line else line for line in listing.split("\n"))
    return [line for line in lines if line and line[0] != "^"]


def print_and_parse(trial: Trial, specimen: Specimen, scratch: Path) -> None:
    module = specimen.make()
    release, ours = specimen.release or release_of(module) or 0, trial.bitlathe("dis", module, "-o", "-")
    if release < OLDEST_TEXT:
        if not ours or ours.count("\ndefine ") != run(llvm(22, "llvm-dis"), module, "-o", "-").count("\ndefine "):
            raise Failed("functions are missing from the text")
        return
    theirs = run(llvm(release, "llvm-dis"), module, "-o", "-")
    same_lines(code_lines(theirs), code_lines(ours))
    (scratch / "in.ll").write_text(theirs, encoding="latin-1")
    # llvm-as 14 and 15 crash on some of their own summaries.
    (scratch / "plain.ll").write_text(re.sub(r"(?m)^\^.*", "", theirs), encoding="latin-1")
    run(llvm(release, "llvm-as"), "-disable-verify", scratch / "plain.ll", "-o", scratch / "want.bc")
    trial.bitlathe("as", f"--llvm={release}", "--disable-verify", scratch / "in.ll", "-o", scratch / "got.bc")
    same(release, scratch / "want.bc", scratch / "got.bc", "--exact")


def releases(trial: Trial) -> Iterator[Check]:
    """Every producer is read, and raising keeps the meaning or refuses."""
    yield from trial.cases("releases")


def text(trial: Trial) -> Iterator[Check]:
    """`dis` prints what llvm-dis prints and `as` builds what llvm-as builds, for 14 to 23; older files print."""
    for specimen in specimens(trial):
        yield specimen.name, partial(print_and_parse, trial, specimen)


def list_symbols(trial: Trial, specimen: Specimen, _scratch: Path) -> None:
    module = specimen.make()
    for flags in ([], ["--defined-only", "--extern-only"], ["--undefined-only"]):
        theirs = run(llvm(judge(release_of(module)), "llvm-nm"), *flags, module)
        same_lines(theirs.split("\n"), trial.bitlathe("nm", *flags, module).split("\n"))


def symbols(trial: Trial) -> Iterator[Check]:
    """`nm` prints what llvm-nm prints."""
    for specimen in specimens(trial):
        yield specimen.name, partial(list_symbols, trial, specimen)
