"""The highest ids that wtodo has seen in each source, so that one which is deleted by hand is not given out again.

The event log knows only the tasks that a command has changed. This knows all that were read on this machine.
"""

import json
import os
from contextlib import suppress

from workspace_todo.errors import WtodoError
from workspace_todo.model import Action, split_id
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.storage.format_version import DAMAGE, check_format_version
from workspace_todo.system.storage.state import file_name_for
from workspace_todo.workspace.model import Workspace

_FORMAT = 1


def highest_seen(workspace: Workspace, repo: str, source: str) -> dict[str, int]:
    """The highest number in each series. A record that cannot be read counts as empty."""
    with suppress(OSError, WtodoError, *DAMAGE):
        path = _path(workspace, repo, source)
        stored = json.loads(workspace.state.gate.read(path) or b"")
        check_format_version(stored["v"], _FORMAT, path)
        return {series: number for series, number in stored["highest"].items() if type(number) is int}
    return {}


def remember_ids(file: TaskFile) -> None:
    """For a file that has been read afresh. Reading must work where nothing can be written, so this never fails."""
    source, workspace = file.source, file.source.workspace
    if not (workspace.cache.folder and Action.ADD in source.actions):
        return
    numbered = [split for task in file.tasks if task.id and (split := split_id(task.id))]
    if not numbered:
        return
    known = highest_seen(workspace, file.repo.name, source.name)
    highest = dict(known)
    for series, number in numbered:
        highest[series] = max(number, highest.get(series, 0))
    if highest != known:
        with suppress(OSError, WtodoError):
            _store(workspace, _path(workspace, file.repo.name, source.name), highest)


def _store(workspace: Workspace, path: str, highest: dict[str, int]) -> None:
    """Reading makes nothing that git sees, so the folder ignores itself."""
    gate = workspace.state.gate
    if gate.stat(ignore_file := os.path.join(os.path.dirname(path), ".gitignore")) is None:
        gate.make_folder(workspace.state.local, 0o700)
        gate.write(ignore_file, b"*\n")
    gate.write(path, json.dumps({"v": _FORMAT, "highest": highest}).encode())


def _path(workspace: Workspace, repo: str, source: str) -> str:
    return os.path.join(workspace.state.local, "ids", f"{file_name_for(f'{repo}#{source}')}.json")
