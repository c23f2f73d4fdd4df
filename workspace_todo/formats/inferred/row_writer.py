"""Editing a table whose rows are tasks."""

import re
from collections.abc import Iterable
from datetime import timedelta

from workspace_todo.formats.core.inline import normalise
from workspace_todo.formats.core.links import NewLink, spell_target
from workspace_todo.formats.core.new_task import TaskFields, fields_of, next_id
from workspace_todo.formats.core.outline import Issued, Outline, Unwanted, keep_every_field, outline_from
from workspace_todo.formats.core.recurrence import Recurrence
from workspace_todo.formats.core.relocate import Spot, spot_next_to
from workspace_todo.formats.core.sections import OTHER_TASKS, homes_among
from workspace_todo.formats.core.status import restyled
from workspace_todo.formats.core.writer import TaskWriter
from workspace_todo.formats.inferred import tables
from workspace_todo.formats.inferred.cells import value_in, with_value
from workspace_todo.formats.inferred.forms import ROW
from workspace_todo.formats.inferred.rows import TARGET, id_of, priority_in_words
from workspace_todo.formats.inferred.tables import MarkdownTable, tables_in
from workspace_todo.formats.inferred.writer import APART, BoxlessWriter
from workspace_todo.formats.markdown.placement import spot_for_section
from workspace_todo.formats.markdown.taskline import TitleLines
from workspace_todo.model import State, Task

_PRIORITY_WORDS = ("Critical", "High", "Medium", "Low")
_ADD_A_COLUMN = "Add a column for it, or edit the file by hand."


