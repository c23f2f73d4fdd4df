"""Editing tasks that have no box. Where the file says a state in words or emoji, wtodo says it in the same way."""

import re
from collections import Counter
from typing import NamedTuple

from workspace_todo.formats.core.form import Form
from workspace_todo.formats.core.item_reader import closing_strike
from workspace_todo.formats.core.items import StatusSpan
from workspace_todo.formats.core.outline import Issued, Outline
from workspace_todo.formats.core.status import restyled
from workspace_todo.formats.inferred.cells import with_value
from workspace_todo.formats.inferred.forms import BULLET, HEADING, LINE, ROW
from workspace_todo.formats.markdown.states import set_state
from workspace_todo.formats.markdown.taskline import TitleLines
from workspace_todo.formats.markdown.writer import ListWriter
from workspace_todo.model import DELETED, STATE_TAGS, UNFINISHED, State, Task

BEFORE, AFTER, APART = "before", "after", "apart"
"""Where a status stands in relation to the title. One that is apart is in a cell or a field of its own."""


class WrittenStatus(NamedTuple):
    place: str
    text: str

    @property
    def is_in_words(self) -> bool:
        return any(map(str.isalpha, self.text))


_IN_PLAIN_TEXT = WrittenStatus(BEFORE, "DONE: ")
"""Where a strike would only be four tildes."""


