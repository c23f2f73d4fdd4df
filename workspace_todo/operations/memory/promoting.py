"""Turning what is left of a checklist into tasks."""

from workspace_todo.formats.core.outline import Outline
from workspace_todo.operations import adding
from workspace_todo.operations.memory.checklist import read_checklist, write_checklist
from workspace_todo.operations.transaction.apply import Outcome, apply
from workspace_todo.operations.transaction.change import Change
from workspace_todo.workspace.actor import Actor
from workspace_todo.workspace.context import Context


def promote(context: Context, *, repo: str | None, parent: str | None, dry_run: bool, commit: bool | None) -> Outcome:
    """Each unfinished item with no ref becomes a task and gets its ref, so a second run adds nothing."""
    checklist = read_checklist(context)
    items = checklist.items
    places = [place for place, item in enumerate(items) if item.status != "completed" and not item.ref]

    def operation(change: Change) -> None:
        for place in places:
            adding.add(change, [Outline(items[place].content)], repo=repo, parent=parent)

    outcome = apply(context, operation, dry_run=dry_run, commit=commit)
    if places and not dry_run:
        for place, task in zip(places, outcome.tasks, strict=True):
            items[place] = items[place]._replace(ref=task.ref)
        # Into the list that they came from, which may be an earlier session's, so that it cannot add them again.
        write_checklist(context.acting_as(Actor(checklist.agent, checklist.session)), items, {"enabled": True})
    return outcome
