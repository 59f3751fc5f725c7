"""The suite for `--to=spirv`: the module is valid, and a real driver gets from it what it gets from the source."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .inputs import TOOLS, Failed, Word, attempt, llvm, made, run
from .simplifying import UNOPTIMISED
from .trial import Check, Trial

SPIRV_VAL = Path("/opt/opencl/tools/bin/spirv-val")
TRANSLATOR = "/opt/llvm-spirv/22/bin/llvm-spirv"
# The release of clang, its flags, and ours. Clang 14 has typed pointers, and clang 15 gives images no type.
COMPILERS = [
    (22, "-O2", ""),
    (22, "-O0", ""),
    (23, "-O3 -g", ""),
    (19, "-O2", ""),
    (15, "-O2", ""),
    (14, "-O2", ""),
    (22, UNOPTIMISED, "--simplify"),
]


def compile_for_spir(release: int, flags: str, source: Path, target: str = "spir64") -> Path:
    standard = "CL2.0" if "std=CL2.0" in source.read_text() else "CL1.2"
    language = ["-target", target, f"-cl-std={standard}"]
    return made(llvm(release, "clang"), *language, *flags.split(), "-w", "-emit-llvm", "-c", source)


def validate(module: Path) -> None:
    if not SPIRV_VAL.exists():
        raise Failed(f"{SPIRV_VAL} is missing: run tools/setup-spirv")
    run(SPIRV_VAL, module)


def behaves_like(source: Path, *modules: Word) -> None:
    """Fails unless the kernels of each module do on Intel's driver what those of the source do."""
    done = attempt(TOOLS / "run-spirv", source, *modules)
    if done.returncode:
        raise Failed(re.sub(r"(?m)^ok .*\n", "", done.stdout + done.stderr).strip()[-600:])


def run_as_spirv(trial: Trial, source: Path, release: int, flags: str, ours: str, scratch: Path) -> None:
    got = scratch / "got.spv"
    trial.bitlathe("opt", compile_for_spir(release, flags, source), *ours.split(), "--to=spirv", "-o", got)
    validate(got)
    behaves_like(source, got)


def valid_in_32_bits(trial: Trial, source: Path, scratch: Path) -> None:
    """Neither driver runs 32-bit modules."""
    trial.bitlathe("opt", compile_for_spir(22, "-O2", source, "spirv32"), "--to=spirv", "-o", scratch / "got.spv")
    validate(scratch / "got.spv")


def spirv(trial: Trial) -> Iterator[Check]:
    """Each kernel is valid as SPIR-V, and a driver gets the same results from it. This needs tools/setup-spirv."""
    yield from trial.cases("spirv")
    for source in [*trial.kernels, *sorted((TOOLS / "kernels/spirv").glob("*.cl"))]:
        yield f"{source.name}, 32 bits", partial(valid_in_32_bits, trial, source)
        for release, flags, ours in COMPILERS:
            name = f"{source.name}, clang {release} {flags} {ours}".strip()
            yield name, partial(run_as_spirv, trial, source, release, flags, ours)
