"""What the hooks remember of a session between events. It holds prompts, so it is private and never committed."""

from __future__ import annotations

import json
import os
import sys
import time
from typing import Any

from workspace_todo.errors import Refused
from workspace_todo.system.storage.state import file_name_for
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Workspace

FORMAT = 1
RECOVERY_SECONDS = 24 * 3600
_BLANK = {
    "harness": "",
    "agent": "",
    "session": "",  # its id, which the folder's name only hints at
    "began": 0.0,  # when it last started or resumed
    "running": False,
    "host": 0,
    "reply": "",  # the end of what the agent has said since the latest prompt
    "answering": False,  # whether its turn on that prompt is still under way
    "prompted": 0.0,  # when the user last spoke
    "requested": 0.0,  # when that was last more than small talk or a question
    "forgot": False,  # whether something was forgotten on request since then
    "exchanges": 0,  # since the last checkpoint or reminder
    "checkpoint": "",  # the checkpoint file as it was last seen
    "saved": False,  # whether there has been an automatic checkpoint since the prompt
}


def sessions_folder(workspace: Workspace) -> str:
    return os.path.join(workspace.state.local, "hooks")


def all_sessions(workspace: Workspace) -> list[Session]:
    folder = sessions_folder(workspace)
    return [Session(workspace, os.path.join(folder, name)) for name in workspace.state.gate.names(folder)]


def is_another_running(context: Context, session: str | None) -> bool:
    is_another = session is not None and session != context.actor.session
    return is_another and Session.named(context.workspace, session or "").is_running()


def session_behind(workspace: Workspace, parent: str) -> str:
    """The session that a subagent works for. Its event may name only its parent, which may be a subagent too."""
    if not Session.named(workspace, parent).exists():
        for session in all_sessions(workspace):
            if session.has(f"parent of {parent}"):
                return str(session.read()["session"] or parent)
    return parent


def is_alive(process: int) -> bool:
    if process <= 0 or sys.platform == "win32":
        return True  # there, signal 0 would be a Ctrl-C
    try:
        os.kill(process, 0)
    except (ProcessLookupError, OverflowError):
        return False
    except PermissionError:
        pass
    return True


class Session:
    """Tool calls run side by side, so what they share is kept as marks: files that only one can make or take."""

    def __init__(self, workspace: Workspace, folder: str) -> None:
        self.workspace = workspace
        self.gate = workspace.state.gate
        self.folder = folder
        self._is_prepared = False
        self.file = os.path.join(folder, "state.json")

    @classmethod
    def named(cls, workspace: Workspace, session: str) -> Session:
        return cls(workspace, os.path.join(sessions_folder(workspace), file_name_for(session)))

    def read(self) -> dict[str, Any]:
        stored = self.load(self.file)
        return {key: stored[key] if type(stored.get(key)) is type(blank) else blank for key, blank in _BLANK.items()}

    def exists(self) -> bool:
        """Whether a hook has ever seen it."""
        return self.gate.stat(self.file) is not None

    def is_running(self) -> bool:
        """It has not ended, and its process is there. Where that is unknown, it was heard from within a day."""
        try:
            state = self.read()
            if state["running"] and not state["host"]:
                status = self.gate.stat(self.file)
                return status is not None and time.time() - status.st_mtime <= RECOVERY_SECONDS
        except (OSError, Refused):
            return True  # its state is not ours to read, so its task is not ours to take
        return bool(state["running"]) and is_alive(state["host"])

    def update(self, **changes: object) -> None:
        self.store(self.file, self.read() | changes)

    def load(self, path: str) -> dict[str, Any]:
        """Empty if the file is missing or damaged: nothing here is worth stopping for."""
        try:
            stored = json.loads((self.gate.read(path) or b"{}").decode("utf-8", "replace"))
            if stored.get("version", FORMAT) > FORMAT:
                raise Refused(f"{path} was written by a newer wtodo", "Upgrade wtodo.")
        except (ValueError, TypeError, AttributeError, RecursionError):
            return {}
        return dict(stored)

    def store(self, path: str, content: dict[str, Any]) -> None:
        self.prepare()
        self.gate.write(path, json.dumps({"version": FORMAT} | content).encode())

    def prepare(self) -> None:
        if not self._is_prepared:
            self.workspace.state.prepare()
            self.gate.make_folder(self.folder, 0o700)
            self._is_prepared = True

    def forget(self) -> None:
        self.gate.remove_tree(self.folder)
        self._is_prepared = False

    def touch(self) -> float | None:
        """The state file's time says when the session was last alive. Returns the time that it had until now."""
        status = self.gate.stat(self.file)
        self.gate.touch(self.file)
        return status.st_mtime if status else None

    def mark(self, name: str) -> bool:
        """False if the mark was there already."""
        if self.gate.stat(path := self._mark_file(name)):
            return False
        self.prepare()
        return self.gate.mark(path)

    def has(self, name: str) -> bool:
        try:
            return self.gate.stat(self._mark_file(name)) is not None
        except (OSError, Refused):
            return False

    def take(self, name: str) -> bool:
        """Remove a mark; False if there was none, or it cannot be removed."""
        try:
            return self.gate.remove(self._mark_file(name))
        except (OSError, Refused):
            return False

    def subagents(self) -> list[str]:
        """A mark for each that is running, oldest first. They are kept only where a harness does not name them."""
        return self.gate.names(os.path.join(self.folder, "subagents"))

    def add_subagent(self) -> None:
        self.prepare()
        self.gate.mark(os.path.join(self.folder, "subagents", f"{time.time_ns()}-{os.getpid()}"))

    def drop_subagents(self, marks: list[str]) -> None:
        for mark in marks:
            self.gate.remove(os.path.join(self.folder, "subagents", mark))

    def _mark_file(self, name: str) -> str:
        return os.path.join(self.folder, file_name_for(name))
