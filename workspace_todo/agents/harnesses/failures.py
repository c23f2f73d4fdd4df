"""Why hooks gave up, kept for `doctor`. It lives in the user's state folder, since the workspace may be the cause."""

import json
import os
import time
from typing import NamedTuple

from workspace_todo.errors import WtodoError, explain
from workspace_todo.sessions.masking import masked
from workspace_todo.system.storage.format_version import DAMAGE, check_format_version
from workspace_todo.system.storage.state import file_name_for
from workspace_todo.workspace.load import current_folder
from workspace_todo.workspace.locate import root_above, user_gate, user_state_folder

FORMAT = 1
KEPT_SECONDS = 7 * 86400
_KEYS = ("harness", "folder", "code", "message")


class HookFailure(NamedTuple):
    file: str
    age: float
    """In seconds."""
    content: dict[str, str]


def record_failure(harness: str, folder: str | None, error: Exception) -> None:
    """Keep the cause. There is one file for each harness, folder and kind of failure, so repeats fill no disk.

    A failure that cannot be placed gets an empty folder, and is shown in every workspace.
    """
    code, message = _describe(error)
    try:
        folder = folder or root_above(current_folder()) or ""
        name = file_name_for(f"{harness} {code} {folder}")
        path = os.path.join(_folder(), f"{name}.json")
        if not user_gate().stat(path):
            for old in _files():
                if _age(old) > KEPT_SECONDS:
                    user_gate().remove(old)
        message = masked(message)[:2000]
        entry = {"version": FORMAT, "harness": harness, "folder": folder, "code": code, "message": message}
        user_gate().write(path, json.dumps(entry).encode())
    except (OSError, ValueError, WtodoError):
        return  # there is nowhere left to say it


def recent_failures() -> list[HookFailure]:
    failures = []
    for path in _files():
        try:
            entry = json.loads(user_gate().read(path) or b"")
            check_format_version(entry["version"], FORMAT, path)
            age = _age(path)
            if age <= KEPT_SECONDS:
                failures.append(HookFailure(path, age, {key: str(entry[key]) for key in _KEYS}))
        except (OSError, WtodoError, *DAMAGE):
            continue
    return failures


def _describe(error: Exception) -> tuple[str, str]:
    if isinstance(error, WtodoError):
        return error.code, str(error)
    if isinstance(error, OSError):
        return "io", f"{explain(error)}. Check that it can be read and written."
    # The error's own text is left out, since it may quote a prompt.
    return "bug", f"{type(error).__name__} at {_place_of_raise(error)}. Please report this bug."


def _place_of_raise(error: Exception) -> str:
    """The file and the line. Every hook loads this module, and `traceback` is slow to import."""
    place, step = "", error.__traceback__
    while step is not None:
        place = f"{os.path.basename(step.tb_frame.f_code.co_filename)}:{step.tb_lineno}"
        step = step.tb_next
    return place


def _folder() -> str:
    return os.path.join(user_state_folder(), "hook-failures")


def _files() -> list[str]:
    return [os.path.join(_folder(), name) for name in user_gate().names(_folder())]


def _age(path: str) -> float:
    status = user_gate().stat(path)
    return time.time() - status.st_mtime if status else 0
