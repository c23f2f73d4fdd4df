"""Asking one of the user's own programs a question, such as `gh` for its login. Git is started in `git/run.py`."""

import subprocess
from collections.abc import Mapping

from workspace_todo.system.storage.search_path import find_program


def output_of(command: list[str], timeout: float, environment: Mapping[str, str] | None = None) -> str:
    """Empty if the program is not installed, fails or hangs."""
    if (program := find_program(command[0])) is None:
        return ""
    try:
        done = subprocess.run(
            [program, *command[1:]], stdin=subprocess.DEVNULL, capture_output=True, timeout=timeout, env=environment
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return "" if done.returncode else done.stdout.decode("utf-8", "replace")
