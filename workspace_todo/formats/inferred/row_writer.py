"""Editing a table whose rows are tasks."""

import re
from collections.abc import Callable

from workspace_todo.formats.core.inline import normalise
from workspace_todo.formats.core.links import spell_target
from workspace_todo.formats.core.new_task import TaskFields, fields_of, next_id
from workspace_todo.formats.core.outline import Outline, outline_from
from workspace_todo.formats.core.recurrence import Recurrence
from workspace_todo.formats.core.sections import OTHER_TASKS, homes_among
from workspace_todo.formats.inferred import tables
from workspace_todo.formats.inferred.cells import value_in, with_value
from workspace_todo.formats.inferred.rows import TARGET, id_of, priority_in_words
from workspace_todo.formats.inferred.status import restyled
from workspace_todo.formats.inferred.tables import MarkdownTable, tables_in
from workspace_todo.formats.inferred.writer import APART, MarkedWriter
from workspace_todo.formats.markdown.blocks import Form
from workspace_todo.formats.markdown.placement import spot_for_section
from workspace_todo.formats.markdown.title_lines import TitleLines
from workspace_todo.formats.markdown.writer import Issued
from workspace_todo.model import State, Task

_PRIORITY_WORDS = ("Critical", "High", "Medium", "Low")
_ADD_A_COLUMN = "Add a column for it, or edit the file by hand."


