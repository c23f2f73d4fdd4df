"""Putting tasks out of sight and bringing them back: archive, delete and restore."""

from datetime import date

from workspace_todo.errors import Refused
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.headings import OUT_OF_SIGHT
from workspace_todo.model import STATES, Action, Ref, State, Task
from workspace_todo.operations.prune import bring_back
from workspace_todo.operations.recurring import warn_of_ended_series
from workspace_todo.operations.returning import last_departures, standing_before, standing_for_the_log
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
    if file.marks_start and not file.inferred:
        return True  # a list of boxes, which need not be read again to tell
    with change.writing_to(change.draft(file)) as writer:
        return writer.can_be_rearranged


def archive_finished(change: Change, repos: list[Repo]) -> None:
    archive(change, [task for task in finished_families(change, repos) if not task.put_away])


def archive(change: Change, tasks: list[Task]) -> None:
    task_set = change.task_set
    heads = []
    for task in _topmost(change, tasks):
        if task.put_away:
            change.leave(task, "already archived" if task.archived else "is deleted")
            continue
        change.check_it_can_leave(task, Action.ARCHIVE)
        if unfinished := [member for member in task_set.family(task) if member.unfinished]:
            raise Refused(f"{task.ref} is not finished: {listing(unfinished)}", "Finish or cancel that first.")
        if task.parent and not _has_written_id(change, task):
            raise Refused(
                f"{task.ref} has no id, so it would lose its parent", f"Archive {task_set.top(task).ref} instead."
            )
        heads.append(task)
        change.record_for(Action.ARCHIVE, task, **standing_for_the_log(change, task))
    _move_under(change, heads, "archive")


def delete(change: Change, tasks: list[Task]) -> None:
    """Delete tasks with all their subtasks. In ai-todo's layout they move to Deleted Tasks; elsewhere they stay."""
    heads = _topmost(change, tasks)
    members = [member for head in heads for member in change.task_set.family(head) if member.state != State.DELETED]
    for head in heads:
        if head.state == State.DELETED:
            change.leave(head, "already deleted")
    for member in members:
        section = None if member.archived else member.section
        change.record_for(Action.DELETE, member, was=member.state, closed=member.closed, section=section)
    warn_of_ended_series(change, members, Action.DELETE)
    put_in_state(change, dict.fromkeys(members, State.DELETED))
    newly_deleted = [head for head in heads if head.state != State.DELETED]
    movable = [head for head in newly_deleted if change.locate(head, Action.DELETE)[0].dialect.layout]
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
    draft, _ = change.locate(head, Action.RESTORE)
    if head.archived:
        change.check_it_can_leave(head, Action.RESTORE)
    with change.writing(head, Action.RESTORE) as (writer, current):
        heading = draft.document.items[current].heading
        if heading and heading.kind in OUT_OF_SIGHT:
            writer.bring_out(current, standing_before(draft, departure))

    family, unlogged = change.task_set.family(head), Event(Action.DELETE, head.ref)
    deletions = {member: last_events.get((Action.DELETE, member.ref), unlogged) for member in family}

    def comes_back(member: Task) -> bool:
        """One that was deleted on its own, before the rest, stays deleted."""
        went_with_the_head = head.state == State.DELETED and deletions[member].change == deletions[head].change
        return member.state != State.DELETED or went_with_the_head

    members = list(filter(comes_back, family))
    with change.writing_each(draft, [member.line for member in members]) as currents:
        for member, (writer, current) in zip(members, currents, strict=True):
            was = deletions[member].was if member.state == State.DELETED else member.state
            state = State(was) if was in STATES and was != State.ACTIVE else State.OPEN
            if current.state != state:
                day = _day(deletions[member].closed or member.closed) or change.today
                writer.as_of(day).set_state(current, state)
    for member in members:
        change.record_for(Action.RESTORE, member)


def _move_under(change: Change, heads: list[Task], kind: str) -> None:
    by_draft: dict[Draft, list[Task]] = {}
    for head in heads:
        draft, current = change.locate(head)
        by_draft.setdefault(draft, []).append(current)
    for draft, currents in by_draft.items():
        with change.writing_to(draft) as writer:
            writer.put_away(currents, kind)


def _topmost(change: Change, tasks: list[Task]) -> list[Task]:
    chosen = dict.fromkeys(tasks)
    return [task for task in chosen if not any(ancestor in chosen for ancestor in change.task_set.ancestors(task))]


def _is_put_away(change: Change, task: Task) -> bool:
    return task.put_away or change.task_set.is_pruned(task)


def _has_written_id(change: Change, task: Task) -> bool:
    draft, current = change.locate(task)
    return draft.document.items[current].head["id"] is not None


def _day(text: str | None) -> date | None:
    try:
        return date.fromisoformat(text or "")
    except ValueError:
        return None
