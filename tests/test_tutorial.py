"""Follows docs/tutorial.md as a reader would: every command as it is written, in one shell, on a terminal."""

import contextlib
import os
import re
import shlex
import shutil
import subprocess

import pytest

from tests.manual import blocks_of, shows
from tests.support import WTODO
from tests.systems import posix_only

pty = pytest.importorskip("pty")

_END_OF_STEP = "-- end of step --"
_STYLES = re.compile(r"\x1b\[[0-9;]*m")


def steps():
    """Each `sh` block, with the `text` block that shows its output, or None."""
    found = []
    for language, text in blocks_of("docs/tutorial.md"):
        if language == "sh":
            found.append((text, None))
        else:
            assert language == "text" and found[-1][1] is None, f"no command prints this block:\n{text}"
            found[-1] = (found[-1][0], text)
    return found


def on_a_terminal(command, environment):
    """The exit code, and all that the command wrote to the screen."""
    screen, terminal = pty.openpty()
    with subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=terminal, stderr=terminal) as run:
        os.close(terminal)
        written = b""
        with contextlib.suppress(OSError):  # how Linux says that the last writer has gone
            while chunk := os.read(screen, 65536):
                written += chunk
    os.close(screen)
    return run.returncode, _STYLES.sub("", written.decode()).replace("\r\n", "\n")


def follow(shell, home, tools):
    """The output of each step. The first command that fails ends the run."""
    tools.mkdir()
    (tools / "wtodo").write_text(f'#!/bin/sh\nexec {shlex.join(WTODO)} "$@"\n')
    (tools / "wtodo").chmod(0o755)
    script = "".join(f"{commands}echo '{_END_OF_STEP}'\n" for commands, _ in steps())
    # A temporary home has a long path, which a narrow screen would wrap.
    screen = {"TERM": "xterm", "COLUMNS": "300", "LINES": "100"}
    environment = os.environ | screen | {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    code, printed = on_a_terminal([shell, "-ec", script], environment)
    assert code == 0, printed
    return printed.replace(str(home.resolve()), "~").split(f"{_END_OF_STEP}\n")[:-1]


@posix_only
@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_the_tutorial_prints_what_it_shows(shell, home, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    for (commands, shown), printed in zip(steps(), follow(shell, home, tmp_path / "tools"), strict=True):
        assert "warning:" not in printed, commands + printed
        assert shown is None or shows(shown, printed), commands + printed
    left = {path.relative_to(home).as_posix() for path in home.rglob("*") if path.is_file()}
    assert {path for path in left if not path.startswith(".local/state/wtodo/")} == {".gitconfig"}
