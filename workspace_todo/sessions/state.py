"""What the hooks remember of a session between events. It holds prompts, so it is private and never committed."""

from __future__ import annotations

import json
import os
import time
from typing import Any

from workspace_todo.errors import Refused
from workspace_todo.system.storage.format_version import DAMAGE, check_format_version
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
    "folder": "",  # where it did so
    "running": False,
    "may_exit": False,  # whether it has said its end, and so is no crash if its process goes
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
    """Whether that session is running, and is not the caller's."""
    if session is None or session == context.actor.session:
        return False
    return Session.named(context.workspace, session).is_running()


def session_behind(workspace: Workspace, parent: str) -> str:
    """The session that a subagent works for. Its event may name only its parent, which may be a subagent too."""
    if not Session.named(workspace, parent).exists():
        for session in all_sessions(workspace):
            if session.has_adopted(parent):
                return str(session.read()["session"] or parent)
    return parent


class Session:
    """The folder in which the hooks keep one session.

    Tool calls run side by side, so they tell each other things through latches. A latch is an empty file, which
    only one of them can make and only one can remove.
    """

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
        """Its state. A value that is missing, or of the wrong type, is blank."""
        stored = self.load(self.file)
        state = dict(_BLANK)
        for key, blank in _BLANK.items():
            if type(stored.get(key)) is type(blank):
                state[key] = stored[key]
        return state

    def exists(self) -> bool:
        """Whether a hook has ever seen it."""
        return self.gate.stat(self.file) is not None

    def is_running(self) -> bool:
        """Whether it has not ended, and its process is there. With no known process, a day of silence ends it."""
        try:
            state = self.read()
            status = self.gate.stat(self.file)
        except (OSError, Refused):
            return True  # its state is not ours to read, so its task is not ours to take
        if not state["running"] or status is None:
            return False
        if state["host"] <= 0:
            return time.time() - status.st_mtime <= RECOVERY_SECONDS
        from workspace_todo.sessions.host import is_alive

        return is_alive(state["host"])

    def update(self, **changes: object) -> None:
        self.store(self.file, self.read() | changes)

    def load(self, path: str) -> dict[str, Any]:
        """The content of one of its JSON files. A missing or damaged one counts as empty."""
        try:
            stored = json.loads((self.gate.read(path) or b"{}").decode("utf-8", "replace"))
            check_format_version(stored.get("version", FORMAT), FORMAT, path)
        except DAMAGE:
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
        """Note that the session is alive now, and return when it last was. The state file's time holds that."""
        status = self.gate.stat(self.file)
        self.gate.touch(self.file)
        return status.st_mtime if status else None

    def latch(self, name: str) -> bool:
        """Set a latch, and return whether this call was the one that set it."""
        path = self._latch_file(name)
        if self.gate.stat(path):
            return False
        self.prepare()
        return self.gate.create_empty(path)

    def is_latched(self, name: str) -> bool:
        try:
            return self.gate.stat(self._latch_file(name)) is not None
        except (OSError, Refused):
            return False

    def unlatch(self, name: str) -> bool:
        """Remove a latch, and return whether this call was the one that removed it."""
        try:
            return self.gate.remove(self._latch_file(name))
        except (OSError, Refused):
            return False

    def adopt(self, subagent: str) -> None:
        """Note that this subagent works for the session, so that its own subagents are known to do so too."""
        self.latch(f"parent of {subagent}")

    def has_adopted(self, subagent: str) -> bool:
        return self.is_latched(f"parent of {subagent}")

    def subagents(self) -> list[str]:
        """A made-up name for each running subagent, oldest first. Kept only where a harness does not name them."""
        return self.gate.names(os.path.join(self.folder, "subagents"))

    def add_subagent(self) -> None:
        self.prepare()
        self.gate.create_empty(os.path.join(self.folder, "subagents", f"{time.time_ns()}-{os.getpid()}"))

    def drop_subagents(self, names: list[str]) -> None:
        for name in names:
            self.gate.remove(os.path.join(self.folder, "subagents", name))

    def _latch_file(self, name: str) -> str:
        return os.path.join(self.folder, file_name_for(name))