class RowWriter(BoxlessWriter):
    description = "a table"

    @property
    def holds_notes(self) -> bool:
        return all(tables.NOTES in table.columns for table in self._tables())

    def set_state(self, task: Task, state: State) -> None:
        if state != State.ACTIVE or self._can_say_active(task):
            super().set_state(task, state)

    def column_for(self, task: Task, state: State) -> int | None:
        """A row is no card: the table under another heading may have other columns."""
        return None

    def move_among_the_open(self, task: Task) -> None:
        """For the same reason, it stays."""

    def shape_of(self, task: Task) -> object:
        """The names of its table's columns."""
        above = (table for table in reversed(self._tables()) if table.header.line < task.line)
        return [name.lower() for name in next(above).header.cells]

    def spot_in_section(self, task: Task, section: str) -> Spot | None:
        roots = [root for root in self.draft.document.children[None] if root is not task]
        there = homes_among(self.draft, roots, None, section)
        if there and self.item(there[-1]).form is ROW and self.shape_of(there[-1]) == self.shape_of(task):
            return spot_next_to(self.draft, there[-1], before=False)
        return None

    def start_afresh(self, task: Task, fields: Iterable[str]) -> None:
        cells = self._cells(task)
        for kind in sorted({tables.NOTES, tables.NEEDS} & set(cells), key=cells.__getitem__, reverse=True):
            pieces = self._cell(task, kind).split("<br>") if kind == tables.NOTES else []
            kept = [piece for piece in pieces if piece.partition(": ")[0] not in fields]
            if task.links or kind == tables.NOTES:
                self._set_cell(task, kind, "<br>".join(kept))

    def shift_dates(self, task: Task, by: timedelta) -> None:
        TaskWriter.shift_dates(self, task, by)  # a date may be in a cell, which a list's writer would not see

    def set_title(self, task: Task, title: str) -> None:
        super().set_title(task, _in_a_cell(title))

    def set_priority(self, task: Task, priority: int | None) -> None:
        if tables.PRIORITY in self._cells(task):
            self._set_cell_value(task, tables.PRIORITY, None if priority is None else self._spelled_priority(priority))
        else:
            super().set_priority(task, priority)

    def set_due(self, task: Task, due: str | None) -> None:
        if tables.DUE in self._cells(task):
            self._set_cell_value(task, tables.DUE, due)
            return
        self._set_beside_the_title(task, "due", f"due:{due}" if due else None)

    def set_defer(self, task: Task, day: str | None) -> None:
        self._set_beside_the_title(task, "defer", f"defer:{day}" if day else None)

    def set_every(self, task: Task, rule: Recurrence | None) -> None:
        self._set_beside_the_title(task, "repeat", f"[repeat:: {rule.in_words()}]" if rule else None)

    def _set_beside_the_title(self, task: Task, kind: str, written: str | None) -> None:
        title = TitleLines(self.draft, task)
        title.drop(lambda badge: badge.kind == kind)
        if written:
            title.end.text += f" {written}"
        title.save()

    def set_owner(self, task: Task, owner: str | None) -> None:
        self._set_cell_value(task, tables.OWNER, owner, "an owner")

    def add_notes(self, task: Task, notes: list[str]) -> None:
        every_note = [self._cell(task, tables.NOTES), *notes]
        self._set_cell(task, tables.NOTES, "<br>".join(filter(None, every_note)), "a note")

    def set_field(self, task: Task, name: str, value: str | None) -> None:
        notes = self._cell(task, tables.NOTES).split("<br>")
        kept = [note for note in notes if note and not note.startswith(f"{name}: ")]
        if value:
            kept.append(f"{name}: {value}")
        self._set_cell(task, tables.NOTES, "<br>".join(kept), "a note")

    def holds_links(self, task: Task) -> bool:
        return tables.NEEDS in self._cells(task)

    def add_links(self, new_links: list[NewLink]) -> None:
        tokens = [self.draft.token(link.task) for link in new_links]
        ids = {task.id for task in self.draft.document.tasks}
        for token, link in zip(tokens, new_links, strict=True):
            if link.kind != "depends-on":
                raise self.cannot_hold("that kind of link", "Link it from the other task.")
            task = self.draft.task(token)  # an earlier link may have widened its cell
            spelled = link.target if "#" in link.target or link.target in ids else f"#{link.target}"
            present = self._cell(task, tables.NEEDS).strip("-–— ")
            self._set_cell(task, tables.NEEDS, f"{present}, {spelled}" if present else spelled, "a link")

    def replace_links(self, task: Task, kind: str, changes: dict[str, str | None]) -> None:
        def changed(found: re.Match[str]) -> str:
            old = found[0].lstrip("#")
            new = changes.get(old, old)
            if new == old:
                return found[0]
            return spell_target(new) if new else ""

        pieces = (re.sub(TARGET, changed, piece).strip() for piece in self._cell(task, tables.NEEDS).split(","))
        self._set_cell(task, tables.NEEDS, ", ".join(filter(None, pieces)), "a link")

    def outline_of(self, task: Task, unwanted: Unwanted = keep_every_field) -> Outline:
        if any(number != task.line for number in task.note_lines):
            raise self.cannot_hold(
                "a section's text when its row moves", f"Copy it with `wtodo add --from {task.ref}`."
            )
        return outline_from(task)

    def add(self, outlines: list[Outline], parent: Task | None, issued: Issued, section: str | None = None) -> None:
        if parent or any(outline.children for outline in outlines):
            raise self.cannot_hold("subtasks", "Add each as a task of its own.")
        rows = {task.line: task for task in self._tasks_in(ROW)}
        fields = [fields_of(outline) for outline in outlines]

        def open_lines(table: MarkdownTable) -> list[int]:
            return [row.line for row in table.rows if row.line in rows and rows[row.line].unfinished]

        suitable = self._suitable_tables(fields[0].priority, section)
        table = max(suitable or self._tables(), key=lambda table: bool(open_lines(table)))
        # A row with no title is no task, but its id is taken. The table's own come last, since new ones follow them.
        ids = [task.id for task in self.draft.document.tasks if task.id]
        ids += filter(None, (id_of(table, row) for row in table.rows))
        lines = [self.draft.new_line(self._row(table, one, ids, n, issued)) for n, one in enumerate(fields, 1)]
        if not suitable:
            spot = spot_for_section(self.draft, section or OTHER_TASKS)
            header = [self.draft.text(number) for number in (table.header.line, table.header.line + 1)]
            self.draft.insert(spot.after, [*spot.before, *header, *lines, *spot.behind])
        elif open_lines(table) and tables.ID not in table.columns:
            self.draft.insert(open_lines(table)[-1], lines)
        else:
            self.draft.insert(table.rows[-1].line, lines)
        for outline, line in zip(outlines, lines, strict=True):
            outline.token = line.token
            if outline.state != State.OPEN:
                self.set_state(self.draft.task(line.token), outline.state)

    def _suitable_tables(self, priority: int | None, section: str | None) -> list[MarkdownTable]:
        """Those that a new task may join. A file's only table suits any, unless its heading says otherwise."""
        rows, known = self._tasks_in(ROW), self._tables()
        heading = self.item(rows[0]).heading
        heading_decides = heading is not None and (heading.priority is not None or heading.kind not in (None, "open"))
        if len(known) == 1 and not section and not heading_decides:
            return known
        homes = {task.line for task in homes_among(self.draft, rows, priority, section)}
        return [table for table in known if any(row.line in homes for row in table.rows)]

    def _row(self, table: MarkdownTable, fields: TaskFields, ids: list[str], position: int, issued: Issued) -> str:
        columns, last = table.columns, table.rows[-1]
        for kind, value, what in ((tables.OWNER, fields.owner, "an owner"), (tables.NOTES, fields.notes, "a note")):
            if value and kind not in columns:
                raise self.cannot_hold(f"{what} without a column for it", _ADD_A_COLUMN)
        words = [fields.title, *(f"#{tag}" for tag in fields.tags)]
        if fields.priority is not None and tables.PRIORITY not in columns:
            words.append(f"#p{fields.priority}")
        if fields.due and tables.DUE not in columns:
            words.append(f"due:{fields.due}")
        row_number = last.cell(columns.get(tables.ID))
        new_id = None
        if id_of(table, last) is None and row_number.isdecimal() and len(row_number) < 9:
            new_id = str(int(row_number) + position)
        elif new_id := next_id(ids, issued):
            ids.append(new_id)
        values = {
            tables.TITLE: " ".join(words),
            tables.STATUS: self._open_status(table),
            tables.ID: new_id,
            tables.PRIORITY: None if fields.priority is None else self._spelled_priority(fields.priority),
            tables.DUE: fields.due,
            tables.OWNER: fields.owner,
            tables.NOTES: "<br>".join(fields.notes),
        }
        by_column = {column: _in_a_cell(values.get(kind) or "") for kind, column in columns.items()}
        model = self.draft.text(last.line).strip()
        cells = [by_column.get(column, "") for column in range(len(table.header.cells))]
        opening = "| " if model.startswith("|") or not cells[0] else ""
        closing = " |" if model.endswith("|") or not cells[-1] else ""
        return opening + " | ".join(cells) + closing

    def _open_status(self, table: MarkdownTable) -> str:
        like = next(task for task in self.draft.document.tasks if any(row.line == task.line for row in table.rows))
        usual = self.usual_status(like, State.OPEN, APART)
        return usual.text if usual else restyled(self._any_status(like), State.OPEN)

    def _spelled_priority(self, priority: int) -> str:
        cells = (self._cell(task, tables.PRIORITY) for task in self.draft.document.tasks)
        written = [value for cell in cells if (value := value_in(tables.PRIORITY, cell))]
        if same := [cell for cell in written if priority_in_words(cell) == priority]:
            return min(same, key=len)
        has_only_words = bool(written) and not any(map(str.isdigit, "".join(written)))
        return _PRIORITY_WORDS[priority] if has_only_words else f"P{priority}"

    def _tables(self) -> list[MarkdownTable]:
        document = self.draft.document
        numbers = {task.line for task in document.tasks}
        found = tables_in([normalise(line.text) for line in self.draft.lines], document.blocks.prose)
        return [table for table in found if any(row.line in numbers for row in table.rows)]

    def _cells(self, task: Task) -> dict[str, tuple[int, int]]:
        stated = self.item(task).stated
        return stated.cells if stated else {}

    def _cell(self, task: Task, kind: str) -> str:
        return self.draft.text(task.line)[slice(*self._cells(task).get(kind, (0, 0)))]

    def _set_cell_value(self, task: Task, kind: str, value: str | None, what: str = "") -> None:
        """Replace a cell's value, and keep the remark after it. Clearing takes that too, or it would be the value."""
        cell = self._cell(task, kind)
        self._set_cell(task, kind, with_value(cell, value_in(kind, cell), value) if value else "", what)

    def _set_cell(self, task: Task, kind: str, text: str, what: str = "") -> None:
        if kind not in self._cells(task):
            raise self.cannot_hold(f"{what} without a column for it", _ADD_A_COLUMN)
        start, end = self._cells(task)[kind]
        line = self.draft.text(task.line)
        gap = " " if text and line[end : end + 1] == "|" and start == end else ""
        self.draft.replace(task.line, line[:start] + _in_a_cell(text) + gap + line[end:])


def _in_a_cell(text: str) -> str:
    return re.sub(r"(?<!\\)\|", r"\\|", text)
