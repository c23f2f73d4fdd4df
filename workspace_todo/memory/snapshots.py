"""Markdown copies of the checklist, for a person to look back at."""

import os
import time

from workspace_todo import clock
from workspace_todo.errors import NotFound
from workspace_todo.model import MAX_BYTES
from workspace_todo.sessions.paths import snapshot_folder
from workspace_todo.storage import files
from workspace_todo.storage.state import file_name_for
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Workspace

FORMAT = 1


def take(context: Context, tally: str, lines: list[str], *, every_call: bool) -> None:
    """Without `every_call`, a session has one snapshot for each day, which holds its latest list."""
    now = clock.now()
    moment = f"{now:%Y-%m-%d-%H%M%S-%f}" if every_call else f"{now:%Y-%m-%d}"
    path = os.path.join(snapshot_folder(context.workspace), f"{moment}-{file_name_for(context.actor.key)}.md")
    heading = [f"# Checklist at {now:%Y-%m-%d %H:%M:%S %z}", f"<!-- wtodo:snapshot v{FORMAT} -->", "", tally, ""]
    text = "\n".join([*heading, *(f"- {line}" for line in lines), ""])
    files.write_atomically(path, text.encode("utf-8", "replace"), mode=files.PRIVATE, durable=False)


def names(workspace: Workspace) -> list[str]:
    """Newest first."""
    return [name for name in reversed(files.list_folder(snapshot_folder(workspace))) if name.endswith(".md")]


def read(workspace: Workspace, name: str) -> str:
    folder = os.path.realpath(snapshot_folder(workspace))
    path = os.path.realpath(os.path.join(folder, name))
    data = files.read_regular(path, MAX_BYTES) if os.path.dirname(path) == folder else None
    if data is None:
        raise NotFound(f"{name} is not a snapshot in {folder}", "`wtodo todos list` names them.")
    return data.decode("utf-8", "replace")


def prune(workspace: Workspace, checklists: str, days: int) -> None:
    """Remove snapshots, and the lists of sessions, that are older than `days`. With 0 they stay for good."""
    if not days:
        return
    for folder in (snapshot_folder(workspace), checklists):
        for path in (os.path.join(folder, name) for name in files.list_folder(folder)):
            try:
                if time.time() - os.path.getmtime(path) > days * 86400:
                    os.unlink(path)
            except OSError:
                continue  # another session pruned it first
