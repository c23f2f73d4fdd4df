import os
import shutil
import sys
from datetime import datetime
from functools import partialmethod
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support import PROJECT, Space
from tests.systems import ON_WINDOWS, UNDER_WINE
from workspace_todo.system import clock

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")

_INHERITED = (
    "WTODO_",
    "TODO_",
    "GIT_",
    "XDG_",
    "CLAUDE",
    "CODEX",
    "GEMINI",
    "CURSOR",
    "COPILOT",
    "OPENCODE",
    "OPENCLAW",
    "PI_",
    "FORCE_",
    "NO_COLOR",
    "PYTHONUTF8",
)


# The real harnesses run only on Linux, and their drivers import what Windows lacks.
collect_ignore = ["harness"] if ON_WINDOWS else []


def pytest_configure():
    if not ON_WINDOWS:
        return
    if not sys.flags.utf8_mode:
        raise pytest.UsageError("the tests read and write their files as UTF-8. Set PYTHONUTF8=1.")
    # So that a test writes the same bytes on each system. wtodo itself never calls this.
    Path.write_text = partialmethod(Path.write_text, newline="\n")
    if UNDER_WINE:
        del sys.modules["_winapi"].CopyFile2  # wine lacks it, and shutil can do without


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the real home folder, or the settings of whoever runs it."""
    folder = tmp_path / "home"
    folder.mkdir()
    (folder / ".gitconfig").write_text("[user]\n  name = Robin\n  email = robin@example.com\n")
    for name in [name for name in os.environ if name.startswith(_INHERITED)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    if ON_WINDOWS:
        monkeypatch.setenv("LOCALAPPDATA", str(folder / ".local" / "state"))
        monkeypatch.setenv("APPDATA", str(folder / ".config"))
    monkeypatch.setenv("LOGNAME", "robin")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def space(tmp_path):
    """A workspace with no repo yet."""
    return Space(tmp_path / "work")


@pytest.fixture
def demo(tmp_path):
    """A copy of the fixtures, with each repo directly under the root."""
    shutil.copytree(PROJECT / "fixtures", tmp_path / "demo")
    return Space(tmp_path / "demo", (PROJECT / "WORKSPACE.toml").read_text().replace("fixtures/", ""))


@pytest.fixture
def set_clock(monkeypatch):
    """Stops wtodo's clock at an ISO time, for commands run in this process."""
    return lambda moment: monkeypatch.setattr(clock, "now", lambda: datetime.fromisoformat(moment).astimezone())
