"""Every edit of a task, as it is made in a list. A writer for another form overrides what is different there."""

from collections.abc import Callable
from datetime import date, timedelta

from workspace_todo.errors import Refused
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.links import add_links, replace_links
from workspace_todo.formats.core.outline import Outline, write_outlines
from workspace_todo.formats.core.recurrence import Recurrence
from workspace_todo.formats.markdown import notes as details
from workspace_todo.formats.markdown.blocks import Form, ListItem
from workspace_todo.formats.markdown.lift import outline_of
from workspace_todo.formats.markdown.states import set_state
from workspace_todo.formats.markdown.values import (
    change_tags,
    set_defer,
    set_due,
    set_every,
    set_owner,
    set_priority,
    set_title,
    shift_dates,
)
from workspace_todo.model import State, Task

Issued = Callable[[str], int]
"""The highest number that was ever used in a series of ids. See `split_id`."""


class TaskWriter:
    """Each method queues its edit in the draft. The modules that only some commands need load when they are used."""

    form = "a list"
    """For a refusal: "it is …, which cannot hold …"."""
    holds_notes = True
    can_be_rearranged = True
    """Its tasks can move under an archive heading, or to an archive file."""

    def __init__(self, draft: Draft, today: date) -> None:
        self.draft = draft
        self.today = today

    def item(self, task: Task) -> ListItem:
        return self.draft.document.items[task]

    def cannot_hold(self, what: str, remedy: str = "Edit it by hand.") -> Refused:
        return Refused(f"it is {self.form}, which cannot hold {what}", remedy)

    def set_state(self, task: Task, state: State) -> None:
        if state != State.ACTIVE or self.draft.document.marks_start:
            set_state(self.draft, task, state, self.today)

    def move_among_the_open(self, task: Task) -> bool:
        """For a reopened task whose heading overrules its mark. False leaves that to the rules for a list."""
        return False

    def set_title(self, task: Task, title: str) -> None:
        set_title(self.draft, task, title)

    def change_tags(self, task: Task, add: list[str], remove: list[str]) -> None:
        change_tags(self.draft, task, add, remove)

    def set_priority(self, task: Task, priority: int | None) -> None:
        set_priority(self.draft, task, priority)

    def set_due(self, task: Task, due: str | None) -> None:
        set_due(self.draft, task, due)

    def set_defer(self, task: Task, day: str | None) -> None:
        set_defer(self.draft, task, day)

    def set_every(self, task: Task, rule: Recurrence | None) -> None:
        set_every(self.draft, task, rule)

    def shift_dates(self, task: Task, by: timedelta) -> None:
        if self.item(task).form in (Form.BULLET, Form.LINE, Form.HEADING):
            shift_dates(self.draft, task, by, self.today)
            return
        token = self.draft.token(task)
        for set_date, day in ((self.set_due, task.due), (self.set_defer, task.defer)):
            if day:
                set_date(self.draft.task(token), str(date.fromisoformat(day) + by))
                self.draft.settle()

    def set_owner(self, task: Task, owner: str | None) -> None:
        set_owner(self.draft, task, owner)

    def add_notes(self, task: Task, notes: list[str]) -> None:
        details.add_notes(self.draft, task, notes)

    def set_field(self, task: Task, name: str, value: str | None) -> None:
        if value and not details.field_lines(self.draft, task, name):
            self.add_notes(task, [f"{name}: {value}"])
        else:
            details.set_field(self.draft, task, name, value)

    def holds_links(self, task: Task) -> bool:
        return self.holds_notes

    def add_links(self, links: list[tuple[Task, str, str]]) -> None:
        """Each is a task, a kind and a target."""
        add_links(self.draft, links)

    def replace_links(self, task: Task, kind: str, changes: dict[str, str | None]) -> None:
        replace_links(self.draft, task, kind, changes)

    def outline_of(self, task: Task, unwanted: Callable[[str, str], bool] = lambda *_: False) -> Outline:
        """The task and all under it, for another file. `unwanted` says which fields stay behind."""
        return outline_of(self.draft.document, self.draft.texts(), task, unwanted)

    def add(self, outlines: list["Outline"], parent: Task | None, issued: Issued, section: str | None = None) -> None:
        """In the section that was asked for, or else in a neutral one. Gives each outline its token, and settles."""
        write_outlines(self.draft, outlines, parent, issued, self.today, section)
