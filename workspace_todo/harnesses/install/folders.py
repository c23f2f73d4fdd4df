"""Which folders an install made, so that the uninstall removes those and no others."""

import json
import os
from contextlib import suppress

from workspace_todo.harnesses.install.targets import InstallTarget
from workspace_todo.storage import files
from workspace_todo.storage.state import StateFolder

FORMAT = 1


def note_new_folders(target: InstallTarget, paths: list[str], *, afresh: bool) -> None:
    """Call before the files are written. `afresh` forgets an earlier install, of which nothing is left."""
    record = _record_file(target)
    if afresh:
        files.remove(record)
    if all(os.path.isdir(os.path.dirname(path)) for path in paths):
        return
    if target.root:
        StateFolder(target.root).prepare()
    new = {target.relative(folder) for folder in _folders_above([*paths, record]) if not os.path.lexists(folder)}
    content = {"version": FORMAT, "folders": sorted(new | _noted(record))}
    files.write_atomically(record, json.dumps(content).encode(), mode=files.PRIVATE)


def remove_noted_folders(target: InstallTarget, paths: list[str]) -> None:
    """Those above the files that were removed, unless something else is in them by now."""
    record = _record_file(target)
    if not (noted := _noted(record)):
        return
    files.remove(record)
    for folder in _folders_above([*paths, record]):
        if target.relative(folder) in noted:
            with suppress(OSError):
                os.rmdir(folder)


def _record_file(target: InstallTarget) -> str:
    return target.record_file(f"folders {target.relative(target.folder)}")


def _noted(record: str) -> set[str]:
    with suppress(ValueError, KeyError, TypeError, RecursionError):
        content = json.loads(files.read_if_there(record) or b"{}")
        if content["version"] == FORMAT:
            return set(map(str, content["folders"]))
    return set()


def _folders_above(paths: list[str]) -> list[str]:
    """The deepest first."""
    folders = set()
    for path in paths:
        folder = os.path.dirname(path)
        while folder not in folders:
            folders.add(folder)
            folder = os.path.dirname(folder)
    return sorted(folders, key=len, reverse=True)
