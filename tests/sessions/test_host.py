import subprocess
import sys

from tests.systems import posix_only

ASKING = "from workspace_todo.sessions import host; print(host._first_ancestor_past_the_launchers())"
HARNESS = "$| = 1; print qq($$\\n); system @ARGV"


@posix_only  # wine names no process
def test_the_way_of_windows_finds_the_harness_behind_any_number_of_shells():
    shells = ["sh", "-c", '"$@"; true', "sh"] * 2
    printed = subprocess.check_output(["perl", "-e", HARNESS, *shells, sys.executable, "-c", ASKING])
    harness, found = printed.split()
    assert found == harness
