"""Markdown tables, and which of them have a task in each row."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from workspace_todo.formats.core.status import in_a_field, is_only_a_state
from workspace_todo.formats.core.vocabulary import phrase_of
from workspace_todo.formats.inferred import column_names
from workspace_todo.system.text.letters import is_letter

TITLE, STATUS, PRIORITY, ID = "title", "status", "priority", "id"
OWNER, DUE, NEEDS, NOTES = "owner", "due", "needs", "notes"
_NAMES = {
    STATUS: column_names.STATUS,
    PRIORITY: column_names.PRIORITY,
    ID: column_names.ID,
    OWNER: column_names.OWNER,
    DUE: column_names.DUE,
    NEEDS: column_names.NEEDS,
    NOTES: column_names.NOTES,
}
_DASHES = r"\s*+:?-++:?\s*+"
_DELIMITER = rf"\s*+\|?(?:{_DASHES}\|)++(?:{_DASHES})?\s*+$"
_AN_ID = r"\W*[A-Za-z]{0,10}[-#]?[0-9][\w.-]*\W*"
_MOST_COLUMNS = 40
"""A wider table holds data."""


class TableRow(NamedTuple):
    line: int
    spans: list[tuple[int, int]]
    """Where each cell's text is."""
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(eq=False)
class MarkdownTable:
    header: TableRow
    rows: list[TableRow] = field(default_factory=list)
    columns: dict[str, int] = field(default_factory=dict)
    """By what they hold."""

    @property
    def is_generated(self) -> bool:
        """From the comments in code, by a tool such as leasot."""
        names = set(map(phrase_of, self.header.cells))
        return "filename" in names and "line" in names

    def holds_tasks(self, *, by_title_alone: bool) -> bool:
        columns = self.columns
        is_a_board = sum(map(is_only_a_state, self.header.cells)) >= max(2, len(self.header.cells) - 1)
        # Further columns of ticks say what supports what.
        others = (column for column in range(len(self.header.cells)) if column not in columns.values())
        is_a_matrix = any(_mostly(_is_a_tick, self.rows, column) for column in others)
        if TITLE not in columns or is_a_board or is_a_matrix:
            return False
        has_states = any(in_a_field(row.cell(columns.get(STATUS))) for row in self.rows)
        is_named_for_tasks = any(phrase_of(cell) in column_names.SURE_TITLE for cell in self.header.cells)
        is_planned = is_named_for_tasks or PRIORITY in columns or ID in columns
        return _mostly(_has_letters, self.rows, columns[TITLE]) and (has_states or (by_title_alone and is_planned))


def tables_in(lines: list[str], prose: list[int]) -> list[MarkdownTable]:
    """The tables among the lines. `prose` are the numbers of the lines that may be part of one."""
    tables: list[MarkdownTable] = []
    last = 0
    for above, number in pairwise(number for number in prose if "|" in lines[number - 1]):
        if last == number - 1:
            tables[-1].rows.append(row_at(lines[number - 1], number))
            last = number
        elif above == number - 1 and re.match(_DELIMITER, lines[number - 1]):
            tables.append(MarkdownTable(row_at(lines[above - 1], above)))
            last = number
    tables = [table for table in tables if len(table.header.cells) <= _MOST_COLUMNS]
    for table in tables:
        table.columns = _columns_of(table)
    return tables


def row_at(line: str, number: int) -> TableRow:
    pipes = [found.start() for found in re.finditer(r"(?<!\\)\|", line)]
    edges = list(pipes)
    before_the_first = line[: pipes[0]] if pipes else line
    if before_the_first.strip():
        edges.insert(0, -1)
    if edges and line[edges[-1] + 1 :].strip():
        edges.append(len(line))
    spans = []
    for left, right in pairwise(edges):
        cell = line[left + 1 : right]
        # Text that is written into an empty cell goes after its first space.
        padding = len(cell) - len(cell.lstrip()) if cell.strip() else min(len(cell), 1)
        start = left + 1 + padding
        spans.append((start, start + len(cell.strip())))
    return TableRow(number, spans, [line[start:end] for start, end in spans])


def _columns_of(table: MarkdownTable) -> dict[str, int]:
    names = ["#" if cell.strip("* ") == "#" else phrase_of(cell) for cell in table.header.cells]
    columns = {}
    for kind, known in _NAMES.items():
        if name := next((name for name in known if name in names), None):
            columns[kind] = names.index(name)
    free = {column: name for column, name in enumerate(names) if column not in columns.values()}

    unnamed = (column for column, name in free.items() if name in ("", "progress"))
    of_states = (column for column in unnamed if _mostly(_is_a_state, table.rows, column))
    if STATUS not in columns and (status := next(of_states, None)) is not None:
        columns[STATUS] = status
        del free[status]

    # A column headed Task or Issue may hold only ids, with the words in the next.
    titles = [column for name in column_names.TITLE for column in free if free[column] == name]
    worded = [column for column in titles if not _mostly(_is_an_id, table.rows, column)]
    if 0 in titles and 0 not in worded:
        columns.setdefault(ID, 0)
    others = [column for column in free if column not in titles]
    if worded:
        columns[TITLE] = worded[0]
    elif others and STATUS in columns and (PRIORITY in columns or ID in columns):
        columns[TITLE] = _wordiest(table.rows, others)
    return columns


def _wordiest(rows: list[TableRow], columns: list[int]) -> int:
    return max(columns, key=lambda column: sum(len(row.cell(column).split()) for row in rows))


def _mostly(holds: Callable[[str], bool], rows: list[TableRow], column: int) -> bool:
    return 2 * sum(holds(row.cell(column)) for row in rows) > len(rows)


def _is_a_state(cell: str) -> bool:
    """With no more after it than its markup."""
    said = in_a_field(cell)
    return said is not None and len(cell) - said.end < 4


def _is_a_tick(cell: str) -> bool:
    return _is_a_state(cell) and not _has_letters(cell)


def _is_an_id(cell: str) -> bool:
    return re.fullmatch(_AN_ID, cell[:40]) is not None


def _has_letters(cell: str) -> bool:
    return any(map(is_letter, cell))
