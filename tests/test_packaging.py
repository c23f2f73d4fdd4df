"""Installed outside the checkout, as users install it. `make test-packaging` runs these; they need a package index."""

import os
import subprocess
import sys
import tomllib

import pytest

from tests.support import PROJECT
from tests.tui.terminal import on_a_terminal

pytestmark = pytest.mark.packaging

# pip's settings may lie in the real home folder, which the tests otherwise hide.
PIP_ENVIRONMENT = dict(os.environ)


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "-q", *map(str, arguments)], env=PIP_ENVIRONMENT, check=True)


def lowest_allowed():
    """Each dependency, pinned to its lower bound."""
    dependencies = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert all(">=" in dependency for dependency in dependencies)
    return [dependency.replace(">=", "==") for dependency in dependencies]


@pytest.mark.parametrize(
    ("source", "pins"), [("wheel", []), ("git", []), ("wheel", lowest_allowed())], ids=["wheel", "git", "lowest"]
)
def test_status_the_report_and_the_board_run_from_an_install(source, pins, demo, tmp_path):
    package = f"git+{PROJECT.as_uri()}"
    if source == "wheel":
        pip("wheel", "--no-deps", "-w", tmp_path / "dist", PROJECT)
        (package,) = (tmp_path / "dist").iterdir()
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    pip("--python", tmp_path / "venv/bin/python", "install", package, *pins)

    def wtodo(*arguments):
        return subprocess.run([tmp_path / "venv/bin/wtodo", *arguments], cwd=demo.root, capture_output=True, text=True)

    assert "GoProX#12.3  Port the firmware check" in wtodo("status").stdout
    assert "Port the firmware check" in wtodo("report", "--format", "html").stdout
    with on_a_terminal([tmp_path / "venv/bin/wtodo", "board"], demo.root) as board:
        board.read_until("Geotag clips")
        assert board.quit() == 0
    assert wtodo("install", "pi").returncode == 0
    assert "[mcp]" in wtodo("mcp").stderr
