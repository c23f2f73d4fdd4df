"""The paths outside each root that this user has accepted. They are kept in the home folder, where no clone lands."""

import json
import os

from workspace_todo.errors import Refused
from workspace_todo.system.storage.format_version import DAMAGE, check_format_version
from workspace_todo.system.storage.state import file_name_for
from workspace_todo.workspace.locate import user_gate, user_state_folder
from workspace_todo.workspace.model import Reach

FORMAT = 1


def not_accepted(root: str, reaches: list[Reach]) -> list[Reach]:
    if not reaches:
        return []
    try:
        accepted = _load(root) or []
    except (OSError, Refused):
        accepted = []
    return [reach for reach in reaches if _entry(reach) not in accepted]


def accept(root: str, reaches: list[Reach], *, keep_others: bool) -> None:
    earlier = _load(root) or []
    entries = [_entry(reach) for reach in reaches]
    if keep_others:
        entries += [entry for entry in earlier if entry not in entries]
    record = {"version": FORMAT, "root": root, "accepted": entries}
    user_gate().write(_file(root), json.dumps(record, indent=1).encode() + b"\n")


def _entry(reach: Reach) -> list[str]:
    """Without the repo's name, which reaches nothing."""
    return [reach.key, reach.path, reach.url]


def _load(root: str) -> list[list[str]] | None:
    """None if there is no usable record."""
    try:
        record = json.loads(user_gate().read(_file(root)) or b"")
        check_format_version(record["version"], FORMAT, _file(root), "Upgrade wtodo, or delete that file.")
        return list(record["accepted"]) if record["root"] == root else None
    except DAMAGE:
        return None


def _file(root: str) -> str:
    return os.path.join(user_state_folder(), "accepted", f"{file_name_for(root)}.json")