class BoxlessWriter(ListWriter):
    def set_state(self, task: Task, state: State) -> None:
        style = self._style_for(task, state)
        if style is None:
            super().set_state(task, state)
            return
        token = self.draft.token(task)
        if closing_strike(self.item(task)) or not set(STATE_TAGS).isdisjoint(task.tags):
            set_state(self.draft, task, State.OPEN, self.today)  # which takes off our own strike and tags
            task = self.draft.task(token)
        self._write_status(task, state, style)
        if state == State.DONE and sum(other.unfinished for other in self.draft.document.tasks) == 1:
            self._keep_it_a_list(token, style)

    def add(self, outlines: list[Outline], parent: Task | None, issued: Issued, section: str | None = None) -> None:
        status = self.status_for_a_new_task(BULLET) or self.status_for_a_new_task(LINE)
        super().add(outlines, parent, issued, section)
        if status is None or status.place != BEFORE:
            return
        for task in self.draft.each(outline.token for outline in outlines):
            if task.state == State.OPEN and not self.status_of(task):
                self._put(task, status)

    def status_of(self, task: Task) -> WrittenStatus | None:
        stated = self.item(task).stated
        if stated is None or stated.status is None:
            return None
        span = stated.status
        is_on_its_line = span.line == task.line and "status" not in stated.cells
        if not (is_on_its_line or _is_within(span, stated.cells.get("title"))):
            place = APART
        elif span.end <= stated.span[0]:
            place = BEFORE
        else:
            place = AFTER
        return WrittenStatus(place, self.draft.text(span.line)[span.start : span.end])

    def usual_status(self, like: Task, state: State, place: str | None = None) -> WrittenStatus | None:
        """How tasks of the same form mostly say this state. None if they mostly do not."""
        alike = self._tasks_in(self.item(like).form)
        return self._commonest([task for task in alike if task.state == state], place)

    def status_for_a_new_task(self, form: Form) -> WrittenStatus | None:
        """That of the open tasks of this form. If there are none, "open" in the words of the others."""
        tasks = self._tasks_in(form)
        unfinished = [task for task in tasks if task.unfinished]
        if open_ones := [task for task in unfinished if task.state == State.OPEN]:
            return self._commonest(open_ones)
        usual = self._commonest(unfinished) or self._commonest(tasks)
        if usual is None or usual.place == AFTER or not usual.is_in_words:
            return None
        return usual._replace(text=restyled(usual.text, State.OPEN))

    def _tasks_in(self, form: Form) -> list[Task]:
        return [task for task, item in self.draft.document.items.items() if item.form is form]

    def _commonest(self, tasks: list[Task], place: str | None = None) -> WrittenStatus | None:
        """The status that most of them have, in this place or in any. None if most have none."""
        votes: Counter[WrittenStatus | None] = Counter()
        for task in tasks:
            item, status = self.item(task), self.status_of(task)
            if item.stated and item.stated.tags:
                continue  # such as "blocked", which says more than its state
            if status is None:
                if place is None and (task.unfinished or closing_strike(item)):
                    votes[None] += 1
            elif item.stated and item.stated.state == task.state and place in (None, status.place):
                if any(map(str.isdigit, status.text)):  # a date or a version is that task's alone
                    status = status._replace(text=restyled(status.text, task.state))
                votes[status] += 1
        return votes.most_common(1)[0][0] if votes else None

    def _style_for(self, task: Task, state: State) -> WrittenStatus | None:
        """The status on which the new one is modelled. None if the state is to be said by a strike and tags."""
        if state == State.ACTIVE and not self._can_say_active(task):
            return None
        if own := self.status_of(task):
            return own
        usual = self.usual_status(task, state) if state == State.DONE else None
        would_split_the_title = usual is not None and usual.place == AFTER and bool(self.item(task).wraps)
        if usual and usual.place != APART and not would_split_the_title:
            return usual
        return _IN_PLAIN_TEXT if self.draft.dialect.is_plain_text and state not in UNFINISHED else None

    def _can_say_active(self, task: Task) -> bool:
        """Whether its status can say so. A bullet's handle changes with that, so the file must have the habit."""
        status, form = self.status_of(task), self.item(task).form
        if status is None:
            return False
        if self.usual_status(task, State.ACTIVE, status.place):
            return True
        is_for_readers = not self.draft.document.marks_start and form is not ROW
        return status.is_in_words and form is not BULLET and not is_for_readers

    def _keep_it_a_list(self, token: int, style: WrittenStatus) -> None:
        """Strike the last task through if it is no task any more: with none open, ticks may read as features."""
        if self.draft.find(token) is None and style.place == BEFORE:
            number = self.draft.line_of(token)
            struck = re.sub(r"([✅✔☑✓]\ufe0f? ?)(.*\S)", r"\1~~\2~~", self.draft.text(number), count=1)
            self.draft.replace(number, struck)

    def _write_status(self, task: Task, state: State, style: WrittenStatus) -> None:
        if state == State.DELETED:
            token, title = self.draft.token(task), TitleLines(self.draft, task)
            title.end.add_tag(DELETED, backticks=False)
            title.save()
            task, state = self.draft.task(token), State.DONE
        stated = self.item(task).stated
        if stated and stated.status and stated.state == state and not stated.tags:
            return
        has_unknown_words = stated is not None and stated.status is not None and stated.state is None
        is_a_model = bool(style.text) and not has_unknown_words

        if state == State.OPEN and self._may_go_bare(task, style):
            text = ""
        elif usual := self.usual_status(task, state, style.place):
            text = usual.text
        elif is_a_model:
            text = restyled(style.text, state)
        else:
            text = restyled(self._any_status(task), state)
        if not is_a_model:
            text = with_value(style.text, "", text)
        self._put(task, style._replace(text=text))

    def _any_status(self, like: Task) -> str:
        statuses = (self.usual_status(like, state, APART) for state in State)
        return next((status.text for status in statuses if status), "Open")

    def _may_go_bare(self, task: Task, style: WrittenStatus) -> bool:
        """Whether it reads as an open task with no status, as the file's other open tasks do."""
        if style.place == APART or task.parent:
            return False
        item = self.item(task)
        if item.heading and item.heading.kind in ("done", "active") and item.form is not BULLET:
            return False
        others = [other for other in self._tasks_in(item.form) if other.state in UNFINISHED and other is not task]
        if not others:
            # A status in front may be all that makes it a task.
            return style.place != BEFORE or self.draft.dialect.is_plain_text
        return not any(map(self.status_of, others))

    def _put(self, task: Task, status: WrittenStatus) -> None:
        """Write the status in place of the task's own, if it has one."""
        number, start, end = self._span_for(task, status.place)
        line = self.draft.text(number)
        fills_a_tight_cell = status.place == APART and start == end and line[end : end + 1] == "|"
        gap = " " if fills_a_tight_cell else ""
        self.draft.expect_change(task.line)
        self.draft.replace(number, line[:start] + status.text + gap + line[end:])

    def _span_for(self, task: Task, place: str) -> StatusSpan:
        item = self.item(task)
        if item.stated and item.stated.status:
            return item.stated.status
        line = item.head.string
        start, end = item.stated.span if item.stated else (item.head.end(), len(line.rstrip()))
        if item.form is HEADING:
            start = len(line) - len(line.lstrip("# "))  # before its id or its number
        edge = start if place == BEFORE else end
        return StatusSpan(task.line, edge, edge)


def _is_within(span: StatusSpan, cell: tuple[int, int] | None) -> bool:
    return cell is not None and cell[0] <= span.start < span.end <= cell[1]
