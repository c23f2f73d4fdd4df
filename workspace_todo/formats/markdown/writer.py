"""Editing a Markdown list. The writers of the other Markdown forms override what is different there."""

from collections.abc import Iterable
from datetime import timedelta

from workspace_todo.formats.core.draft import DraftLine
from workspace_todo.formats.core.field_lines import change_fields
from workspace_todo.formats.core.headings import Heading
from workspace_todo.formats.core.outline import Issued, Outline, Unwanted, keep_every_field
from workspace_todo.formats.core.recurrence import Recurrence
from workspace_todo.formats.core.relocate import Spot
from workspace_todo.formats.core.sections import Standing, standing_of
from workspace_todo.formats.core.writer import TaskWriter
from workspace_todo.formats.markdown import archive, columns, convert, lift, placement, values
from workspace_todo.formats.markdown.adding import write_outlines
from workspace_todo.formats.markdown.notes import add_notes
from workspace_todo.formats.markdown.renumber import relabelled
from workspace_todo.formats.markdown.states import set_state
from workspace_todo.model import State, Task


class ListWriter(TaskWriter):
    description = "a list"

    def set_state(self, task: Task, state: State) -> None:
        if state != State.ACTIVE or self.draft.document.marks_start:
            set_state(self.draft, task, state, self.today)

    def set_title(self, task: Task, title: str) -> None:
        values.set_title(self.draft, task, title)

    def change_tags(self, task: Task, add: list[str], remove: list[str]) -> None:
        values.change_tags(self.draft, task, add, remove)

    def set_priority(self, task: Task, priority: int | None) -> None:
        values.set_priority(self.draft, task, priority)

    def set_due(self, task: Task, due: str | None) -> None:
        self._set_value(task, "due", due)

    def set_defer(self, task: Task, day: str | None) -> None:
        if day:
            values.defer_no_later_than(self.draft, task, day)
        self._set_value(task, "defer", day)

    def set_every(self, task: Task, rule: Recurrence | None) -> None:
        words = rule.in_words() if rule else None
        has_a_badge = values.set_badge(self.draft, task, "repeat", words)
        if has_a_badge and rule and not rule.is_known_to_obsidian:
            raise self.cannot_hold("that rule in a 🔁, since Obsidian would misread it", "Give `--every none` first.")
        span = words and words.removeprefix("every ")
        has_a_field = change_fields(self.draft, task, "every", span)
        if rule is None or has_a_badge or has_a_field:
            return
        if not (rule.is_known_to_obsidian and values.add_obsidian_badge(self.draft, task, "repeat", rule.in_words())):
            self.add_notes(task, [f"every: {span}"])

    def set_owner(self, task: Task, owner: str | None) -> None:
        self._set_value(task, "owner", owner)

    def _set_value(self, task: Task, name: str, value: str | None) -> None:
        """On the task's line and in its notes, wherever it has one. With none so far, it mostly gets a note."""
        has_a_badge = values.set_badge(self.draft, task, name, value)
        has_a_field = change_fields(self.draft, task, name, value)
        if not value or has_a_badge or has_a_field:
            return
        if not values.add_obsidian_badge(self.draft, task, name, value):
            self.add_notes(task, [f"{name}: {value}"])

    def add_notes(self, task: Task, notes: list[str]) -> None:
        add_notes(self.draft, task, notes)

    def add(self, outlines: list[Outline], parent: Task | None, issued: Issued, section: str | None = None) -> None:
        write_outlines(self.draft, outlines, parent, issued, self.today, section)

    def outline_of(self, task: Task, unwanted: Unwanted = keep_every_field) -> Outline:
        return lift.outline_of(self.draft.document, self.draft.texts(), task, unwanted)

    def start_afresh(self, task: Task, fields: Iterable[str]) -> None:
        super().start_afresh(task, fields)
        values.drop_marks_of_one_round(self.draft, task)
        values.renew_creation_note(self.draft, task, self.today)

    def shift_dates(self, task: Task, by: timedelta) -> None:
        values.shift_dates(self.draft, task, by, self.today)

    def spot_in_section(self, task: Task, section: str) -> Spot | None:
        if self.item(task).form.is_plain_text:
            return None
        return placement.spot_for_section(self.draft, section)

    def can_change_parent(self, task: Task) -> bool:
        has_ids = any(self.item(member).head["id"] for member in self.draft.document.family(task))
        return self.item(task).has_box and not has_ids

    def move_under(self, task: Task, parent: Task) -> None:
        self.move_to([task], placement.spot_for_child(self.draft, parent))

    @property
    def can_be_rearranged(self) -> bool:
        return all(item.form.is_listed for item in self.draft.document.items.values())

    def column_for(self, task: Task, state: State) -> int | None:
        heading = columns.column_for(self.draft, task, state)
        return self.draft.lines[heading.line - 1].token if heading else None

    def move_to_column(self, cards: list[Task], column: int) -> None:
        line = self.draft.line_of(column)
        heading = next(heading for heading in self.draft.document.blocks.headings if heading.line == line)
        standings = {self.draft.token(card): standing_of(self.draft, card) for card in cards}
        self.move_to(cards, self._spot_in_column(heading))
        for token, former in standings.items():
            self.keep_priority(token, former)

    def _spot_in_column(self, heading: Heading) -> Spot:
        return placement.spot_in_section(self.draft, heading)

    def move_among_the_open(self, task: Task) -> None:
        self.bring_out(task, standing_of(self.draft, task))

    def put_away(self, heads: list[Task], kind: str) -> None:
        self.move_to(heads, placement.spot_out_of_sight(self.draft, kind))

    def bring_out(self, task: Task, former: Standing) -> None:
        token = self.draft.token(task)
        if task.parent:
            self.move_under(task, self.draft.document.by_key[task.parent])
        else:
            self.move_to([task], placement.spot_to_return_to(self.draft, task, former))
        self.keep_priority(token, former)

    def take_in_pruned(self, families: list[list[DraftLine]], states: dict[int, State]) -> dict[int, int]:
        return archive.take_in(self.draft, families, states)

    def take_back(
        self, head: Task, lines: list[DraftLine], states: dict[int, State], former: Standing
    ) -> dict[int, int]:
        tokens = archive.take_back(self.draft, lines, states, placement.spot_to_return_to(self.draft, head, former))
        self.keep_priority(tokens[lines[0].token], former)
        return tokens

    def add_boxes(self) -> None:
        convert.add_boxes(self.draft)

    def add_ids(self, issued: Issued) -> None:
        convert.add_ids(self.draft, issued)

    def change_ids(self, new_ids: dict[Task, str]) -> None:
        for number, text in relabelled(self.draft.document, self.draft.texts(), new_ids).items():
            self.draft.replace(number, text)
