"""Markdown tables, and which of them have a task in each row."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from workspace_todo.forms.status import in_a_field, is_only_a_state
from workspace_todo.forms.vocabulary import phrase_of

TITLE, STATUS, PRIORITY, ID, OWNER, DUE, NEEDS, NOTES = [
    "title",
    "status",
    "priority",
    "id",
    "owner",
    "due",
    "needs",
    "notes",
]
# The likeliest first. A column of one of the first kind makes a table of tasks all by itself.
_SURE_TITLES = (
    "task",
    "todo",
    "to do",
    "fixme",
    "task name",
    "task description",
    "action item",
    "work item",
    "任务",
    "待办",
    "タスク",
    "aufgabe",
    "tâche",
    "tarea",
    "tarefa",
    "задача",
    "작업",
)
_TITLES = (
    *(
        "title",
        *_SURE_TITLES,
        "summary",
        "item",
        "epic",
        "story",
        "user story",
        "milestone",
        "feature",
        "issue",
        "bug",
        "problem",
    ),
    *(
        "finding",
        "action",
        "goal",
        "initiative",
        "improvement",
        "idea",
        "what",
        "work",
        "name",
        "description",
        "deliverable",
    ),
    *(
        "标题",
        "事项",
        "功能",
        "问题",
        "名称",
        "描述",
        "内容",
        "项目",
        "項目",
        "機能",
        "기능",
        "описание",
        "название",
        "titel",
        "titre",
        "título",
        "descripción",
    ),
)
_HEADERS = {
    STATUS: (
        "status",
        "state",
        "done",
        "completed",
        "complete",
        "状态",
        "狀態",
        "状態",
        "ステータス",
        "상태",
        "статус",
        "statut",
        "estado",
        "état",
    ),
    PRIORITY: (
        "priority",
        "prio",
        "pri",
        "p",
        "severity",
        "优先级",
        "優先度",
        "우선순위",
        "приоритет",
        "priorität",
        "priorité",
        "prioridad",
        "prioridade",
    ),
    ID: ("id", "task id", "key", "ref", "ticket", "编号", "no", "#"),
    OWNER: ("owner", "assignee", "assigned to", "assigned", "who", "responsible", "负责人", "担当"),
    DUE: ("due", "due date", "deadline", "截止日期", "期限"),
    NEEDS: ("depends on", "depends", "dependencies", "deps", "blocked by", "依赖"),
    NOTES: ("notes", "note", "comments", "comment", "remarks", "details", "备注", "備考"),
}
_FIGURES = (
    "progress",
    "count",
    "total",
    "percent",
    "percentage",
    "coverage",
    "meaning",
    "definition",
    "symbol",
    "icon",
)
_DELIMITER = r"\s*+\|?(?:\s*+:?-++:?\s*+\|)++(?:\s*+:?-++:?)?\s*+$"
_LONGEST_LEGEND = 8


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

    @property
    def is_a_board(self) -> bool:
        """Its columns are states, and its tasks are in the cells."""
        return (
            sum(map(is_only_a_state, self.header.cells)) >= max(2, len(self.header.cells) - 1) and not self._has_figures
        )

    @property
    def _has_figures(self) -> bool:
        return any(cell.strip("*% ").isdigit() for row in self.rows for cell in row.cells)

    def holds_tasks(self, *, by_title_alone: bool) -> bool:
        columns = self.columns
        if TITLE not in columns or not self.rows or self._is_a_legend() or self._is_a_matrix():
            return False
        titles = [row.cell(columns[TITLE]) for row in self.rows]
        if 2 * sum(any(map(str.isalpha, title)) for title in titles) <= len(titles):
            return False
        has_states = STATUS in columns and any(in_a_field(row.cell(columns[STATUS])) for row in self.rows)
        names = set(map(phrase_of, self.header.cells))
        is_named_for_tasks = not names.isdisjoint(_SURE_TITLES)
        if has_states or (STATUS in columns and is_named_for_tasks):
            return True
        return by_title_alone and (is_named_for_tasks or not columns.keys().isdisjoint((STATUS, PRIORITY, ID)))

    def _is_a_legend(self) -> bool:
        """Each state or priority once, with what it means."""
        key = self.columns.get(STATUS, self.columns.get(PRIORITY))
        explains = phrase_of(self.header.cell(self.columns[TITLE])) in ("description", "描述")
        if key is None or not explains or len(self.header.cells) > 3 or ID in self.columns:
            return False
        return key == 0 and len({row.cell(key) for row in self.rows}) == len(self.rows) <= _LONGEST_LEGEND

    def _is_a_matrix(self) -> bool:
        """Several columns of ticks say what supports what. Columns of numbers count something."""
        others = [column for column in range(len(self.header.cells)) if column not in self.columns.values()]
        ticks = sum(_mostly_states(self.rows, column) for column in others) + (STATUS in self.columns)
        counts = STATUS in self.columns and all(
            row.cell(self.columns[STATUS]).strip("*% ").isdigit() for row in self.rows
        )
        return ticks > 1 or counts


def tables_in(lines: list[str], prose: list[int]) -> list[MarkdownTable]:
    """`prose` are the numbers of the lines that may be part of one."""
    tables: list[MarkdownTable] = []
    piped = [number for number in prose if "|" in lines[number - 1]]
    last = 0
    for position, number in enumerate(piped):
        follows_on = position > 0 and piped[position - 1] == number - 1
        if follows_on and last == number - 1:
            tables[-1].rows.append(row_at(lines[number - 1], number))
            last = number
        elif follows_on and re.match(_DELIMITER, lines[number - 1]):
            tables.append(MarkdownTable(row_at(lines[number - 2], number - 1)))
            last = number
    for table in tables:
        table.columns = _columns_of(table)
    return tables


def row_at(line: str, number: int) -> TableRow:
    pipes = [found.start() for found in re.finditer(r"(?<!\\)\|", line)]
    edges = [*([-1] if line[: pipes[0] if pipes else None].strip() else []), *pipes]
    if edges and line[edges[-1] + 1 :].strip():
        edges.append(len(line))
    spans = []
    for left, right in pairwise(edges):
        cell = line[left + 1 : right]
        start = left + 1 + (len(cell) - len(cell.lstrip()) if cell.strip() else min(len(cell), 1))
        spans.append((start, start + len(cell.strip())))
    return TableRow(number, spans, [line[start:end] for start, end in spans])


def _columns_of(table: MarkdownTable) -> dict[str, int]:
    names = ["#" if cell.strip("* ") == "#" else phrase_of(cell) for cell in table.header.cells]
    columns = {
        kind: names.index(name)
        for kind, known in _HEADERS.items()
        if (name := next((name for name in known if name in names), None))
    }
    free = [column for column in range(len(names)) if column not in columns.values()]
    if STATUS not in columns:
        unnamed = (column for column in free if not names[column] or names[column] == "progress")
        if (marks := next((column for column in unnamed if _mostly_states(table.rows, column)), None)) is not None:
            columns[STATUS] = marks
            free.remove(marks)
    named = [column for name in _TITLES for column in free if names[column] == name]
    # A column headed Task or Issue may hold only ids, with the words in the next.
    worded = [column for column in named if not _mostly_ids(table.rows, column)]
    if ID not in columns and (ids := [column for column in named if column not in worded and column == 0]):
        columns[ID] = ids[0]
    if worded:
        columns[TITLE] = worded[0]
    elif STATUS in columns and (PRIORITY in columns or ID in columns):
        texts = [column for column in free if names[column] not in _FIGURES and column not in named]
        if texts:
            columns[TITLE] = max(
                texts, key=lambda column: sum(_letters_outside_code(row.cell(column)) for row in table.rows)
            )
    return columns


def _mostly_states(rows: list[TableRow], column: int) -> bool:
    states = (
        progress
        for row in rows
        if (progress := in_a_field(row.cell(column))) and len(row.cell(column)) - progress.end < 4
    )
    return 2 * sum(1 for _ in states) > len(rows)


def _mostly_ids(rows: list[TableRow], column: int) -> bool:
    return 2 * sum(
        bool(re.fullmatch(r"\W*[A-Za-z]{0,10}[-#]?[0-9][\w.-]*\W*", row.cell(column)[:40])) for row in rows
    ) > len(rows)


def _letters_outside_code(cell: str) -> int:
    return sum(map(str.isalpha, re.sub(r"`[^`]*`", "", cell)))
