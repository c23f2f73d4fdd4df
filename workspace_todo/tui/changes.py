"""What each key does to the files: the command line's own operations, on the tasks that the user saw."""

from collections.abc import Callable
from typing import NamedTuple

from workspace_todo.errors import Conflict, Refused
from workspace_todo.formats.core.outline import Outline
from workspace_todo.model import PRIORITY_TAGS, STATE_TAGS, Ref, State, Task
from workspace_todo.operations import adding, editing, lifecycle, linking, starting, triage
from workspace_todo.operations.placing import Destination, move_to
from workspace_todo.operations.routing.mentions import split_prefix
from workspace_todo.operations.routing.router import Router
from workspace_todo.operations.transaction.apply import Operation
from workspace_todo.operations.transaction.change import Change
from workspace_todo.tasks.refs import OnAnotherBranch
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
    return _on(seen, starting.stop if are_all_active else starting.start, same_state=True)


def finish_or_reopen(seen: list[SeenTask]) -> Operation:
    have_all_ended = all(one.state in (State.DONE, State.CANCELLED) for one in seen)
    return _on(seen, lifecycle.reopen if have_all_ended else lifecycle.done, same_state=True)


def hide_or_unhide(seen: list[SeenTask]) -> Operation:
    def operation(change: Change, tasks: list[Task]) -> None:
        are_all_hidden = all(map(change.task_set.is_hidden, tasks))
        editing.edit(change, tasks, editing.Edits(hide=not are_all_hidden))

    return _on(seen, operation)


def add(text: str, repo: str | None) -> Operation:
    """Add to `repo`, which is the one on show, unless the text starts with the name of another."""

    def operation(change: Change) -> None:
        home = None if _names_a_repo(change.task_set, text) else repo
        adding.add(change, [adding.describe(Outline(text))], repo=home)

    return operation


def where_it_would_go(task_set: TaskSet, text: str, repo: str | None) -> str:
    if repo and not _names_a_repo(task_set, text):
        return f"→ {repo}: you are looking at it"
    if not text.strip():
        return "Start with “repo:” to choose its repo."
    route = Router(task_set).route(text)
    return f"→ {route.repo or 'the inbox'}: {route.reason}"


def _names_a_repo(task_set: TaskSet, text: str) -> bool:
    prefix = split_prefix(text)[0]
    return task_set.workspace.find_repo(prefix) is not None


def fields_to_edit(tasks: list[Task]) -> dict[str, str]:
    """The form's fields, each filled with what all the tasks have in common."""

    def shared(values: set[object]) -> str:
        if len(values) > 1 or None in values:
            return ""
        return str(values.pop())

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
    had = _tags_in(before["Tags"])
    has = _tags_in(typed["Tags"])
    edits = editing.Edits(
        title=typed["Title"] if "Title" in changed else None,
        tags=tuple(tag for tag in has if tag not in had),
        untags=tuple(tag for tag in had if tag not in has),
        priority=changed.get("Priority"),
        due=changed.get("Due"),
        defer=changed.get("Defer"),
    )

    def operation(change: Change, tasks: list[Task]) -> None:
        if edits != editing.Edits():
            editing.edit(change, tasks, edits)

    return _on(seen, operation)


def _tags_in(field: str) -> list[str]:
    return field.replace(",", " ").replace("#", " ").split()


def note(seen: list[SeenTask], text: str) -> Operation:
    return _on_each(seen, lambda change, task: editing.add_note(change, task, text))


def move(seen: list[SeenTask], where: Destination) -> Operation:
    def operation(change: Change, tasks: list[Task]) -> None:
        chosen = set(tasks)
        for task in tasks:
            moves_with_an_ancestor = not chosen.isdisjoint(change.task_set.ancestors(task))
            if not moves_with_an_ancestor:
                move_to(change, task, where)

    return _on(seen, operation)


def reorder(seen: SeenTask, step: int) -> Operation:
    """Move a task past its nearest unfinished sibling: down if `step` is 1, and up if it is -1.

    The sibling is found in the file as it is now, so that a key that is held down keeps the task moving.
    """

    def operation(change: Change, task: Task) -> None:
        siblings = change.task_set.file_of(task).children[task.parent]
        shown = [sibling for sibling in siblings if sibling is task or sibling.unfinished]
        position = shown.index(task) + step
        if position < 0:
            raise Refused(f"{task.ref} is the first of its list already")
        if position >= len(shown):
            raise Refused(f"{task.ref} is the last of its list already")
        neighbour = shown[position]
        goes_after = step > 0
        if neighbour.section != task.section:
            goes_after = not goes_after  # it goes no further than the other section's nearer end
        where = Destination(after=neighbour.ref) if goes_after else Destination(before=neighbour.ref)
        move_to(change, task, where)

    return _on_each([seen], operation)


def link(seen: list[SeenTask], kind: str, target: SeenTask) -> Operation:
    """Link each task to the target, or take that link away if it is there already."""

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
        if task is None and (guest := change.task_set.branches.guest_at(ref)):
            raise OnAnotherBranch(change.task_set, guest)
        if task is None or task.title != title or (same_state and task.state != state):
            raise Conflict(f"{ref} has changed since you saw it, so nothing was done")
        tasks.append(task)
    return tasks
