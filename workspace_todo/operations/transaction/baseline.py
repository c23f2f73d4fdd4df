"""Tamper detection: each TODO file as wtodo last wrote it, to compare with what is there now."""

from difflib import unified_diff

from workspace_todo.errors import Conflict, Refused
from workspace_todo.operations.transaction.index import without_index
from workspace_todo.sources.earlier import last_written
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.storage.files import relative_path
from workspace_todo.system.storage.journal import Write
from workspace_todo.system.text.encoding import UTF8, decode, split_lines
from workspace_todo.workspace.edited import baseline_path
from workspace_todo.workspace.model import Workspace


def new_baseline(workspace: Workspace, path: str, data: bytes | None) -> Write:
    return Write(baseline_path(workspace, path), data, ours=True)


def outside_changes(workspace: Workspace, file: TaskFile) -> str:
    """The diff since wtodo's last write; empty if there is none, or if wtodo never wrote the file."""
    baseline = last_written(workspace, file.path)
    if baseline is None or baseline == file.data:
        return ""
    return diff_of(relative_path(file.path, workspace.root), baseline, file.data or b"", file.repo.encoding)


def check_protection(workspace: Workspace, file: TaskFile) -> None:
    if file.repo.protect and outside_changes(workspace, file):
        raise Conflict(
            f"{file.path} is protected, and was changed outside wtodo",
            f"Review that with `wtodo verify`, then run `wtodo verify {file.repo.name} --accept REASON`.",
        )


def diff_of(name: str, before: bytes, after: bytes, encoding: str = UTF8) -> str:
    """A unified diff that leaves out the meta-TODO's index, since that is derived."""
    old, new = (_lines(data, encoding) for data in (before, after))
    lines = unified_diff(old, new, f"a/{name}", f"b/{name}")
    return "".join(line.rstrip("\r\n") + "\n" for line in lines)


def _lines(data: bytes, encoding: str) -> list[str]:
    try:
        return without_index(decode(data, encoding).lines)
    except Refused:
        return split_lines(data.decode("utf-8", "replace"))
