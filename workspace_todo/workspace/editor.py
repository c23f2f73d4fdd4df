"""Opening the user's editor at a line."""

import os
import shlex
import subprocess

from workspace_todo.errors import WtodoError

_TAKE_A_GOTO = ("code", "code-insiders", "codium")
_TAKE_A_COLON = ("subl", "zed", "hx", "helix", "micro")


def open_in_editor(path: str, line: int) -> None:
    """Returns when the editor does. The path is absolute, so it cannot be taken for an option."""
    try:
        command = shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "") or ["vi"]
        status = subprocess.run([*command, *_arguments_for(command[0], path, line)]).returncode
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise WtodoError(f"the editor could not be started: {cause}", "Set EDITOR to one that is installed.") from None
    if status:
        raise WtodoError(f"{command[0]} exited with status {status}")


def _arguments_for(program: str, path: str, line: int) -> list[str]:
    name = os.path.splitext(os.path.basename(program))[0]
    if name in _TAKE_A_GOTO:
        return ["--goto", f"{path}:{line}"]
    if name in _TAKE_A_COLON:
        return [f"{path}:{line}"]
    return [f"+{line}", path]
