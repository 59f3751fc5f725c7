"""Real inputs: where LLVM and the libraries are, and modules made on demand."""

import hashlib
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

Word = str | int | Path

TOOLS = Path(__file__).resolve().parent.parent
ROOT = TOOLS.parent
CACHE = Path(tempfile.gettempdir()) / "bitlathe-inputs"
POSTGRES = Path("/usr/lib/postgresql/15/lib/bitcode")
LIBDEVICE = "/opt/libdevice/libdevice.10.bc"
POCL = "/usr/share/pocl/kernel-x86_64-pc-linux-gnu-sse2.bc"
ROCM = [
    f"/usr/lib/x86_64-linux-gnu/amdgcn/bitcode/{name}.bc"
    for name in (
        "opencl", "ocml", "ockl", "oclc_isa_version_900", "oclc_abi_version_400", "oclc_wavefrontsize64_on",
        "oclc_daz_opt_off", "oclc_finite_only_off", "oclc_unsafe_math_off", "oclc_correctly_rounded_sqrt_off",
    )
]  # fmt: skip
RELEASES = range(5, 24)
CLANGS = (14, 15, 19, 22, 23)


class Failed(Exception):
    """A check did not hold; the message says how."""


def llvm(release: int, tool: str) -> str:
    return f"/opt/llvm/{release}/bin/{tool}"


def libclc(release: int, target: str) -> str:
    amdgcn = "amdgcn-amd-amdhsa" if release >= 22 else "amdgcn--amdhsa"
    return f"/opt/libclc/{release}/{amdgcn if target == 'amdgcn' else 'nvptx64--nvidiacl'}.bc"


def require_setup() -> None:
    """Exits unless everything from `tools/setup` is there: a comparison that cannot run has not passed."""
    needed = [llvm(release, "llvm-dis") for release in RELEASES] + [llvm(release, "clang") for release in CLANGS]
    for path in [*needed, libclc(22, "amdgcn"), LIBDEVICE, POCL, *ROCM, str(POSTGRES)]:
        if not Path(path).exists():
            sys.exit(f"{path} is missing: run tools/setup")


def environment(release: int, *first: Path) -> dict[str, str]:
    """The release's tools on PATH, with FileCheck and its kin from a release that ships them."""
    testing = 14 if release <= 15 else 22
    folders = [*first, TOOLS, f"/opt/llvm/{release}/bin", f"/opt/llvm/{testing}/bin", os.environ["PATH"]]
    return {**os.environ, "PATH": ":".join(map(str, folders))}


def attempt(
    *command: Word, timeout: float = 600, env: Mapping[str, str] | None = None, cwd: Path | None = None
) -> subprocess.CompletedProcess[str]:
    words = list(map(str, command))
    try:
        return subprocess.run(
            words, capture_output=True, encoding="latin-1", stdin=subprocess.DEVNULL, timeout=timeout, env=env, cwd=cwd,
            check=False,
        )  # fmt: skip
    except subprocess.TimeoutExpired:
        raise Failed(f"no answer in {timeout} s: {' '.join(words)}") from None


def run(*command: Word, timeout: float = 600, env: Mapping[str, str] | None = None, cwd: Path | None = None) -> str:
    """What the command prints. It must succeed."""
    done = attempt(*command, timeout=timeout, env=env, cwd=cwd)
    if done.returncode:
        raise Failed(f"exit {done.returncode}: {' '.join(map(str, command))[:400]}\n{done.stderr.strip()[-600:]}")
    return done.stdout


def made(*command: Word, suffix: str = ".bc") -> Path:
    """The file that `command -o FILE` writes, cached under the command and the contents of its `Path` words."""
    key = hashlib.sha1(" ".join(map(str, command)).encode())
    for part in command:
        if isinstance(part, Path) and part.is_file():
            key.update(part.read_bytes())
    path = CACHE / (key.hexdigest()[:16] + suffix)
    if not path.exists():
        CACHE.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            run(*command, "-o", Path(scratch) / path.name)
            (Path(scratch) / path.name).replace(path)
    return path


def same(release: int, want: Word, got: Word, *flags: str) -> None:
    """Fails unless the two files hold the same module, as the release's llvm-dis prints them."""
    run(TOOLS / "same-module", *flags, want, got, env=environment(release))


def same_symbols(release: int, want: Path, got: Path) -> None:
    wanted, gotten = (sorted(run(llvm(release, "llvm-nm"), "--extern-only", path).split("\n")) for path in (want, got))
    if wanted != gotten:
        raise Failed("llvm-nm lists other symbols")


def llvm_verify(release: int, module: Path) -> None:
    run(llvm(release, "opt"), "-passes=verify", "-disable-output", module)