class RowWriter(MarkedWriter):
    form = "a table"

    @property
    def holds_notes(self) -> bool:  # type: ignore[override]
        return all(tables.NOTES in table.columns for table in self._tables())

    def set_state(self, task: Task, state: State) -> None:
        mark = self.mark_of(task)
        if state == State.ACTIVE and not (mark and self._can_say_active(task, mark)):
            return
        super().set_state(task, state)

    def move_among_the_open(self, task: Task) -> bool:
        return True  # the other table may have other columns, so it stays, and the change is refused

    def set_title(self, task: Task, title: str) -> None:
        super().set_title(task, _in_a_cell(title))

    def set_priority(self, task: Task, priority: int | None) -> None:
        if tables.PRIORITY in self._cells(task):
            self._set_value(task, tables.PRIORITY, None if priority is None else self._spelled_priority(priority))
        else:
            super().set_priority(task, priority)

    def set_due(self, task: Task, due: str | None) -> None:
        if tables.DUE in self._cells(task):
            self._set_value(task, tables.DUE, due)
            return
        self._set_beside_the_title(task, "due", f"due:{due}" if due else None)

    def set_defer(self, task: Task, day: str | None) -> None:
        self._set_beside_the_title(task, "defer", f"defer:{day}" if day else None)

    def set_every(self, task: Task, rule: Recurrence | None) -> None:
        self._set_beside_the_title(task, "repeat", f"[repeat:: {rule.in_words()}]" if rule else None)

    def _set_beside_the_title(self, task: Task, kind: str, written: str | None) -> None:
        title = TitleLines(self.draft, task)
        title.drop(lambda mark: mark.kind == kind)
        title.end.text += f" {written}" if written else ""
        title.save()

    def set_owner(self, task: Task, owner: str | None) -> None:
        self._set_value(task, tables.OWNER, owner, "an owner")

    def add_notes(self, task: Task, notes: list[str]) -> None:
        self._set_cell(
            task,
            tables.NOTES,
            "<br>".join(filter(None, [self._cell(task, tables.NOTES), *map(_in_a_cell, notes)])),
            "a note",
        )

    def set_field(self, task: Task, name: str, value: str | None) -> None:
        kept = [
            note for note in self._cell(task, tables.NOTES).split("<br>") if note and not note.startswith(f"{name}: ")
        ]
        self._set_cell(
            task, tables.NOTES, "<br>".join([*kept, *([f"{name}: {_in_a_cell(value)}"] if value else [])]), "a note"
        )

    def holds_links(self, task: Task) -> bool:
        return tables.NEEDS in self._cells(task)

    def add_links(self, links: list[tuple[Task, str, str]]) -> None:
        for token, kind, target in [(self.draft.token(task), kind, target) for task, kind, target in links]:
            if kind != "depends-on":
                raise self.cannot_hold("that kind of link", "Link it from the other task.")
            task = self.draft.task(token)
            spelled = (
                target if "#" in target or target in {other.id for other in self.draft.document.tasks} else f"#{target}"
            )
            self._set_cell(
                task,
                tables.NEEDS,
                ", ".join(filter(None, [self._cell(task, tables.NEEDS).strip("-–— "), spelled])),
                "a link",
            )
            self.draft.settle()

    def replace_links(self, task: Task, kind: str, changes: dict[str, str | None]) -> None:
        def changed(found: re.Match[str]) -> str:
            old = found[0].lstrip("#")
            new = changes.get(old, old)
            if new == old:
                return found[0]
            return spell_target(new) if new else ""

        pieces = (re.sub(TARGET, changed, piece).strip() for piece in self._cell(task, tables.NEEDS).split(","))
        self._set_cell(task, tables.NEEDS, ", ".join(filter(None, pieces)), "a link")

    def outline_of(self, task: Task, unwanted: Callable[[str, str], bool] = lambda *_: False) -> Outline:
        if any(number != task.line for number in task.note_lines):
            raise self.cannot_hold(
                "a section's text when its row moves", f"Copy it with `wtodo add --from {task.ref}`."
            )
        return outline_from(task)

    def add(self, outlines: list[Outline], parent: Task | None, issued: Issued, section: str | None = None) -> None:
        if parent or any(outline.children for outline in outlines):
            raise self.cannot_hold("subtasks", "Add each as a task of its own.")
        rows = {task.line: task for task, item in self.draft.document.items.items() if item.form is Form.ROW}

        fields = [fields_of(outline) for outline in outlines]
        homes = {task.line for task in homes_among(self.draft, list(rows.values()), fields[0].priority, section)}

        def has_open_tasks(table: MarkdownTable) -> bool:
            return any(row.line in rows and rows[row.line].unfinished for row in table.rows)

        known = self._tables()
        # A file's only table is where all its tasks go, unless its heading gives a state or a priority.
        heading = self.item(next(iter(rows.values()))).heading
        is_the_only_one = not (
            known[1:] or section or (heading and (heading.priority is not None or heading.kind not in (None, "open")))
        )
        suitable = [table for table in known if is_the_only_one or any(row.line in homes for row in table.rows)]
        table = max(suitable or known, key=has_open_tasks)
        # A row with no title is no task, but its id is taken. The table's own come last, since new ones follow them.
        ids = [task.id for task in self.draft.document.tasks if task.id]
        ids += filter(None, (id_of(table, row) for row in table.rows))
        is_sorted_by_state = [row.line for row in table.rows if row.line in rows and rows[row.line].unfinished]
        after = is_sorted_by_state[-1] if is_sorted_by_state and tables.ID not in table.columns else table.rows[-1].line
        lines = [self.draft.new_line(self._row(table, one, ids, n, issued)) for n, one in enumerate(fields, 1)]
        if suitable:
            self.draft.insert(after, lines)
        else:
            spot = spot_for_section(self.draft, section or OTHER_TASKS)
            header = [self.draft.text(number) for number in (table.header.line, table.header.line + 1)]
            self.draft.insert(spot.after, [*spot.before, *header, *lines, *spot.behind])
        self.draft.settle()
        for outline, line in zip(outlines, lines, strict=True):
            outline.token = line.token
            if outline.state != State.OPEN:
                self.set_state(self.draft.task(line.token), outline.state)
                self.draft.settle()

    def _row(self, table: MarkdownTable, fields: TaskFields, ids: list[str], position: int, issued: Issued) -> str:
        columns, last = table.columns, table.rows[-1]
        for kind, value, what in ((tables.OWNER, fields.owner, "an owner"), (tables.NOTES, fields.notes, "a note")):
            if value and kind not in columns:
                raise self.cannot_hold(f"{what} without a column for it", _ADD_A_COLUMN)
        words = [fields.title, *(f"#{tag}" for tag in fields.tags)]
        words += [f"#p{fields.priority}"] if fields.priority is not None and tables.PRIORITY not in columns else []
        words += [f"due:{fields.due}"] if fields.due and tables.DUE not in columns else []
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
        return opening + " | ".join(cells) + (" |" if model.endswith("|") or not cells[-1] else "")

    def _open_status(self, table: MarkdownTable) -> str:
        like = next(task for task in self.draft.document.tasks if any(row.line == task.line for row in table.rows))
        usual = self.usual_mark(like, State.OPEN, APART)
        return usual.text if usual else restyled(self._any_mark(like), State.OPEN)

    def _spelled_priority(self, priority: int) -> str:
        cells = (self._cell(task, tables.PRIORITY) for task in self.draft.document.tasks)
        written = [value for cell in cells if (value := value_in(tables.PRIORITY, cell))]
        same = sorted((cell for cell in written if priority_in_words(cell) == priority), key=len)
        has_numbers = any(map(str.isdigit, "".join(written))) or not written
        return same[0] if same else f"P{priority}" if has_numbers else _PRIORITY_WORDS[priority]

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

    def _set_value(self, task: Task, kind: str, value: str | None, what: str = "") -> None:
        """The remark after the old value stays. With no value it would be read as one, so clearing takes it all."""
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
