"""Suites that link and rewrite: the results are compared with LLVM's, then executed."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from .inputs import (
    LIBDEVICE,
    STACKS,
    TOOLS,
    Failed,
    Stack,
    attempt,
    kernel_names,
    libclc,
    llvm,
    llvm_verify,
    made,
    postgres_modules,
    run,
    same,
    same_symbols,
)
from .trial import Check, Trial


def link_kernel(
    trial: Trial, stack: Stack, source: Path, level: str, libraries: Sequence[str], release: int, scratch: Path
) -> None:
    """The main job gives what llvm-link, internalize and globaldce give, in either order of libraries."""
    module, got = stack.compile(source, level), scratch / "got.bc"
    want = stack.main_job_by_llvm(module, libraries, release)
    for order in dict.fromkeys([tuple(libraries), tuple(reversed(libraries))]):
        trial.bitlathe("link", module, *(f"--lib={library}" for library in order), "--keep-kernels", "-o", got)
        llvm_verify(release, got)
        same(release, want, got)


def execute_on_pocl(trial: Trial, passes: str, scratch: Path) -> None:
    linker = scratch / "link"
    linker.write_text(f'#!/bin/sh\nexec "{trial.command}" link "$1" --lib "$2" --keep-kernels {passes} -o "$4"\n')
    linker.chmod(0o755)
    flags = "-DSAMPLERS_LOWERED" if "lower-samplers" in passes else ""
    run(TOOLS / "kernels/run/run.sh", env={**os.environ, "LINK": str(linker), "DRIVER_FLAGS": flags})


def main_job(trial: Trial) -> Iterator[Check]:
    """Every kernel with every builtin library, compared with LLVM's result, then executed."""
    for stack in STACKS.values():
        for source in trial.kernels:
            for level in ("-O2", "-O0 -g"):
                check = partial(link_kernel, trial, stack, source, level, stack.libraries, stack.release)
                yield f"{stack.name} {source.name} {level}", check
    yield "execute on PoCL's library", partial(execute_on_pocl, trial, "")
    yield from trial.cases("main-job")


def extract_each(trial: Trial, stack: Stack, source: Path, scratch: Path) -> None:
    def undefined(path: Path) -> set[str]:
        return set(run(llvm(stack.release, "llvm-nm"), "-uj", path).split())

    program, module, got = stack.compile(source), scratch / "linked.bc", scratch / "got.bc"
    trial.bitlathe("link", program, *(f"--lib={path}" for path in stack.libraries), "--keep-kernels", "-o", module)
    names, wanted = trial.bitlathe("kernels", module).split(), kernel_names(stack.release, program)
    if sorted(names) != sorted(wanted):
        raise Failed(f"kernels are {wanted}, not {names}")
    for index, name in enumerate(names):
        trial.bitlathe("extract", module, f"--kernel-index={index}", "-o", got)
        llvm_verify(stack.release, got)
        if trial.bitlathe("kernels", got).split() != [name] or undefined(got) - undefined(module):
            raise Failed(f"{name} does not stand alone")


def rewrites(trial: Trial) -> Iterator[Check]:
    """The passes, on small cases and on real kernels."""
    yield from trial.cases("rewrites")
    for name in ("libclc14-nvptx", "libclc19-amdgcn", "libclc22-amdgcn", "pocl"):
        for source in trial.kernels:
            yield f"extract {name} {source.name}", partial(extract_each, trial, STACKS[name], source)
    yield "execute with samplers lowered", partial(execute_on_pocl, trial, "--passes=lower-samplers,expand-constexprs")


def link_application(trial: Trial, release: int, level: str, scratch: Path) -> None:
    compiler = llvm(release, "clang++")
    sources = sorted((TOOLS / "programs/app").glob("*.cpp"))
    units = [made(compiler, "-std=c++17", *level.split(), "-emit-llvm", "-c", source) for source in sources]
    trial.bitlathe("link", *units, "-o", scratch / "got.bc")
    same(release, made(llvm(release, "llvm-link"), *units), scratch / "got.bc")
    trial.bitlathe("link", *units, "--keep=main", "-o", scratch / "small.bc")
    run(compiler, scratch / "small.bc", "-o", scratch / "app")
    if run(scratch / "app") != "distinct=4 highest=3 empty text\n":
        raise Failed("the linked program prints something else")


def link_postgres(trial: Trial, scratch: Path) -> None:
    units, got = list(map(str, postgres_modules("postgres"))), scratch / "got.bc"
    trial.bitlathe("link", *units, "-o", got)
    llvm_verify(14, got)
    # Which typed structs merge is a linker's choice, so only the symbols are compared.
    same_symbols(14, made(llvm(14, "llvm-link"), *units), got)


def link(trial: Trial) -> Iterator[Check]:
    """llvm-link's rules, the command's options, and whole programs."""
    yield from trial.cases("link")
    yield from trial.cases("options")
    for release in (15, 19, 22):
        for level in ("-O0", "-O2 -g"):
            yield f"C++ application, clang {release} {level}", partial(link_application, trial, release, level)
    yield "PostgreSQL's backend", partial(link_postgres, trial)


def linker(trial: Trial) -> Iterator[Check]:
    """Archives, containers, symbols that must stay, launch data, the process itself, and costs that could explode."""
    yield from trial.cases("linker")
    yield from trial.cases("stress")


def link_across(trial: Trial, compiler: int, library: int, source: Path, scratch: Path) -> None:
    stack, newer = STACKS[f"libclc{compiler}-nvptx"], max(compiler, library)
    link_kernel(trial, stack, source, "-O2 -g", [libclc(library, "nvptx")], newer, scratch)


def cross_release(trial: Trial) -> Iterator[Check]:
    """A kernel and a library from different releases link as in the newer release's llvm-link."""
    pairs = [(22, 13), (22, 16), (22, 19), (19, 14), (19, 15), (14, 13), (14, 19), (15, 22), (19, 22)]
    pairs += [(23, 22), (23, 14), (19, 23)]
    for source in trial.kernels:
        for compiler, library in pairs:
            # LLVM 22 cannot read an older module in which a kernel calls a kernel, so it gives nothing to compare.
            module = STACKS[f"libclc{compiler}-nvptx"].compile(source, "-O2 -g")
            if attempt(llvm(max(compiler, library), "llvm-dis"), module, "-o", "/dev/null").returncode == 0:
                check = partial(link_across, trial, compiler, library, source)
                yield f"clang {compiler}, libclc {library}, {source.name}", check
        libraries = [libclc(22, "nvptx"), LIBDEVICE]
        check = partial(link_kernel, trial, STACKS["libclc22-nvptx"], source, "-O2", libraries, 22)
        yield f"clang 22, libclc 22 and libdevice, {source.name}", check
