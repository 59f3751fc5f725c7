"""What every suite shares: the settings of a run, and how the command under test is called."""

import re
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .inputs import Failed, Word, attempt, environment, run

# A name, and a function that takes a scratch folder and raises Failed.
Check = tuple[str, Callable[[Path], None]]


@dataclass(frozen=True)
class Trial:
    """One run of `tools/accept`."""

    command: Path
    seed: int
    kernels: list[Path]
    case_folder: Path
    module_folders: list[Path]

    def bitlathe(self, *words: Word) -> str:
        """Runs the command with nothing on PATH, which shows that it starts no other program."""
        return run(self.command, *words, env={"PATH": ""})

    def capped(self, *words: Word, seconds: float) -> subprocess.CompletedProcess[str]:
        """Runs the command within 2 GiB and a 1 MiB stack; it must succeed or refuse cleanly."""
        done = attempt("prlimit", f"--as={2 << 30}", f"--stack={1 << 20}", self.command, *words, timeout=seconds)
        silent_refusal = done.returncode and not done.stderr.strip()
        if done.returncode not in (0, 1) or "panicked" in done.stderr or silent_refusal:
            raise Failed(f"exit {done.returncode} from {words[0]}: {done.stderr.strip()[-300:]}")
        return done

    def cases(self, topic: str) -> Iterator[Check]:
        for path in sorted((self.case_folder / topic).glob("*.ll")):
            yield f"{topic}/{path.name}", partial(self.run_case, path)

    def run_case(self, path: Path, scratch: Path) -> None:
        """Runs a file's `; RUN:` lines in bash, with the tools of the release on its first line."""
        text = path.read_text()
        header, lines = re.match(r"; LLVM: (\d+)", text), re.findall(r"; RUN: (.*)", text)
        if not header or not lines:
            raise Failed("a case needs `; LLVM: N` on its first line, and a `; RUN:` line")
        release = int(header[1])
        (scratch / "bitlathe").symlink_to(self.command)
        (scratch / "llvm-spirv").symlink_to(f"/usr/bin/llvm-spirv-{release}")
        script = "trap 'echo \"in: $BASH_COMMAND\" >&2' ERR\n"
        for number, line in enumerate(lines, 1):
            script += line.replace("%s", str(path)).replace("%t", str(scratch / "t"))
            script += f'\n[ $? = 0 ] || {{ echo "at RUN line {number}" >&2; exit 1; }}\n'
        done = attempt("bash", "-eo", "pipefail", "-c", script, env=environment(release, scratch), cwd=scratch)
        if done.returncode:
            raise Failed(done.stderr.strip()[-600:])
