"""The real command, on a real terminal."""

import os
import pty
import select
import subprocess
import sys

from tests.support import WTODO


def read_until(terminal, text):
    seen = b""
    while text.encode() not in seen:
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 65536)


def test_keys_that_are_typed_ahead_act_in_their_order(space):
    space.repo("api", "- [ ] One\n- [ ] Two\n- [ ] Three\n")
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "100", "LINES": "30"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen([*WTODO, "board"], cwd=space.root, env=environment, **streams) as board:
        try:
            read_until(ours, "Three")
            os.write(ours, b"jjkndue and done\r")
            read_until(ours, "noted")
            os.write(ours, b"q")
            read_until(ours, "\x1b[?1049l")  # back from the alternate screen
            assert board.wait(60) == 0
        finally:
            board.kill()
    assert [(task["state"], task["notes"]) for task in space.tasks()] == [
        ("open", []),
        ("open", ["due and done"]),
        ("open", []),
    ]


def test_no_other_command_loads_textual(space):
    space.repo("api", "- [ ] One\n")
    for arguments in (["--help"], ["board", "--help"], ["status"]):
        command = [sys.executable, "-X", "importtime", *WTODO[1:], *arguments]
        imports = subprocess.run(command, cwd=space.root, capture_output=True, text=True, check=True).stderr
        assert "workspace_todo" in imports
        assert "textual" not in imports
