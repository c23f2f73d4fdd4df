"""Which folders an install made, so that the uninstall removes those and no others."""

import json
import os
from contextlib import suppress

from workspace_todo.agents.harnesses.install.targets import InstallTarget
from workspace_todo.system.storage.files import is_within
from workspace_todo.system.storage.format_version import DAMAGE, TooNew, check_format_version

FORMAT = 1


def note_new_folders(target: InstallTarget, paths: list[str], *, afresh: bool) -> None:
    """Record the folders that writing these files will make. `afresh` first forgets those of an earlier install."""
    record = _record_file(target)
    if afresh:
        target.remove_record(record)
    if all(os.path.isdir(os.path.dirname(path)) for path in paths):
        return
    target.prepare_records()
    new = {target.relative(folder) for folder in _folders_above([*paths, record]) if not os.path.lexists(folder)}
    content = {"version": FORMAT, "folders": sorted(new | _noted(target, record))}
    target.write_record(record, json.dumps(content).encode())


def remove_noted_folders(target: InstallTarget, paths: list[str]) -> None:
    """Remove the recorded folders above these files, unless something else is in them by now."""
    record = _record_file(target)
    if not (noted := _noted(target, record)):
        return
    target.remove_record(record)
    for folder in _folders_above([*paths, record]):
        leads_outside = target.root and not is_within(os.path.realpath(folder), target.root)
        if target.relative(folder) in noted and not leads_outside:
            with suppress(OSError):
                os.rmdir(folder)


def _record_file(target: InstallTarget) -> str:
    return target.record_file(f"folders {target.relative(target.folder)}")


def _noted(target: InstallTarget, record: str) -> set[str]:
    with suppress(TooNew, *DAMAGE):
        content = json.loads(target.read_record(record) or b"{}")
        check_format_version(content["version"], FORMAT, record)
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
