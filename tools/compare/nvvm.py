"""The suite for `--to=nvvm`: libNVVM verifies and compiles the result, and ptxas assembles it."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from .inputs import LIBDEVICE, STACKS, TOOLS, Failed, libclc, llvm, made, run
from .simplifying import text_of
from .trial import Check, Trial

CUDA_FLAGS = "-x cuda --cuda-device-only --cuda-gpu-arch=sm_75 -nocudainc -nocudalib --cuda-feature=+ptx70 -w"
COMPILERS = [(22, "-O2"), (23, "-O3 -ffast-math"), (19, "-O2 -gline-tables-only"), (22, "-O0"), (23, "-O0 -g")]
# The release of CUDA and the GPU. For Blackwell, libNVVM uses a much newer LLVM than for the others.
CONSUMERS = [(12, 75), (13, 75), (13, 100)]


def compile_cuda(release: int, flags: str, source: Path, _scratch: Path) -> Path:
    return made(llvm(release, "clang++"), *CUDA_FLAGS.split(), *flags.split(), "-emit-llvm", "-c", source)


def link_opencl(trial: Trial, source: Path, scratch: Path) -> Path:
    linked, libraries = scratch / "linked.bc", (f"--lib={libclc(22, 'nvptx')}", f"--lib={LIBDEVICE}")
    passes = "--passes=nvvm-reflect<__CUDA_ARCH=700>"
    trial.bitlathe("link", STACKS["libclc22-nvptx"].compile(source), *libraries, "--keep-kernels", passes, "-o", linked)
    return linked


def through_nvvm(trial: Trial, make: Callable[[Path], Path], scratch: Path) -> None:
    module, got = make(scratch), scratch / "got.bc"
    trial.bitlathe("opt", module, "--to=nvvm", "-o", got)
    kernels, has_bounds = set(trial.bitlathe("kernels", module).split()), "maxntid" in text_of(23, module)
    for cuda, arch in CONSUMERS:
        ptx = run(TOOLS / "nvvm-compile", f"--cuda={cuda}", f"--arch={arch}", got)
        missing = kernels - set(re.findall(r"\.entry (\w+)", ptx))
        unknown = re.findall(r"\.extern \.func[^;]*?\b(llvm[._$][\w.$]+)", ptx)
        if missing or unknown or not kernels:
            raise Failed(f"kernels not in the PTX: {sorted(missing)}; intrinsics left as calls: {unknown}")
        if has_bounds and ".maxntid" not in ptx:
            raise Failed("the launch bounds are gone")


def nvvm(trial: Trial) -> Iterator[Check]:
    """libNVVM 12 and 13 verify and compile the result of --to=nvvm, and ptxas assembles it."""
    yield from trial.cases("nvvm")
    for source in sorted((TOOLS / "kernels/cuda").glob("*.cu")):
        for release, flags in COMPILERS:
            make = partial(compile_cuda, release, flags, source)
            yield f"{source.name}, clang {release} {flags}", partial(through_nvvm, trial, make)
    for source in trial.kernels:
        # libclc defines neither images nor printf for this target.
        if not re.search(r"image\dd_t|printf", source.read_text()):
            yield f"{source.name} with libclc", partial(through_nvvm, trial, partial(link_opencl, trial, source))
