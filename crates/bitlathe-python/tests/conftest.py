"""What the tests share. They run against the installed package, from the project's root."""

from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_project_root(monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[3])
