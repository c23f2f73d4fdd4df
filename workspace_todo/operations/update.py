"""Several changes to one task as one: its fields, a note, its context and its state."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from workspace_todo.errors import UsageError, WtodoError
from workspace_todo.model import Action, Task
from workspace_todo.operations import archiving, editing, lifecycle, starting
from workspace_todo.operations.advancing import done_and_next
from workspace_todo.operations.editing import Edits
from workspace_todo.operations.transaction.change import Change
from workspace_todo.tasks.refs import has_ended, is_unfinished


class Update(NamedTuple):
    edits: Edits = Edits()
    note: str = ""
    context: str = ""
    action: Action | None = None
    with_subtasks: bool = False
    go_on: bool = False
    """With `done`: start the next step."""

    @property
    def changes_text(self) -> bool:
        return bool(self.note or self.context or self.edits != Edits())


def update(change: Change, typed: str, wanted: Update) -> None:
    if not (wanted.action or wanted.changes_text):
        raise UsageError("give an action, a note, a context or a field to change")
    if wanted.go_on and wanted.action is not Action.DONE:
        raise UsageError("`next` goes with the action `done`", "Give both, or leave it out.")
    brings_back = wanted.action in (Action.RESTORE, Action.REOPEN)
    task = change.resolve(
        typed, pruned=wanted.action is Action.RESTORE, among=has_ended if brings_back else is_unfinished
    )
    if change.task_set.is_pruned(task) and wanted.changes_text:
        raise WtodoError(f"{task.ref} was pruned", "Restore it first, then change it.")
    if wanted.edits != Edits():
        editing.edit(change, [task], wanted.edits)
    if wanted.note:
        editing.add_note(change, task, wanted.note)
    if wanted.context:
        editing.set_context(change, task, wanted.context)
    if wanted.go_on:
        done_and_next(change, [task], with_subtasks=wanted.with_subtasks)
    elif wanted.action:
        _change_state(change, task, wanted.action, wanted.with_subtasks)


def _change_state(change: Change, task: Task, action: Action, with_subtasks: bool) -> None:
    operations: dict[Action, Callable[[Change, list[Task]], None]] = {
        Action.START: starting.start,
        Action.STOP: starting.stop,
        Action.DONE: partial(lifecycle.done, with_subtasks=with_subtasks),
        Action.CANCEL: partial(lifecycle.cancel, with_subtasks=with_subtasks),
        Action.REOPEN: partial(lifecycle.reopen, with_subtasks=with_subtasks),
        Action.DELETE: archiving.delete,
        Action.RESTORE: archiving.restore,
    }
    operations[action](change, [task])
