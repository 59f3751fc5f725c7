"""The suite for `--simplify`: programs print the same, and come out about as small as from opt."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from .inputs import STACKS, TOOLS, Failed, Stack, Word, attempt, llvm, made, run
from .linking import execute_on_pocl
from .trial import Check, Trial

# Code as the front end makes it, but without the `optnone` that -O0 adds.
UNOPTIMISED = "-O1 -Xclang -disable-llvm-passes"
CLEAN_UP = "function(mem2reg,sccp,instsimplify,simplifycfg,adce)"
OPT_FLAGS = ["-inline-threshold=25", f"-passes=always-inline,{CLEAN_UP},cgscc(inline),{CLEAN_UP},globaldce"]
COMPILERS = [
    (22, UNOPTIMISED),
    (14, f"{UNOPTIMISED} -g"),
    (19, f"{UNOPTIMISED} -g"),
    (23, "-O2 -fno-inline-functions -g"),
]


def read_in_silence(release: int, module: Path) -> None:
    """Fails unless the release reads and verifies the module without even a warning."""
    done = attempt(llvm(release, "opt"), "-disable-output", module)
    if done.returncode or done.stderr:
        raise Failed(f"LLVM {release}: {done.stderr.strip()[:400]}")


def text_of(release: int, module: Path) -> str:
    return run(llvm(release, "llvm-dis"), module, "-o", "-")


def output_of(release: int, module: Path, scratch: Path) -> str:
    """What the module prints, once that release's llc has compiled it."""
    run(llvm(release, "llc"), "-O1", "-relocation-model=pic", "-filetype=obj", module, "-o", scratch / "program.o")
    run("g++", scratch / "program.o", "-latomic", "-o", scratch / "program")
    return run(scratch / "program", timeout=20)


def check_same_program(release: int, module: Path, target: int, got: Path, scratch: Path) -> None:
    """Fails unless `got`, in the release `target`, keeps the debug info of `module` and prints the same."""
    read_in_silence(target, got)
    if "!DILocalVariable" in text_of(release, module) and "!DILocalVariable" not in text_of(target, got):
        raise Failed("the debug info is gone")
    # libstdc++ has functions that exist only to be inlined.
    want = output_of(release, made(llvm(release, "opt"), "-passes=always-inline", module), scratch)
    printed = output_of(target, got, scratch)
    if want != printed:
        raise Failed(f"want {want[:200]}\ngot  {printed[:200]}")


def as_small_as_from_opt(release: int, original: Path, got: Path, factor: float, slack: int) -> None:
    by_opt = made(llvm(release, "opt"), *OPT_FLAGS, original)
    instruction = re.compile(r"(?m)^  (?![ #\]]|.*@llvm\.(?:dbg|lifetime)\.)")
    theirs, ours = (len(instruction.findall(text_of(release, module))) for module in (by_opt, got))
    if ours > factor * theirs + slack:
        raise Failed(f"{ours} instructions, where the same passes of opt leave {theirs}")


def compile_program(release: int, flags: str, source: Path) -> Path:
    compiler = llvm(release, "clang++" if source.suffix == ".cpp" else "clang")
    return made(compiler, *flags.split(), "-w", "-I/usr/include/csmith", "-emit-llvm", "-c", source)


def random_program(release: int, flags: str, first_seed: int) -> Path:
    """The first program from csmith, counting from this seed, that ends within a second."""
    for seed in range(first_seed, first_seed + 20):
        source = made("sh", "-c", f'cd "$(dirname "$1")" && csmith --seed {seed} --max-funcs 6 >"$1"', suffix=".c")
        if attempt("timeout", "1", made("gcc", "-w", "-I/usr/include/csmith", source, suffix="")).returncode == 0:
            return compile_program(release, flags, source)
    raise Failed("csmith made no program that ends")


def application(release: int, flags: str) -> Path:
    sources = sorted((TOOLS / "programs/app").glob("*.cpp"))
    return made(llvm(release, "llvm-link"), *(compile_program(release, f"-std=c++17 {flags}", it) for it in sources))


def simplify_program(trial: Trial, release: int, make: Callable[[], Path], scratch: Path) -> None:
    module, got = make(), scratch / "got.bc"
    trial.bitlathe("opt", module, "--simplify", "-o", got)
    check_same_program(release, module, release, got, scratch)
    as_small_as_from_opt(release, module, got, 1.4, 50)


def simplify_kernel(trial: Trial, stack: Stack, source: Path, scratch: Path) -> None:
    linked, got = scratch / "linked.bc", scratch / "got.bc"
    job: list[Word] = ["link", stack.compile(source, UNOPTIMISED), "--keep-kernels"]
    job += [f"--lib={path}" for path in stack.libraries]
    trial.bitlathe(*job, "-o", linked)
    trial.bitlathe(*job, "--simplify", "-o", got)
    read_in_silence(stack.release, got)
    if re.search(r"load .*@__oclc_", text_of(stack.release, got)):
        raise Failed("a control constant is still loaded")
    as_small_as_from_opt(stack.release, linked, got, 1.2, 10)


def programs(first_seed: int) -> Iterator[tuple[str, int, Callable[[], Path]]]:
    """The name and release of each whole program, and a function that makes it."""
    for number in range(60):
        (release, flags), seed = COMPILERS[number % len(COMPILERS)], first_seed + number * 20
        yield f"csmith {seed}, clang {release} {flags}", release, partial(random_program, release, flags, seed)
    for release, flags in COMPILERS:
        yield f"C++ application, clang {release} {flags}", release, partial(application, release, flags)
        for source in sorted((TOOLS / "programs/printing").glob("*.c")) if release >= 19 else ():
            yield f"{source.name}, clang {release} {flags}", release, partial(compile_program, release, flags, source)


def simplify(trial: Trial) -> Iterator[Check]:
    """Programs print the same after --simplify, and kernels come out about as small as from opt."""
    yield from trial.cases("simplify")
    for name, release, make in programs(trial.seed * 10_000):
        yield name, partial(simplify_program, trial, release, make)
    for name in ("rocm", "libclc14-nvptx", "libclc22-amdgcn"):
        for source in trial.kernels:
            yield f"{name} {source.name}", partial(simplify_kernel, trial, STACKS[name], source)
    for flags in ("--simplify", "--simplify '--passes=inline<all>'"):
        yield f"execute on PoCL's library {flags}", partial(execute_on_pocl, trial, flags)
