"""Editing tasks that have no box. Where the file says a state in words or emoji, wtodo says it in the same way."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from workspace_todo.formats.core.item_reader import closing_strike
from workspace_todo.formats.core.outline import Outline
from workspace_todo.formats.inferred.cells import with_value
from workspace_todo.formats.inferred.status import restyled
from workspace_todo.formats.markdown.blocks import Form, ListItem
from workspace_todo.formats.markdown.states import set_state
from workspace_todo.formats.markdown.title_lines import TitleLines
from workspace_todo.formats.markdown.writer import Issued, TaskWriter
from workspace_todo.model import DELETED, IN_PROGRESS, UNFINISHED, State, Task

BEFORE, AFTER, APART = "before", "after", "apart"
"""Where a mark stands in relation to the title. One that is apart is in a cell or a field of its own."""


class WrittenMark(NamedTuple):
    place: str
    text: str


class MarkedWriter(TaskWriter):
    @property
    def can_be_rearranged(self) -> bool:  # type: ignore[override]
        return all(item.form in (Form.BULLET, Form.LINE) for item in self.draft.document.items.values())

    def set_state(self, task: Task, state: State) -> None:
        token, mark = self.draft.token(task), self.mark_of(task)
        style = mark or (self.usual_mark(task, State.DONE) if state == State.DONE else None)
        if (
            (state == State.ACTIVE and not (mark and self._can_say_active(task, mark)))
            or style is None
            or (mark is None and (style.place == APART or (self.item(task).wraps and style.place == AFTER)))
        ):
            super().set_state(task, state)
        else:
            if closing_strike(self.item(task)) or not {IN_PROGRESS, DELETED, "cancelled"}.isdisjoint(task.tags):
                self._take_off_our_own_marks(task)
            self._write_mark(self.draft.task(token), state, style)
            if state == State.DONE and sum(other.unfinished for other in self.draft.document.tasks) == 1:
                self._keep_it_a_list(token, style)

    def add(self, outlines: list["Outline"], parent: Task | None, issued: Issued, section: str | None = None) -> None:
        mark = self.mark_for_a_new_task(Form.BULLET) or self.mark_for_a_new_task(Form.LINE)
        super().add(outlines, parent, issued, section)
        for task in (self.draft.task(outline.token) for outline in outlines):
            if mark and mark.place == BEFORE and task.state == State.OPEN and not self.mark_of(task):
                self._put(task, mark)
        self.draft.settle()

    def mark_of(self, task: Task) -> WrittenMark | None:
        stated = self.item(task).stated
        if stated is None or stated.mark is None:
            return None
        number, start, end = stated.mark
        is_beside_the_title = (number == task.line and "status" not in stated.cells) or _is_within(
            stated.mark, stated.cells.get("title")
        )
        place = APART if not is_beside_the_title else BEFORE if end <= stated.span[0] else AFTER
        return WrittenMark(place, self.draft.text(number)[start:end])

    def usual_mark(self, like: Task, state: State, place: str | None = None) -> WrittenMark | None:
        """How tasks of the same form mostly say this state. None if they mostly do not."""
        form = self.item(like).form
        return self._commonest(lambda task, item: item.form is form and task.state == state, place)

    def mark_for_a_new_task(self, form: Form) -> WrittenMark | None:
        def is_unfinished(task: Task, item: ListItem) -> bool:
            return item.form is form and task.unfinished

        usual = self._commonest(lambda task, item: is_unfinished(task, item) and task.state == State.OPEN, None)
        others = self._commonest(is_unfinished, None) or self._commonest(lambda _, item: item.form is form, None)
        has_open_ones = any(
            is_unfinished(*pair) and pair[0].state == State.OPEN for pair in self.draft.document.items.items()
        )
        if usual or has_open_ones or others is None or others.place == AFTER or not any(map(str.isalpha, others.text)):
            return usual
        return others._replace(text=restyled(others.text, State.OPEN))

    def _commonest(self, chosen: Callable[[Task, ListItem], bool], place: str | None) -> WrittenMark | None:
        """A mark with a date or a version in it is that task's alone, and one with a tag says more than its state."""
        marks: Counter[WrittenMark | None] = Counter()
        for task, item in self.draft.document.items.items():
            if not chosen(task, item) or (item.stated and item.stated.tags):
                continue
            mark = self.mark_of(task)
            if mark and item.stated and item.stated.state == task.state and place in (None, mark.place):
                is_dated = any(map(str.isdigit, mark.text))
                marks[mark._replace(text=restyled(mark.text, task.state)) if is_dated else mark] += 1
            elif mark is None and place is None and (task.unfinished or closing_strike(item)):
                marks[None] += 1
        return next((mark for mark, _ in marks.most_common(1)), None)

    def _can_say_active(self, task: Task, mark: WrittenMark) -> bool:
        """A bullet's handle would change with its emoji, so the file must use one for this already."""
        says_it_in_words = any(map(str.isalpha, mark.text)) and self.item(task).form is not Form.BULLET
        is_for_readers = not self.draft.document.marks_start and self.item(task).form is not Form.ROW
        return self.usual_mark(task, State.ACTIVE, mark.place) is not None or (says_it_in_words and not is_for_readers)

    def _keep_it_a_list(self, token: int, style: WrittenMark) -> None:
        """With no open mark left, ticks may read as a list of features. One that is struck through is a task."""
        self.draft.settle()
        if self.draft.find(token) is None and style.place == BEFORE:
            number = self.draft.line_of(token)
            self.draft.replace(
                number, re.sub(r"([✅✔☑✓]\ufe0f? ?)(.*\S)", r"\1~~\2~~", self.draft.text(number), count=1)
            )

    def _take_off_our_own_marks(self, task: Task) -> None:
        set_state(self.draft, task, State.OPEN, self.today)
        self.draft.settle()

    def _write_mark(self, task: Task, state: State, style: WrittenMark) -> None:
        if state == State.DELETED:
            title = TitleLines(self.draft, task)
            title.end.add_tag(DELETED, backticks=False)
            title.save()
            token = self.draft.token(task)
            self.draft.settle()
            task, state = self.draft.task(token), State.DONE
        stated = self.item(task).stated
        if stated and stated.mark and stated.state == state and not stated.tags:
            return
        usual = self.usual_mark(task, state, style.place)
        goes_bare = (
            state == State.OPEN
            and style.place != APART
            and task.parent is None
            and self._open_ones_are_bare(task, style)
        )
        is_known = style.text and (stated is None or stated.mark is None or stated.state is not None)
        text = (
            ""
            if goes_bare
            else usual.text
            if usual
            else restyled(style.text if is_known else self._any_mark(task), state)
        )
        self._put(task, style._replace(text=text if is_known else with_value(style.text, "", text)))

    def _any_mark(self, like: Task) -> str:
        marks = (self.usual_mark(like, state, APART) for state in State)
        return next((mark.text for mark in marks if mark), "Open")

    def _open_ones_are_bare(self, like: Task, style: WrittenMark) -> bool:
        item = self.item(like)
        others = [
            task
            for task, other in self.draft.document.items.items()
            if other.form is item.form and task.state in UNFINISHED and task is not like
        ]
        is_overruled = (
            item.heading is not None and item.heading.kind in ("done", "active") and item.form is not Form.BULLET
        )
        is_all_that_makes_it_a_task = not others and style.place == BEFORE
        return not (is_overruled or is_all_that_makes_it_a_task) and not any(map(self.mark_of, others))

    def _put(self, task: Task, mark: WrittenMark) -> None:
        """In place of the task's own, if it has one."""
        item = self.item(task)
        start, end = item.stated.span if item.stated else (item.head.end(), len(item.head.string.rstrip()))
        if item.form is Form.HEADING and mark.place == BEFORE and item.stated:
            start = self._start_of_label(task)
        edge = start if mark.place == BEFORE else end
        number, start, end = item.stated.mark if item.stated and item.stated.mark else (task.line, edge, edge)
        line = self.draft.text(number)
        gap = " " if mark.place == APART and start == end and line[end : end + 1] == "|" else ""
        self.draft.expect_change(task.line)
        self.draft.replace(number, line[:start] + mark.text + gap + line[end:])

    def _start_of_label(self, task: Task) -> int:
        line = self.draft.text(task.line)
        return len(line) - len(line.lstrip("# "))


def _is_within(mark: tuple[int, int, int], cell: tuple[int, int] | None) -> bool:
    return cell is not None and cell[0] <= mark[1] and mark[2] <= cell[1] and mark[1] < mark[2]
