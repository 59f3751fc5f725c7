"""The suite that runs those commands in the docs which need LLVM. `tests/tests/docs.rs` runs the others."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .inputs import ROOT, environment, run
from .trial import Check, Trial

BLOCK = re.compile(r"(?ms)^```sh( llvm)?\n(.*?)^```")


def run_page(trial: Trial, scripts: list[str], scratch: Path) -> None:
    """Runs a page's blocks in order, in a folder that looks like the project's root."""
    tools, root = scratch / "bin", scratch / "root"
    tools.mkdir()
    root.mkdir()
    (tools / "bitlathe").symlink_to(trial.command)
    for entry in ROOT.iterdir():
        if entry.is_dir():
            (root / entry.name).symlink_to(entry)
    for script in scripts:
        run("bash", "-eo", "pipefail", "-c", script, env=environment(22, tools), cwd=root, timeout=3600)


def docs(trial: Trial) -> Iterator[Check]:
    """Every page that has a block marked `sh llvm`."""
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        blocks = BLOCK.findall(page.read_text())
        if any(needs_llvm for needs_llvm, _ in blocks):
            yield page.name, partial(run_page, trial, [script for _, script in blocks if "cargo " not in script])
