"""Editing a board. The plugin reads each lane's first list, and rewrites the file from what it has read."""

import re
from dataclasses import replace
from datetime import date, timedelta
from functools import cached_property

from workspace_todo.formats.core.fields import read_field
from workspace_todo.formats.core.new_task import with_its_date_as_a_note
from workspace_todo.formats.core.outline import Issued, Outline, Unwanted, keep_every_field
from workspace_todo.formats.core.relocate import Spot
from workspace_todo.formats.kanban.dates import DateStyle, style_of
from workspace_todo.formats.kanban.reader import archive_of
from workspace_todo.formats.markdown import placement
from workspace_todo.formats.markdown.taskline import TitleLines
from workspace_todo.formats.markdown.writer import ListWriter
from workspace_todo.model import Task


class KanbanWriter(ListWriter):
    description = "a Kanban board"

    def set_title(self, task: Task, title: str) -> None:
        written = self._style.find(self.draft.text(task.line))
        keeps_its_date = written is not None and written[0].strip() not in task.title
        super().set_title(task, f"{title} {written[0].strip()}" if written and keeps_its_date else title)

    def set_due(self, task: Task, due: str | None) -> None:
        if self._change_date(task, due):
            return
        if task.due or due is None:
            super().set_due(task, due)  # it is written as in any other list
            return
        title = TitleLines(self.draft, task)
        line = title.end
        line.text = f"{line.text[: line.title_end]} {self._spelled(due)}{line.text[line.title_end :]}"
        title.save()

    def shift_dates(self, task: Task, by: timedelta) -> None:
        super().shift_dates(task, by)
        if task.due:
            self._change_date(task, str(date.fromisoformat(task.due) + by))

    def outline_of(self, task: Task, unwanted: Unwanted = keep_every_field) -> Outline:
        outline = super().outline_of(task, unwanted)
        for node in outline.walk():
            if node.original and node.original.due and self._date_line(node.original):
                node.notes.append(f"due: {node.original.due}")
        return outline

    def add(self, outlines: list[Outline], parent: Task | None, issued: Issued, section: str | None = None) -> None:
        cards = [self._with_its_date(with_its_date_as_a_note(outline)) for outline in outlines]
        super().add(cards, parent, issued, section)
        for outline, card in zip(outlines, cards, strict=True):
            outline.token = card.token

    def put_away(self, heads: list[Task], kind: str) -> None:
        blocks = self.draft.document.blocks
        if archive := archive_of(self.draft.texts(), blocks):
            self.move_to(heads, placement.spot_in_section(self.draft, archive))
            return
        end = self.draft.last_text_line((blocks.kanban_settings or len(self.draft.lines) + 1) - 1)
        self.move_to(heads, Spot(end, "", self.draft.dialect.bullet, before=("", "***", "", "## Archive", "")))

    def _with_its_date(self, outline: Outline) -> Outline:
        """The new card, with its due date where the plugin shows it."""
        due, notes = None, []
        for note in outline.notes:
            name, value = read_field(note) or ("", "")
            if name == "due" and re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", value):
                due = value
            else:
                notes.append(note)
        return replace(outline, title=f"{outline.title} {self._spelled(due)}", notes=notes) if due else outline

    def _change_date(self, task: Task, day: str | None) -> bool:
        """Change the card's date where it stands, or with None take it out. Says whether it has one."""
        number = self._date_line(task)
        found = self._style.find(self.draft.text(number))
        if found is None:
            return False
        start, end = found.span("date") if day else found.span()
        line = found.string[:start] + (self._in_its_format(day) if day else "") + found.string[end:]
        self.draft.expect_change(task.line)
        if line.strip():
            self.draft.replace(number, line)
        else:
            self.draft.remove([number])
        return True

    def _date_line(self, task: Task) -> int:
        """0 if the card has no date of the plugin's."""
        numbers = [task.line, *(number for number, _ in self.item(task).wraps), *task.note_lines]
        return next((number for number in numbers if self._style.find(self.draft.text(number))), 0)

    def _spelled(self, day: str) -> str:
        return f"{self._style.sign}{{{self._in_its_format(day)}}}"

    def _in_its_format(self, day: str) -> str:
        if spelled := self._style.spell(day):
            return spelled
        raise self.cannot_hold(f"a date from wtodo in the format {self._style.format}", "Set it in Obsidian.")

    @cached_property
    def _style(self) -> DateStyle:
        return style_of(self.draft.texts(), self.draft.document.blocks)
