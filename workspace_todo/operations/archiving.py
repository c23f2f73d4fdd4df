"""Putting tasks out of sight and bringing them back: archive, delete and restore."""

from datetime import date

from workspace_todo.errors import Refused
from workspace_todo.formats.choose import writer_for
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.relocate import move_families
from workspace_todo.formats.markdown.placement import spot_for_child, spot_out_of_sight
from workspace_todo.model import STATES, Action, Ref, State, Task
from workspace_todo.operations.prune import bring_back
from workspace_todo.operations.returning import (
    former_place,
    keep_priority,
    last_departures,
    place_for_the_log,
    spot_to_return_to,
)
from workspace_todo.operations.states import put_in_state
from workspace_todo.operations.transaction.change import Change
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.tasks.events import Event, read_events
from workspace_todo.tasks.refs import listing
from workspace_todo.workspace.model import Repo


def finished_families(change: Change, repos: list[Repo]) -> list[Task]:
    """The roots whose every member has ended. A file that cannot be written is skipped, with its warning."""
    task_set = change.task_set
    return [
        root
        for file in task_set.files(repos)
        if not file.conflict and _can_be_tidied(change, file)
        for root in file.children.get(None, [])
        if not any(member.unfinished for member in task_set.family(root))
    ]


def _can_be_tidied(change: Change, file: TaskFile) -> bool:
    """Only a main file is tidied unasked, and only a list has an archive."""
    if file.source.name or not file.takes_changes or file.error:
        return False
    return (file.marks_start and not file.inferred) or writer_for(
        change.draft(file), None, change.today
    ).can_be_rearranged


def archive_finished(change: Change, repos: list[Repo]) -> None:
    archive(change, [task for task in finished_families(change, repos) if not task.put_away])


def archive(change: Change, tasks: list[Task]) -> None:
    task_set = change.task_set
    heads = []
    for task in _topmost(change, tasks):
        if task.put_away:
            change.leave(task, "already archived" if task.archived else "is deleted")
            continue
        change.rearranging(task, Action.ARCHIVE)
        if unfinished := [member for member in task_set.family(task) if member.unfinished]:
            raise Refused(f"{task.ref} is not finished: {listing(unfinished)}", "Finish or cancel that first.")
        if task.parent and not _has_written_id(change, task):
            raise Refused(
                f"{task.ref} has no id, so it would lose its parent", f"Archive {task_set.top(task).ref} instead."
            )
        heads.append(task)
        change.record_for(Action.ARCHIVE, task, **place_for_the_log(change, task))
    _move_under(change, heads, "archive")


def delete(change: Change, tasks: list[Task]) -> None:
    """With all their subtasks. In ai-todo's layout they move to Deleted Tasks; elsewhere they are marked in place."""
    heads = _topmost(change, tasks)
    members = [member for head in heads for member in change.task_set.family(head) if member.state != State.DELETED]
    for head in heads:
        if head.state == State.DELETED:
            change.leave(head, "already deleted")
    for member in members:
        section = None if member.archived else member.section
        change.record_for(Action.DELETE, member, was=member.state, closed=member.closed, section=section)
    put_in_state(change, dict.fromkeys(members, State.DELETED))
    movable = [
        head for head in heads if head.state != State.DELETED and change.edit(head, Action.DELETE)[0].dialect.layout
    ]
    _move_under(change, [head for head in movable if not head.parent or _has_written_id(change, head)], "deleted")


def restore(change: Change, tasks: list[Task]) -> None:
    task_set = change.task_set
    events = read_events(change.context)
    last_events = {(event.action, event.ref): event for event in events}
    departures = last_departures(events)
    # A task cannot come back without its parent.
    heads = [next((up for up in task_set.ancestors(task) if _is_put_away(change, up)), task) for task in tasks]
    for head in _topmost(change, heads):
        if task_set.is_pruned(head):
            bring_back(change, head, departures.get(head.ref))
        elif _is_put_away(change, head):
            _bring_out(change, head, last_events, departures.get(head.ref))
        else:
            change.leave(head, "is neither archived nor deleted")


def _bring_out(
    change: Change, head: Task, last_events: dict[tuple[Action, Ref], Event], departure: Event | None
) -> None:
    draft, current = change.edit(head, Action.RESTORE)
    heading = draft.document.items[current].heading
    parent = draft.document.by_key[current.parent] if current.parent else None
    if head.archived:
        change.rearranging(head, Action.RESTORE)
    if heading and heading.kind in ("archive", "deleted"):
        place = former_place(draft, departure)
        spot = spot_for_child(draft, parent) if parent else spot_to_return_to(draft, current, place)
        move_families(draft, [current], spot)
        keep_priority(draft, head.line, place)

    unlogged = Event(Action.DELETE, head.ref)
    deleted_with = last_events.get((Action.DELETE, head.ref), unlogged).change
    for member in change.task_set.family(head):
        deletion = last_events.get((Action.DELETE, member.ref), unlogged)
        if member.state == State.DELETED and (head.state != State.DELETED or deletion.change != deleted_with):
            continue  # it was deleted on its own, before the rest
        was = deletion.was if member.state == State.DELETED else member.state
        state = State(was) if was in STATES and was != State.ACTIVE else State.OPEN
        if (now := draft.task(member.line)).state != state:
            writer_for(draft, now, _day(deletion.closed or member.closed) or change.today).set_state(now, state)
        change.record_for(Action.RESTORE, member)
    draft.settle()


def _move_under(change: Change, heads: list[Task], kind: str) -> None:
    by_draft: dict[Draft, list[Task]] = {}
    for head in heads:
        draft, current = change.edit(head)
        by_draft.setdefault(draft, []).append(current)
    for draft, currents in by_draft.items():
        move_families(draft, currents, spot_out_of_sight(draft, kind))


def _topmost(change: Change, tasks: list[Task]) -> list[Task]:
    chosen = dict.fromkeys(tasks)
    return [task for task in chosen if not any(ancestor in chosen for ancestor in change.task_set.ancestors(task))]


def _is_put_away(change: Change, task: Task) -> bool:
    return task.put_away or change.task_set.is_pruned(task)


def _has_written_id(change: Change, task: Task) -> bool:
    draft, current = change.edit(task)
    return draft.document.items[current].head["id"] is not None


def _day(text: str | None) -> date | None:
    try:
        return date.fromisoformat(text or "")
    except ValueError:
        return None
