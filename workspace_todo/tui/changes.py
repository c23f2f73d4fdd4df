"""What each key does to the files: the command line's own operations, on the tasks that the user saw."""

from collections.abc import Callable
from typing import NamedTuple

from workspace_todo.errors import Conflict, Refused
from workspace_todo.formats.todofile.outline import Outline
from workspace_todo.model import PRIORITY_TAGS, STATE_TAGS, Ref, State, Task
from workspace_todo.operations import adding, editing, lifecycle, linking, triage
from workspace_todo.operations.placing import Destination, move_to
from workspace_todo.operations.routing.mentions import split_prefix
from workspace_todo.operations.routing.router import Router
from workspace_todo.operations.transaction.apply import Operation
from workspace_todo.operations.transaction.change import Change
from workspace_todo.tasks.task_set import TaskSet


class SeenTask(NamedTuple):
    """A task as the screen showed it when the key was pressed."""

    ref: Ref
    title: str
    state: State

    @classmethod
    def of(cls, task: Task) -> "SeenTask":
        return cls(task.ref, task.title, task.state)


def start_or_stop(seen: list[SeenTask]) -> Operation:
    are_all_active = all(one.state == State.ACTIVE for one in seen)
    return _on(seen, lifecycle.stop if are_all_active else lifecycle.start, same_state=True)


def finish_or_reopen(seen: list[SeenTask]) -> Operation:
    have_all_ended = all(one.state in (State.DONE, State.CANCELLED) for one in seen)
    return _on(seen, lifecycle.reopen if have_all_ended else lifecycle.done, same_state=True)


def add(text: str, repo: str | None) -> Operation:
    """`repo` is the one that is on show, which a prefix overrules."""

    def operation(change: Change) -> None:
        home = None if change.workspace.find_repo(split_prefix(text)[0]) else repo
        adding.add(change, [adding.describe(Outline(text))], repo=home)

    return operation


def where_it_would_go(task_set: TaskSet, text: str, repo: str | None) -> str:
    if repo and not task_set.workspace.find_repo(split_prefix(text)[0]):
        return f"→ {repo}: you are looking at it"
    route = Router(task_set).route(text)
    return (
        f"→ {route.repo or 'the inbox'}: {route.reason}" if text.strip() else "Start with “repo:” to choose its repo."
    )


def fields_to_edit(tasks: list[Task]) -> dict[str, str]:
    """What they have in common."""

    def shared(values: set[object]) -> str:
        return str(next(iter(values))) if len(values) == 1 and None not in values else ""

    tags = [tag for tag in tasks[0].tags if all(tag in task.tags for task in tasks)]
    fields = {"Title": tasks[0].title} if len(tasks) == 1 else {}
    return fields | {
        "Priority": shared({task.priority for task in tasks}),
        "Due": shared({task.due for task in tasks}),
        "Defer": shared({task.defer for task in tasks}),
        "Tags": " ".join(tag for tag in tags if tag not in PRIORITY_TAGS and tag not in STATE_TAGS),
    }


def edit(seen: list[SeenTask], before: dict[str, str], typed: dict[str, str]) -> Operation:
    """Only what was changed in the form is written, so someone else's change to another field stays."""
    changed = {name: value.strip() or editing.NONE for name, value in typed.items() if value != before[name]}
    had, has = (fields["Tags"].replace(",", " ").replace("#", " ").split() for fields in (before, typed))
    edits = editing.Edits(
        title=typed["Title"] if "Title" in changed else None,
        tags=tuple(tag for tag in has if tag not in had),
        untags=tuple(tag for tag in had if tag not in has),
        priority=changed.get("Priority"),
        due=changed.get("Due"),
        defer=changed.get("Defer"),
    )
    return _on(seen, lambda change, tasks: editing.edit(change, tasks, edits) if edits != editing.Edits() else None)


def note(seen: list[SeenTask], text: str) -> Operation:
    return _on_each(seen, lambda change, task: editing.add_note(change, task, text))


def move(seen: list[SeenTask], where: Destination) -> Operation:
    def operation(change: Change, tasks: list[Task]) -> None:
        for task in (task for task in tasks if set(tasks).isdisjoint(change.task_set.ancestors(task))):
            move_to(change, task, where)

    return _on(seen, operation)


def reorder(seen: SeenTask, step: int) -> Operation:
    """Past the nearest unfinished sibling, as the file is now, so that a key that is held down keeps it moving."""

    def operation(change: Change, task: Task) -> None:
        siblings = change.task_set.file_of(task).children[task.parent]
        shown = [sibling for sibling in siblings if sibling is task or sibling.unfinished]
        position = shown.index(task) + step
        if not 0 <= position < len(shown):
            raise Refused(f"{task.ref} is the {'last' if step > 0 else 'first'} of its list already")
        # Into another section, it goes no further than that section's nearer end.
        goes_after = (step > 0) == (shown[position].section == task.section)
        move_to(
            change,
            task,
            Destination(after=shown[position].ref) if goes_after else Destination(before=shown[position].ref),
        )

    return _on_each([seen], operation)


def link(seen: list[SeenTask], kind: str, target: SeenTask) -> Operation:
    """A link that is there already is taken away."""

    def operation(change: Change, task: Task) -> None:
        (other,) = _still_there(change, [target], same_state=False)
        waiter, awaited = (other, task) if kind == "blocks" else (task, other)
        if kind != "related-to" and any(one.task is awaited for one in change.task_set.dependencies.of(waiter)):
            linking.unlink(change, task, [(kind, other.ref)])
        else:
            linking.link(change, task, [(kind, other)])

    def on_all(change: Change, tasks: list[Task]) -> None:
        for task in tasks:
            operation(change, task)
        linking.refuse_new_cycle(change)

    return _on(seen, on_all)


def accept(proposals: list[triage.Proposal]) -> Operation:
    def operation(change: Change) -> None:
        for proposal in triage.carry_out(change, proposals):
            if proposal.route.repo is None:
                raise Refused(
                    f"{proposal.task.ref} stays in the inbox: {proposal.route.reason}", "Press m to choose a repo."
                )

    return operation


def _on(seen: list[SeenTask], act: Callable[[Change, list[Task]], None], *, same_state: bool = False) -> Operation:
    return lambda change: act(change, _still_there(change, seen, same_state=same_state))


def _on_each(seen: list[SeenTask], act: Callable[[Change, Task], None]) -> Operation:
    def on_all(change: Change, tasks: list[Task]) -> None:
        for task in tasks:
            act(change, task)

    return _on(seen, on_all)


def _still_there(change: Change, seen: list[SeenTask], *, same_state: bool) -> list[Task]:
    tasks = []
    for ref, title, state in seen:
        task = change.task_set.at(ref)
        if task is None or task.title != title or (same_state and task.state != state):
            raise Conflict(f"{ref} has changed since you saw it, so nothing was done")
        tasks.append(task)
    return tasks
