"""Git is held back until the test has seen what it waits for, so nothing here depends on speed."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.support import make_checkout, put
from tests.systems import posix_only

ERASE = "\x1b[2K"
TAKE_AWAY = f"\r\x1b[1A{ERASE}"  # up to the line, and erase it
CONTROL = r"\x1b\[[?0-9]*[A-Za-z]|[\r\n]"
WITH_DELAY = (
    "import sys; from workspace_todo.cli import main, status_line; "
    "status_line.DELAY = float(sys.argv[1]); sys.exit(main.run(sys.argv[2:]))"
)


@pytest.fixture
def slow(space, tmp_path, monkeypatch):
    """A workspace in which git waits until the file `go` exists.

    Only `ls-files` answers at once, since the task files are found before any progress is shown.
    """
    for name in ("one", "two"):
        space.repo(name, "- [ ] Sweep\n", git=True)
    make_checkout(tmp_path / "origin")
    space.repo("absent", url=(tmp_path / "origin").as_uri()).rmdir()
    waiting = f'until [ -e "{space.root}/go" ]; do sleep 0.02; done'
    waiting = f'case " $* " in *" ls-files "*) ;; *) {waiting} ;; esac'
    put(tmp_path, {"bin/git": f'#!/bin/sh\n{waiting}\nexec "{shutil.which("git")}" "$@"\n'})
    (tmp_path / "bin/git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("TERM", "xterm")
    return space


def start(space, delay, arguments, stderr):
    command = [sys.executable, "-c", WITH_DELAY, str(delay), *arguments]
    return subprocess.Popen(command, cwd=space.root, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=stderr)


def on_terminal(space, *arguments, delay, until=""):
    """What the terminal on standard error gets, and the standard output."""
    leader, follower = os.openpty()
    process = start(space, delay, arguments, follower)
    os.close(follower)
    seen = b""
    with suppress(OSError):  # how Linux says that the other end has closed
        while True:
            if until.encode() in seen:
                (space.root / "go").touch()
            if not (chunk := os.read(leader, 65536)):
                break
            seen += chunk
    os.close(leader)
    output = process.communicate()[0].decode()
    assert process.returncode == 0, seen
    return seen.decode(), output


@posix_only
@pytest.mark.parametrize(
    ("arguments", "first", "last"),
    [
        (["route", "Oil the gimbal"], "Reading commits for routing… 0/2", "Reading tasks for routing… 3/3"),
        (["log"], "Reading the history…", "Reading commits… 4/4"),
        (["report"], "Making the report…", "Reading commits… 4/4"),
        (["repo", "clone"], "Cloning…  absent 0%", "Cloning…"),
    ],
)
def test_slow_work_shows_progress_and_takes_it_away(slow, arguments, first, last):
    seen, output = on_terminal(slow, *arguments, delay=0, until=first)
    *displays, afterwards = seen.split(TAKE_AWAY)
    drawn = re.split(CONTROL, "".join(displays))
    assert first in drawn
    assert last in drawn
    assert all(display.count("\n") == 1 for display in displays)
    assert "…" not in afterwards
    assert ERASE not in output


@posix_only
def test_the_line_appears_while_git_is_still_silent(slow):
    seen, _ = on_terminal(slow, "repo", "clone", delay=0.3, until="Cloning…  absent 0%")
    assert "Cloning…  absent 0%" in seen


@posix_only
def test_work_that_ends_within_the_delay_shows_nothing(slow):
    seen, output = on_terminal(slow, "route", "Oil the gimbal", delay=3600)
    assert ERASE not in seen
    assert "(unsure)" in output


@posix_only
def test_json_a_dumb_terminal_and_a_pipe_get_none(slow, monkeypatch):
    assert on_terminal(slow, "log", "--json", delay=0)[0] == ""
    assert on_terminal(slow, "report", "--format", "json", delay=0)[0] == ""
    assert b"\x1b" not in start(slow, 0, ["log"], subprocess.PIPE).communicate()[1]
    monkeypatch.setenv("TERM", "dumb")
    assert ERASE not in on_terminal(slow, "log", delay=0)[0]


@posix_only
def test_a_long_line_is_cut_to_the_terminal(slow, tmp_path):
    slow.repo("窯" * 60, url=(tmp_path / "origin").as_uri()).rmdir()
    seen, _ = on_terminal(slow, "repo", "clone", "窯" * 60, delay=0, until="窯")
    assert max(line.count("窯") for line in seen.split(ERASE)[:-1]) == 34
