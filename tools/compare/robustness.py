"""Suites of hostile input: damaged files, and valid modules of extreme shape."""

import random
import shutil
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .inputs import CACHE, TOOLS, Failed, Specimen, Word, compiled_programs, llvm, made, run
from .trial import Check, Trial


def damage(original: bytes, chance: random.Random) -> bytes:
    data = bytearray(original)
    for _ in range(chance.choice((1, 1, 2, 8))):
        data[chance.randrange(len(data))] ^= chance.choice((1 << chance.randrange(8), chance.randrange(1, 256)))
    return bytes(data[: chance.randrange(len(data)) & ~3] if chance.random() < 0.1 else data)


def survive_damage(trial: Trial, specimen: Specimen, seed: int, scratch: Path) -> None:
    chance, original = random.Random(seed), specimen.make()
    broken, got = scratch / "damaged.bc", scratch / "got.bc"
    trial.bitlathe("opt", original, "-o", got)
    commands: list[list[Word]] = [
        ["opt", broken, "--passes=expand-constexprs,merge-globals<cpu>,globaldce"],
        ["link", original, "--override", broken],
        ["dis", broken],
        ["opt", broken],
    ]
    for _ in range(50):
        broken.write_bytes(damage(original.read_bytes(), chance))
        command = chance.choice(commands)
        got.unlink(missing_ok=True)
        try:
            refused = trial.capped(*command, "-o", got, seconds=5).returncode
            if bool(refused) == got.exists():
                raise Failed("a refusal left an output, or a success none")
            if not refused and command[0] != "dis":
                trial.bitlathe("verify", got)
        except Failed as failure:
            kept = shutil.copy(broken, CACHE / f"damaged-{seed}.bc")
            raise Failed(f"{failure}\nthe input is kept as {kept}") from None


def damaged(trial: Trial) -> Iterator[Check]:
    """Files with flipped bits or cut short, 50 to a check: success or a clean refusal, in 5 s and 2 GiB."""
    programs = [specimen for specimen in compiled_programs() if "app/" not in specimen.name]
    for number, specimen in enumerate(programs):
        yield specimen.name, partial(survive_damage, trial, specimen, trial.seed * 1000 + number)


def shape_files(name: str, scale: int) -> list[Path]:
    folder = CACHE / f"shapes-{scale}"
    if not folder.exists():
        CACHE.mkdir(exist_ok=True)
        run(TOOLS / "make-shapes", folder, scale)
    assemble = ["prlimit", "--stack=unlimited", llvm(22, "llvm-as"), "-disable-verify"]
    return [made(*assemble, path) for path in sorted(folder.glob(f"{name}.*"))]


def grow_linearly(trial: Trial, name: str, scale: int, may_refuse: bool, scratch: Path) -> None:
    got, seconds = scratch / "got.bc", []
    for size in (scale, 10 * scale):
        files, timings = shape_files(name, size), []
        for _ in range(3):
            start = time.perf_counter()
            done = trial.capped("link", *files, "--keep=root", "-o", got, seconds=20)
            timings.append(time.perf_counter() - start)
        if done.returncode and not (may_refuse and size > scale and "limit" in done.stderr):
            raise Failed(f"refused at {size}: {done.stderr.strip()[-300:]}")
        if size == scale and "root" not in run("prlimit", "--stack=unlimited", llvm(22, "llvm-nm"), got):
            raise Failed("@root is gone")
        seconds.append(min(timings))
    if seconds[1] > 20 * max(seconds[0], 0.01):
        raise Failed(f"ten times the size took {seconds[1] / seconds[0]:.0f} times as long")


def shapes(trial: Trial) -> Iterator[Check]:
    """Valid but extreme modules, on a 1 MiB stack: ten times the size takes at most twenty times as long."""
    unlimited = (
        "call-chain", "global-chain", "metadata-distinct", "metadata-uniqued", "huge-block", "phi-switch", "many-uses",
        "same-names", "data-array", "attribute-groups", "comdats",
    )  # fmt: skip
    for name in unlimited:
        yield name, partial(grow_linearly, trial, name, 10_000, False)
    for name, scale in (("struct-chain", 500), ("constexpr-nest", 500), ("constexpr-dag", 18)):
        yield name, partial(grow_linearly, trial, name, scale, True)
