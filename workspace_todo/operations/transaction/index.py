"""The meta-TODO's index: a table of the repos between two markers. It is derived, and holds no timestamp."""

import re
from collections.abc import Iterable

from workspace_todo.errors import Refused
from workspace_todo.formats.markdown.blocks import INDEX_END, INDEX_START, read_blocks
from workspace_todo.system.text.encoding import line_ending

FORMAT = 1
_OPENING = f"{INDEX_START} v{FORMAT} (written by `wtodo sync`; edits here are overwritten) -->"
_HEAD = ("| Repo | Open | Active | Done | Working on |", "|---|--:|--:|--:|---|")
_WIDE_HEAD = (f"{_HEAD[0]} Also in |", f"{_HEAD[1]}---|")
"""For an index in which some repo has more than its main file."""


def with_index(lines: list[str], meta_file: str, rows: list[str]) -> list[str]:
    """The meta-TODO with a fresh index: in place of the old one, or else under its title."""
    newline = (line_ending(lines[0]) if lines else "") or "\n"
    table = [row + newline for row in [_OPENING, *_head_for(rows), *rows, "", INDEX_END]]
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


def with_rows(lines: list[str], rows: Iterable[str]) -> list[str]:
    """The meta-TODO with these repos' rows refreshed. Without an index, or a row, there is nothing to do."""
    if not (span := _index_span(lines)):
        return lines
    by_name = {_name_in(row): row for row in rows}
    refreshed = list(lines)
    for position in range(*span):
        if not lines[position].startswith(_HEAD) and (row := by_name.get(_name_in(lines[position]))):
            refreshed[position] = row + line_ending(lines[position])
    first, last = span
    if lines[first].startswith(_HEAD[0]) and lines[first + 1].startswith(_HEAD[1]):
        for position, line in enumerate(_head_for(refreshed[first + 2 : last]), first):
            refreshed[position] = line + line_ending(lines[position])
    return refreshed


def without_index(lines: list[str]) -> list[str]:
    span = _index_span(lines)
    return [*lines[: span[0] - 1], *lines[span[1] :]] if span else lines


def with_only_main_links(lines: list[str]) -> list[str]:
    """With each row of the index cut to its first cell, which links to the repo's main file."""
    rows = range(*(_index_span(lines) or (0, 0)))
    return [line.partition(" | ")[0] + "\n" if position in rows else line for position, line in enumerate(lines)]


def index_line(lines: list[str]) -> int | None:
    span = _index_span(lines)
    return span[0] if span else None


def _index_span(lines: list[str]) -> tuple[int, int] | None:
    span = read_blocks(lines).index if any(line.startswith(INDEX_START) for line in lines) else None
    version = re.search(r" v([0-9]{1,9})\b", lines[span[0] - 1]) if span else None
    if version and int(version[1]) > FORMAT:
        raise Refused(f"the meta-TODO's index has version {version[1]}, which is too new", "Upgrade wtodo.")
    return span


def _head_for(rows: list[str]) -> tuple[str, str]:
    is_wide = any(row.count(" | ") > _HEAD[0].count(" | ") for row in rows)
    return _WIDE_HEAD if is_wide else _HEAD


def _name_in(row: str) -> str:
    """The repo's, as it is written: with a link or without."""
    first_cell = row.removeprefix("| ").partition(" | ")[0]
    return first_cell.partition("](")[0].removeprefix("[")
