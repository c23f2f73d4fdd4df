"""Opening the user's editor at a line."""

import os
import shlex
import subprocess
import sys

from workspace_todo.errors import Refused, WtodoError
from workspace_todo.system.storage.search_path import find_program, is_batch_file

_DEFAULT = "notepad" if sys.platform == "win32" else "vi"
_TAKE_A_GOTO = ("code", "code-insiders", "codium")
_TAKE_A_COLON = ("subl", "zed", "hx", "helix", "micro")
_SPECIAL_TO_CMD = "&^%!"
"""Those that a file's name can hold."""


def open_in_editor(path: str, line: int) -> None:
    """Returns when the editor does. The path is absolute, so it cannot be taken for an option."""
    try:
        name, *options = _words_of(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "") or [_DEFAULT]
        program = find_program(name)
        if program is None:
            raise ValueError(f"there is no program {name}")
        if is_batch_file(program) and any(sign in path for sign in _SPECIAL_TO_CMD):
            raise Refused(f"{name} is a batch file, and would run a part of {path} as a command", "Open it yourself.")
        status = subprocess.run([program, *options, *_arguments_for(name, path, line)]).returncode
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise WtodoError(f"the editor could not be started: {cause}", "Set EDITOR to one that is installed.") from None
    if status:
        raise WtodoError(f"{name} exited with status {status}")


def _words_of(setting: str) -> list[str]:
    """A whole path needs no quotes. On Windows, a backslash escapes nothing."""
    if os.path.isabs(setting) and os.path.isfile(setting):
        return [setting]
    if sys.platform == "win32":
        return [word.strip("\"'") for word in shlex.split(setting, posix=False)]
    return shlex.split(setting)


def _arguments_for(program: str, path: str, line: int) -> list[str]:
    name = os.path.splitext(os.path.basename(program))[0].lower()
    if name in _TAKE_A_GOTO:
        return ["--goto", f"{path}:{line}"]
    if name in _TAKE_A_COLON:
        return [f"{path}:{line}"]
    if name == "notepad":
        return [path]
    if name == "notepad++":
        return [f"-n{line}", path]
    return [f"+{line}", path]
