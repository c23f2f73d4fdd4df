"""Changes that recovery could not finish, kept for `doctor`: a hook may be the one to recover, and tells no one."""

import json
import os
import time
from contextlib import suppress
from typing import NamedTuple

from workspace_todo.errors import WtodoError
from workspace_todo.system.storage.format_version import DAMAGE, check_format_version
from workspace_todo.system.storage.state import StateFolder

FORMAT = 1
_REMARK_SECONDS = 7 * 86400


class Incident(NamedTuple):
    path: str
    message: str
    needs_a_look: bool
    """If not, every file is as it was before the change, and the incident is forgotten after a week."""


def note_incident(state: StateFolder, message: str, *, needs_a_look: bool) -> None:
    record = {"version": FORMAT, "message": message, "needs_a_look": needs_a_look}
    with suppress(OSError, WtodoError):  # the caller says it too
        state.gate.write(os.path.join(_folder(state), f"{time.time_ns()}.json"), json.dumps(record).encode())


def incidents(state: StateFolder) -> list[Incident]:
    found = []
    for name in state.gate.names(_folder(state)):
        path = os.path.join(_folder(state), name)
        with suppress(OSError, WtodoError, *DAMAGE):
            record = json.loads(state.gate.read(path) or b"")
            check_format_version(record["version"], FORMAT, path)
            status = state.gate.stat(path)
            is_recent = status is not None and time.time() - status.st_mtime <= _REMARK_SECONDS
            if record["needs_a_look"] or is_recent:
                found.append(Incident(path, str(record["message"]), bool(record["needs_a_look"])))
    return found


def _folder(state: StateFolder) -> str:
    return os.path.join(state.local, "incidents")
