"""The suite for `--to=llvm-N`: an older llc compiles the result, and the program prints the same."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from .inputs import LIBDEVICE, STACKS, TOOLS, Failed, kernel_names, libclc, llvm, run
from .simplifying import application, check_same_program, compile_program, random_program, read_in_silence
from .trial import Check, Trial

# Fifteen targets and four compilers share no factor, so sixty programs meet each pair.
TARGETS = (7, 14, 11, 15, 9, 17, 12, 18, 8, 19, 13, 16, 10, 20, 21)
COMPILERS = [(22, "-O2"), (23, "-O2 -g"), (22, "-O0 -g"), (22, "-O3 -mavx2")]


def lower_program(trial: Trial, release: int, make: Callable[[], Path], target: int, scratch: Path) -> None:
    module, got = make(), scratch / "got.bc"
    trial.bitlathe("opt", module, f"--to=llvm-{target}", "-o", got)
    check_same_program(release, module, target, got, scratch)


def lower_kernel(trial: Trial, source: Path, target: int, scratch: Path) -> None:
    module, got = STACKS["libclc22-nvptx"].compile(source), scratch / "got.bc"
    libraries = [f"--lib={libclc(22, 'nvptx')}", f"--lib={LIBDEVICE}"]
    steps = ["--keep-kernels", "--passes=nvvm-reflect<__CUDA_ARCH=700>", f"--to=llvm-{target}"]
    trial.bitlathe("link", module, *libraries, *steps, "-o", got)
    read_in_silence(target, got)
    ptx = run(llvm(target, "llc"), "-O1", "-mcpu=sm_70", got, "-o", "-")
    missing = set(kernel_names(22, module)) - set(re.findall(r"\.entry (\w+)", ptx))
    unknown = re.findall(r"\.extern \.func[^;]*?\b(llvm[._$][\w.$]+)", ptx)
    if missing or unknown:
        raise Failed(f"kernels not in the PTX: {sorted(missing)}; intrinsics left as calls: {unknown}")


def lower(trial: Trial) -> Iterator[Check]:
    """After --to=llvm-N, that release's llc compiles the module, and programs print the same."""
    yield from trial.cases("lower")
    for number in range(60):
        (release, flags), target = COMPILERS[number % len(COMPILERS)], TARGETS[number % len(TARGETS)]
        seed = trial.seed * 10_000 + number * 20
        make = partial(random_program, release, flags, seed)
        name = f"csmith {seed}, clang {release} {flags} to {target}"
        yield name, partial(lower_program, trial, release, make, target)
    for release, flags in COMPILERS:
        programs = {"C++ application": partial(application, release, flags)}
        for source in sorted((TOOLS / "programs/printing").glob("*.c")):
            programs[source.name] = partial(compile_program, release, flags, source)
        for name, make in programs.items():
            for target in (7, 14, 17):
                check = partial(lower_program, trial, release, make, target)
                yield f"{name}, clang {release} {flags} to {target}", check
    for source in trial.kernels:
        for target in (7, 14, 19):
            yield f"{source.name} to {target}", partial(lower_kernel, trial, source, target)
