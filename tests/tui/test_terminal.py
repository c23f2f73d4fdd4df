"""The real command, on a real terminal."""

import subprocess
import sys

from tests.support import WTODO
from tests.systems import posix_only
from tests.tui.terminal import on_a_terminal


@posix_only
def test_keys_that_are_typed_ahead_act_in_their_order(space):
    space.repo("api", "- [ ] One\n- [ ] Two\n- [ ] Three\n")
    with on_a_terminal([*WTODO, "board"], space.root) as board:
        board.read_until("Three")
        board.send("jjkndue and done\r")
        board.read_until("noted")
        assert board.quit("\x03") == 0  # Ctrl-C, since a `q` could still land in the dialog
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
