"""Taking back the caller's last change."""

import os
from typing import NamedTuple

from workspace_todo.errors import Conflict, NotFound, Refused
from workspace_todo.formats.core.revert import revert
from workspace_todo.model import Action
from workspace_todo.operations.transaction.apply import Effect, Outcome, commit_revisions, diff_of_all, retrying
from workspace_todo.operations.transaction.baseline import check_protection
from workspace_todo.operations.transaction.transaction import Revision, Transaction
from workspace_todo.operations.transaction.undo_store import UndoRecord, last_change_of
from workspace_todo.sources.taskfile import read_source
from workspace_todo.sources.text import TextFile
from workspace_todo.sources.written import is_task_file
from workspace_todo.system.storage.journal import Write
from workspace_todo.tasks.events import Event, stamped
from workspace_todo.tasks.privacy import by_privacy
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Workspace


class _Undone(NamedTuple):
    record: UndoRecord
    revisions: list[Revision]
    events: list[Event]


def undo(context: Context, *, dry_run: bool = False, commit: bool | None = None) -> tuple[list[Event], Outcome]:
    """The events that were taken back, and the tasks of theirs that still exist."""
    workspace, actor = context.workspace, context.actor
    workspace.require_config()
    if dry_run:
        record, revisions = _plan(context)
        return _told(record), _outcome(context, record, revisions)._replace(diff=diff_of_all(workspace, revisions))

    def attempt(_: int) -> _Undone:
        record, revisions = _plan(context)
        # Each log that tells of the change must also tell that it was undone.
        firsts = [told[0] for told in by_privacy(TaskSet(context), _told(record)) if told]
        events = stamped(actor, [Event(Action.UNDO, first.ref, first.title, undoes=first.change) for first in firsts])
        transaction.write(revisions, events, [Write(record.path, None, ours=True)])
        return _Undone(record, revisions, events)

    with Transaction(context) as transaction:
        record, revisions, events = retrying(context, attempt)
        told_of = filter(None, (workspace.find_repo(event.ref.repo) for event in record.events))
        transaction.refresh_index(TaskSet(context), [*(revision.repo for revision in revisions), *told_of])
    committed = commit_revisions(transaction, revisions, events, commit)
    return _told(record), _outcome(context, record, revisions)._replace(committed=committed)


def _plan(context: Context) -> tuple[UndoRecord, list[Revision]]:
    workspace, actor = context.workspace, context.actor
    record = last_change_of(context)
    if record is None:
        caller = f"session {actor.session}" if actor.session else actor.agent
        raise NotFound(f"there is nothing to undo for {caller}")
    try:
        # In reverse, so that here too the file that gains a task is written first.
        return record, [_reverse(workspace, revision) for revision in reversed(record.revisions)]
    except Conflict as error:
        first = _told(record)[0]
        raise error.at(f"cannot undo `{first.action} {first.ref}`") from None


def _reverse(workspace: Workspace, revision: Revision) -> Revision:
    repo, path = revision.repo, revision.path
    if not is_task_file(workspace, os.path.realpath(path)):
        raise Refused(f"that change was made in {path}, which is no longer part of the workspace")
    file = read_source(revision.source)
    if file.error:
        raise file.error.at(f"{repo.name} cannot be written")
    check_protection(workspace, file)
    if file.data == revision.after:
        return Revision(file.source, file.data, revision.before)
    if file.data is None:
        raise Conflict(f"{path} no longer exists")
    if file.conflict:
        raise Conflict(f"{path} has git conflict markers", "Resolve them first.")
    try:
        assert isinstance(file.source, TextFile)  # wtodo writes no other kind
        reverted = revert(revision.before or b"", revision.after or b"", file.data, file.source.scan, repo.encoding)
        return Revision(file.source, file.data, reverted)
    except Conflict as error:
        raise Conflict(f"in {path}, {error.cause}", "Change it back with another command, or by hand.") from None


def _told(record: UndoRecord) -> list[Event]:
    return [event for event in record.events if event.action != Action.RENAME]


def _outcome(context: Context, record: UndoRecord, revisions: list[Revision]) -> Outcome:
    task_set = TaskSet(context)
    former = {event.to: event.ref for event in record.events if event.action == Action.RENAME and event.to}
    tasks = (task_set.at(former.get(event.ref) or event.ref) for event in _told(record) if event.action != Action.ADD)
    return Outcome(task_set, [Effect(Action.UNDO, task) for task in tasks if task], [r.path for r in revisions], [])
