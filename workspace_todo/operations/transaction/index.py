"""The meta-TODO's index: a table of the repos between two markers. It is derived, and holds no timestamp."""

import os
import re

from workspace_todo.errors import Refused
from workspace_todo.formats.markdown.blocks import INDEX_END, INDEX_START, read_blocks
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.storage.files import relative_path
from workspace_todo.system.text.encoding import line_ending
from workspace_todo.system.text.markdown import escape_text, link_target
from workspace_todo.workspace.privacy import may_copy

FORMAT = 1
_HEAD = [
    f"{INDEX_START} v{FORMAT} (written by `wtodo sync`; edits here are overwritten) -->",
    "| Repo | Open | Active | Done | Working on |",
    "|---|--:|--:|--:|---|",
]
_TITLE_LENGTH = 80


def with_index(lines: list[str], meta_file: str, files: list[TaskFile]) -> list[str]:
    """The meta-TODO with a fresh index: in place of the old one, or else under its title."""
    newline = (line_ending(lines[0]) if lines else "") or "\n"
    table = [row + newline for row in [*_HEAD, *(_row(meta_file, file) for file in files), "", INDEX_END]]
    if span := _index_span(lines):
        table[-1] = INDEX_END + line_ending(lines[span[1] - 1])
        return [*lines[: span[0] - 1], *table, *lines[span[1] :]]
    blocks = read_blocks(lines)
    if blocks.conflict:
        raise Refused(f"{meta_file}:{blocks.conflict} has git conflict markers", "Resolve them first.")
    position = blocks.front_matter_end
    title = blocks.headings[0] if blocks.headings else None
    if title and title.level == 1 and title.title != "Tasks" and not "".join(lines[position : title.line - 1]).strip():
        position = title.last_line
    before, after = lines[:position], lines[position:]
    if before:
        before[-1:] = [before[-1] if line_ending(before[-1]) else before[-1] + newline, newline]
    if after and after[0].strip():
        table.append(newline)
    return [*before, *table, *after]


def with_rows(lines: list[str], meta_file: str, files: list[TaskFile]) -> list[str]:
    """The meta-TODO with these repos' rows refreshed. Without an index, or a row, there is nothing to do."""
    if not (span := _index_span(lines)):
        return lines
    rows = {f"| [{escape_text(file.repo.name)}]": _row(meta_file, file) for file in files}
    refreshed = list(lines)
    for position in range(*span):
        if row := rows.get(lines[position].partition("(")[0]):
            refreshed[position] = row + line_ending(lines[position])
    return refreshed


def without_index(lines: list[str]) -> list[str]:
    span = _index_span(lines)
    return [*lines[: span[0] - 1], *lines[span[1] :]] if span else lines


def index_line(lines: list[str]) -> int | None:
    span = _index_span(lines)
    return span[0] if span else None


def _index_span(lines: list[str]) -> tuple[int, int] | None:
    span = read_blocks(lines).index if any(line.startswith(INDEX_START) for line in lines) else None
    version = re.search(r" v([0-9]{1,9})\b", lines[span[0] - 1]) if span else None
    if version and int(version[1]) > FORMAT:
        raise Refused(f"the meta-TODO's index has version {version[1]}, which is too new", "Upgrade wtodo.")
    return span


def _row(meta_file: str, file: TaskFile) -> str:
    target = link_target(relative_path(file.path, os.path.dirname(meta_file)))
    link = f"[{escape_text(file.repo.name)}]({target})"
    if file.error:
        return f"| {link} | | | | cannot be read |"
    if file.total and not may_copy(file.source.workspace, origin=file.path, to=meta_file):
        return f"| {link} | | | | private |"
    working_on = ""
    if active := file.active:
        title = active[0].title if len(active[0].title) <= _TITLE_LENGTH else f"{active[0].title[:_TITLE_LENGTH]}..."
        working_on = f"`{active[0].ref}` {escape_text(title)}"
        if len(active) > 1:
            working_on += f" (+{len(active) - 1})"
    return f"| {link} | {file.counts['open']} | {file.counts['active']} | {file.counts['done']} | {working_on} |"
