"""Puts several of csmith's programs into one module, as starting LLVM's tools costs more than one program does."""

import random
import re
from pathlib import Path

from .inputs import llvm, run

# Without pointers, globals or volatile accesses, more of a program can be folded.
CSMITH_FLAGS = ("--no-pointers", "--no-volatiles", "--no-arrays", "--no-structs", "--no-global-variables", "--float")

# Runs each program in a process of its own. The arguments are the microseconds that one may take, and those to run.
MAIN = """
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
int main(int argc, char **argv) {
  static int (*const programs[])(void) = {%s};
  long limit = atol(argv[1]);
  for (int next = 2; next < argc; next++) {
    int status = 0;
    printf("\\nprogram %%s: ", argv[next]);
    fflush(stdout);
    if (!fork()) {
      setitimer(ITIMER_VIRTUAL, &(struct itimerval){{0, 0}, {limit / 1000000, limit %% 1000000}}, 0);
      programs[atoi(argv[next])]();
      fflush(stdout);
      _exit(0);
    }
    wait(&status);
    printf("status %%d", status);
  }
}
"""


def program(seed: int, shape: str, folder: Path) -> str:
    """A program whose global names end in its seed, so that several can share a file."""
    chance = random.Random(seed)
    flags = [flag for flag in CSMITH_FLAGS if chance.random() < 0.25]
    bounds = f"{shape} --max-array-dim 2 --max-array-len-per-dim 4".split()
    text = run("csmith", "--seed", seed, "--no-argc", "--concise", *bounds, *flags, cwd=folder)
    return re.sub(r"\b(g_\d+|func_\d+|[SU]\d+|main)\b", rf"\1_{seed}", text)


def compile_batch(seeds: range, shape: str, clang: int, flags: str, folder: Path) -> Path:
    """A module with a program for each seed. `shape` is flags for csmith, and `flags` is for clang."""
    source, module = folder / "programs.c", folder / "original.bc"
    main = MAIN % ", ".join(f"main_{seed}" for seed in seeds)
    source.write_text("".join(program(seed, shape, folder) for seed in seeds) + main)
    lenient = ["-w", "-Wno-incompatible-pointer-types", "-I/usr/include/csmith"]
    run(llvm(clang, "clang"), *flags.split(), *lenient, "-fPIC", "-emit-llvm", "-c", source, "-o", module)
    return module


def outputs_in(printed: str) -> dict[str, str]:
    """What each program printed and how it ended, from the output of a batch."""
    return dict(part.split(": ", 1) for part in printed.split("\nprogram ")[1:])