def release_of(module: Path) -> int | None:
    """The major release that the identification block names, if it names one of LLVM's."""
    head = run("sh", "-c", '"$0" -dump "$1" 2>/dev/null | head -n 4', llvm(22, "llvm-bcanalyzer"), module)
    record = re.search(r"<STRING [^>]*>", head)
    producer = "".join(chr(int(code)) for code in re.findall(r"op\d+=(\d+)", record[0])) if record else ""
    found = re.match(r"LLVM(\d+)", producer)
    return int(found[1]) if found else None


@dataclass(frozen=True)
class Stack:
    """A compiler, its flags for one device, and the builtin libraries in an order llvm-link accepts."""

    name: str
    release: int
    flags: str
    libraries: tuple[str, ...]

    def compile(self, source: Path, level: str = "-O2") -> Path:
        flags = [*self.flags.split(), "-cl-std=CL1.2", *level.split()]
        return made(llvm(self.release, "clang"), *flags, "-emit-llvm", "-c", source)

    def main_job_by_llvm(self, module: Path, libraries: Sequence[str], release: int) -> Path:
        """What llvm-link, internalize and globaldce of `release` make of one of this stack's modules."""
        linked = made(llvm(release, "llvm-link"), "--only-needed", module, *libraries)
        kept = "-internalize-public-api-list=" + ",".join(kernel_names(self.release, module))
        return made(llvm(release, "opt"), "-passes=internalize,globaldce", linked, kept)


def libclc_stack(release: int, target: str) -> Stack:
    triple = Path(libclc(release, target)).stem
    extra = "-mcpu=gfx900 -nogpulib" if target == "amdgcn" else "-Xclang -cl-ext=+cl_khr_fp16"
    return Stack(f"libclc{release}-{target}", release, f"-target {triple} {extra}", (libclc(release, target),))


POCL_FLAGS = (
    "-target x86_64-pc-linux-gnu -cl-no-stdinc -fno-builtin -Wno-psabi -Xclang -cl-ext=-cl_khr_fp16 -Dcl_khr_int64 "
    "-DPOCL_DEVICE_ADDRESS_BITS=64 -D__IMAGE_SUPPORT__=1 -I/usr/share/pocl/include -include _kernel.h"
)
STACKS = {
    stack.name: stack
    for stack in [
        *(libclc_stack(release, target) for release in CLANGS for target in ("amdgcn", "nvptx")),
        Stack("rocm", 15, "-target amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib", tuple(ROCM)),
        Stack("pocl", 15, POCL_FLAGS, (POCL,)),
    ]
}


def kernel_names(release: int, module: Path) -> list[str]:
    text = run(llvm(release, "llvm-dis"), module, "-o", "-")
    return re.findall(r"(?m)^define [^@]*@(?!__clang_ocl_kern_imp_)(\w+).* !kernel_arg_addr_space ", text)


def postgres_modules(part: str = "") -> list[Path]:
    return sorted(path for path in (POSTGRES / part).rglob("*.bc") if not path.name.endswith(".index.bc"))


@dataclass(frozen=True)
class Specimen:
    """A module that is made only when a check needs it. `release` is None where the file must be asked."""

    name: str
    release: int | None
    make: Callable[[], Path]

    @staticmethod
    def existing(path: str | Path) -> "Specimen":
        return Specimen(str(path), None, lambda: Path(path))


def compiled_programs() -> Iterator[Specimen]:
    """C, C++ and Rust on several targets."""
    targets = (
        "x86_64-pc-linux-gnu", "x86_64-pc-windows-msvc", "arm64-apple-macosx13", "wasm32-unknown-unknown",
        "riscv64-unknown-linux-gnu", "armv7-unknown-linux-gnueabihf",
    )  # fmt: skip
    levels = ("-O0 -g -fno-discard-value-names", "-O2 -g", "-O3 -ffast-math -flto=thin")
    sources = ("features.c", "classes.cpp")
    jobs = [(source, f"-target {target} {level}") for source in sources for target in targets for level in levels]
    jobs += [("app/words.cpp", "-O2 -g")]
    jobs += [("app/main.cpp", "-O1 -fsanitize=address,undefined -fprofile-instr-generate")]
    for release in CLANGS:
        for source, flags in jobs:
            words = [*flags.split(), "-w", "-emit-llvm", "-c", *["-std=c++17"] * source.endswith(".cpp")]
            make = partial(made, llvm(release, "clang"), *words, TOOLS / "programs" / source)
            yield Specimen(f"clang{release} {source} {flags}", release, make)
    for flags in ("-g", "-g -O"):
        words = ["--edition=2021", "--crate-type=lib", "--emit=llvm-bc", *flags.split()]
        yield Specimen(f"rustc tally.rs {flags}", None, partial(made, "rustc", *words, TOOLS / "programs/tally.rs"))


def stressed(release: int, seed: int) -> Path:
    """A random module from llvm-stress, with debug info where the release can add it."""
    text = made(llvm(release, "llvm-stress"), "-size=400", f"-seed={seed}", suffix=".ll")
    debug = [] if release < 7 else ["-debugify"] if release < 13 else ["-passes=debugify"]
    return made(llvm(release, "opt"), *debug, text)
