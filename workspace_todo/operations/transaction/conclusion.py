"""From a finished change to what is written: each file's new bytes, and the events."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from workspace_todo.errors import Conflict, Refused
from workspace_todo.formats.core.draft import Draft
from workspace_todo.model import MAX_TITLE, Action, Ref, Task, topmost
from workspace_todo.operations.transaction.change import Change, Record
from workspace_todo.operations.transaction.transaction import Revision
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.tasks.events import Event
from workspace_todo.tasks.ledger import OWN_WORK
from workspace_todo.workspace.worktrees import worktree_of

_MOST_TWINS_FORWARDED = 200


class _Renaming(NamedTuple):
    file: TaskFile
    was: Task
    now: Task


_NewTargets = dict[str, dict[str, str | None]]
"""For one task's links: by their kind, the new spelling of each target."""


def conclude(change: Change) -> tuple[list[Revision], list[Event]]:
    """The files to write, a file that gains tasks first, and the events, which are not stamped yet."""
    records = [record for record in change.records if record.action is not Action.UNCHANGED]
    events = [_event(change, record) for record in [*_renames(change), *records]]
    # A handle that exists on one branch alone must not be written into other repos. The old one forwards.
    lasting = (event for event in events if event.action is Action.MOVE or not event.worktree)
    _relink(change, _rounds_with_older_handles(change) | {event.ref: event.to for event in lasting if event.to})
    for draft in change.files:
        with change.writing_to(draft) as writer:
            writer.bring_up_to_date()
    _refuse_lost_words(change)
    drafts = sorted(change.files, key=lambda draft: len(draft.original.tasks) - len(draft.document.tasks))
    revisions = (_revision(change, draft) for draft in drafts)
    if events:
        events = [*change.task_set.ledger.renamings_to_log(), *events]
    return [revision for revision in revisions if revision], events


def _revision(change: Change, draft: Draft) -> Revision | None:
    """None if the file stays as it is."""
    file = change.files[draft]
    try:
        data = draft.result()
    except Refused as error:
        raise error.at(file.path) from None
    if excerpt := change.excerpts.get(draft):
        excerpt.check_edits(draft)
    if draft.document.is_boxless and draft.original.tasks and not draft.original.is_boxless:
        change.context.warn(file.repo.name, f"{file.path} has no box left, so its plain bullets now count as tasks")
    if data == (file.data or b""):
        return None
    return Revision(file.source, file.data, data, _highest_root(draft))


def _highest_root(draft: Draft) -> int:
    """The highest number of a top-level id, for a program that shares the file and keeps count. Otherwise 0."""
    if not draft.dialect.managed:
        return 0
    return max(draft.original.highest_number(""), draft.document.highest_number(""))


def _event(change: Change, record: Record) -> Event:
    task = change.task_of(record)
    draft, repo = change.draft_if_any(record.file), record.file.repo
    # A task with no parent spares the index of a long file.
    top = topmost(task, (draft.document if draft else record.file).by_key) if task.parent else task
    worktree = worktree_of(change.workspace, repo)
    event = Event(record.action, task.ref, task.title[:MAX_TITLE], top.ref, worktree=worktree)
    if record.action in OWN_WORK:
        event = event._replace(branch=change.task_set.branch_of(repo))
    event = event._replace(**record.details)
    if record.action in (Action.MOVE, Action.DONE) and event.ref != task.ref:
        event = event._replace(to=task.ref)
    return event


def _renames(change: Change) -> list[Record]:
    """A record for each new key. A handle changes with its title, and when the task gains or loses a twin."""
    renamings = []
    said_already = {record.details.get("ref") for record in change.records if record.action is Action.DONE}
    for draft, file in change.files.items():
        if file.source.is_archive:
            continue
        for task in draft.original.tasks:
            now = draft.find(task.line)
            if now and now.key != task.key and task.ref not in said_already:
                renamings.append(_Renaming(file, task, now))
    twins = {was for _, was, now in renamings if now.title == was.title and now.key != now.id}
    if len(twins) > _MOST_TWINS_FORWARDED:  # their handles go stale, rather than flood the log
        claims = change.task_set.ledger.claims
        renamings = [one for one in renamings if one.was not in twins or one.was.ref in claims]
    return [Record(Action.RENAME, file, was.line, "", {"ref": was.ref, "to": now.ref}) for file, was, now in renamings]


def _rounds_with_older_handles(change: Change) -> dict[Ref, Ref]:
    """Each with its own ref. A handle from version 1.1 forwards only until a round is added, so links get the new."""
    files = {record.file for record in change.records if "follows" in record.details}
    return {task.ref: task.ref for file in files for key, task in file.former_keys.items() if key != task.key}


def _relink(change: Change, new_refs: dict[Ref, Ref]) -> None:
    """Rewrite the links that point at tasks which have a new ref."""
    if not new_refs:
        return
    by_task: dict[Task, _NewTargets] = {}
    for task, kind, written, target in change.task_set.dependencies.links():
        if target.ref in new_refs and change.may(Action.LINK, task):
            spelled = new_refs[target.ref].written_in(task.repo, task.source)
            by_task.setdefault(task, {}).setdefault(kind, {})[written] = spelled
    by_draft: dict[Draft, list[Task]] = {}
    for task in by_task:
        with _warning_of_a_stale_link(change, task):
            draft = change.draft(change.task_set.file_of(task))
            if draft.find(task.line):
                by_draft.setdefault(draft, []).append(task)
    for draft, tasks in by_draft.items():
        with change.writing_each(draft, [task.line for task in tasks]) as currents:
            for task, (writer, current) in zip(tasks, currents, strict=True):
                for kind, targets in by_task[task].items():
                    with _warning_of_a_stale_link(change, task):
                        writer.replace_links(current, kind, targets)


@contextmanager
def _warning_of_a_stale_link(change: Change, task: Task) -> Iterator[None]:
    try:
        yield
    except (Conflict, Refused) as error:
        change.context.warn(task.repo, f"a link of {task.ref} keeps an old ref, which forwards: {error}")


def _refuse_lost_words(change: Change) -> None:
    if not any(item.form.holds_free_text for draft in change.files for item in draft.original.items.values()):
        return
    from workspace_todo.formats.inferred.lost_words import refuse_lost_words  # which a list of boxes never needs

    arrivals = {}
    retitled = set()
    for record in change.records:
        if record.action in (Action.MOVE, Action.PRUNE) and "ref" in record.details:
            arrivals[record.details["ref"]] = (change.draft(record.file), change.task_of(record))
        elif record.action is Action.EDIT and record.details.get("was") and isinstance(record.task, Task):
            retitled.add(record.task.ref)
    refuse_lost_words({draft: file.path for draft, file in change.files.items()}, arrivals, retitled)
