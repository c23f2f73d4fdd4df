"""Markdown copies of the checklist, for a person to look back at."""

import os
import time
from collections.abc import Callable

from workspace_todo.errors import NotFound, Refused
from workspace_todo.model import MAX_BYTES
from workspace_todo.sessions.paths import snapshot_folder
from workspace_todo.system import clock
from workspace_todo.system.storage.files import is_within
from workspace_todo.system.storage.gate import Gate
from workspace_todo.system.storage.state import file_name_for
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.locate import user_gate
from workspace_todo.workspace.model import Workspace

FORMAT = 1


def take(context: Context, tally: str, lines: list[str], *, every_call: bool) -> None:
    """Write a snapshot. Without `every_call`, it replaces the session's earlier one of the same day."""
    now = clock.now()
    moment = f"{now:%Y-%m-%d-%H%M%S-%f}" if every_call else f"{now:%Y-%m-%d}"
    path = os.path.join(snapshot_folder(context.workspace), f"{moment}-{file_name_for(context.actor.key)}.md")
    heading = [f"# Checklist at {now:%Y-%m-%d %H:%M:%S %z}", f"<!-- wtodo:snapshot v{FORMAT} -->", "", tally, ""]
    text = "\n".join([*heading, *(f"- {line}" for line in lines), ""])
    _gate(context.workspace).write(path, text.encode("utf-8", "replace"))


def names(workspace: Workspace) -> list[str]:
    """Newest first."""
    return [name for name in reversed(_gate(workspace).names(snapshot_folder(workspace))) if name.endswith(".md")]


def read(workspace: Workspace, name: str) -> str:
    folder = snapshot_folder(workspace)
    typed_folder, file = os.path.split(os.path.join(folder, name))
    is_a_snapshot = os.path.realpath(typed_folder) == os.path.realpath(folder) and file in names(workspace)
    data = _gate(workspace).read(os.path.join(folder, file), MAX_BYTES) if is_a_snapshot else None
    if data is None:
        raise NotFound(f"{name} is not a snapshot in {folder}", "`wtodo todos list` names them.")
    return data.decode("utf-8", "replace")


def drop_lines(workspace: Workspace, is_unwanted: Callable[[str], bool]) -> None:
    """Take each item with such a text out of every snapshot."""
    for name in names(workspace):
        lines = read(workspace, name).split("\n")
        kept = [line for line in lines if not (line.startswith("- ") and is_unwanted(line))]
        if kept != lines:
            _gate(workspace).write(os.path.join(snapshot_folder(workspace), name), "\n".join(kept).encode())


def prune(workspace: Workspace, checklists: str, days: int) -> None:
    """Remove snapshots, and the lists of sessions, that are older than `days`. With 0 they stay for good."""
    if not days:
        return
    for gate, folder in ((_gate(workspace), snapshot_folder(workspace)), (workspace.state.gate, checklists)):
        for path in (os.path.join(folder, name) for name in gate.names(folder)):
            try:
                if (status := gate.stat(path)) and time.time() - status.st_mtime > days * 86400:
                    gate.remove(path)
            except (OSError, Refused):
                continue  # not ours to remove


def _gate(workspace: Workspace) -> Gate:
    state = workspace.state
    return state.gate if is_within(snapshot_folder(workspace), state.path) else user_gate()
