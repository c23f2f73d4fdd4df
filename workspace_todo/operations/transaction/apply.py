"""Running an operation as one change: all of it or none, and again if someone else wrote a file meanwhile."""

import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from workspace_todo.errors import Refused, WtodoError
from workspace_todo.formats.core.draft import NeedsTheWholeFile
from workspace_todo.model import Action, Task
from workspace_todo.operations.transaction.baseline import diff_of
from workspace_todo.operations.transaction.change import Change
from workspace_todo.operations.transaction.conclusion import conclude
from workspace_todo.operations.transaction.transaction import Revision, Transaction
from workspace_todo.operations.transaction.undo_store import remember_for_undo
from workspace_todo.sources.bookkeeping import COMMIT_PREFIX
from workspace_todo.system.git.commit import commit_files
from workspace_todo.system.storage.files import relative_path
from workspace_todo.system.storage.journal import ChangedMeanwhile
from workspace_todo.system.text.quoting import shortened
from workspace_todo.tasks.events import Event, stamped
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Workspace

Operation = Callable[[Change], None]
T = TypeVar("T")

_LONGEST_SUBJECT = 72
_ATTEMPTS = 30
_WAITS_FOR_AN_EMPTY_FILE = 10
_PAUSE_SECONDS = 0.02


class Effect(NamedTuple):
    """What a change did to one task."""

    action: Action
    task: Task
    remark: str = ""


class Outcome(NamedTuple):
    task_set: TaskSet
    """The tasks as they are after the change."""
    effects: list[Effect]
    files: list[str]
    unblocked: list[Task]
    diff: str | None = None
    """Set by a dry run, which writes nothing."""
    committed: tuple[str, ...] = ()

    @property
    def tasks(self) -> list[Task]:
        return list(dict.fromkeys(effect.task for effect in self.effects))


class _WorkedOut(NamedTuple):
    change: Change
    revisions: list[Revision]
    events: list[Event]


def apply(context: Context, operation: Operation, *, dry_run: bool = False, commit: bool | None = None) -> Outcome:
    """Run the operation, and write what it did. `commit` overrides each repo's `auto_commit`."""
    workspace, actor = context.workspace, context.actor
    workspace.require_config()
    if dry_run:
        change, revisions, _ = _worked_out(context, operation, is_wary=False)
        return _outcome(change, revisions)._replace(diff=diff_of_all(workspace, revisions))

    def attempt(number: int) -> _WorkedOut:
        change, revisions, details = _worked_out(context, operation, is_wary=number < _WAITS_FOR_AN_EMPTY_FILE)
        events = stamped(actor, details)
        if events:
            ledger = change.task_set.ledger
            transaction.write(revisions, events, remember_for_undo(context, revisions, events))
            ledger.take_in(events)
            ledger.save(workspace)
        return _WorkedOut(change, revisions, events)

    with Transaction(context) as transaction:
        change, revisions, events = retrying(context, attempt)
        outcome = _outcome(change, revisions)
        # A task may be started or hidden by an event alone, with no file changed.
        touched = [*(revision.repo for revision in revisions), *(record.file.repo for record in change.records)]
        transaction.refresh_index(outcome.task_set, touched if events else [])
    # Hooks ask git nothing about branches, so they learn of this change from the cache.
    outcome.task_set.survey_branches([repo for repo in dict.fromkeys(touched) if repo.in_worktree])
    return outcome._replace(committed=commit_revisions(transaction, revisions, events, commit))


def _worked_out(context: Context, operation: Operation, *, is_wary: bool) -> _WorkedOut:
    """What the operation would write. With `is_wary`, an empty file may be one that another program is saving."""

    def run(change: Change) -> _WorkedOut:
        try:
            operation(change)
        finally:
            if is_wary:
                _distrust_half_written_files(change.task_set)
        return _WorkedOut(change, *conclude(change))

    warnings = dict(context.warnings)
    quick = Change(TaskSet(context), may_use_excerpts=True)
    try:
        return run(quick)
    except (NeedsTheWholeFile, Refused):
        if not quick.excerpts:
            raise
    context.warnings.clear()
    context.warnings.update(warnings)
    return run(Change(TaskSet(context)))


def retrying(context: Context, attempt: Callable[[int], T]) -> T:
    """Try until no other program writes meanwhile. The warnings of an attempt that is given up go with it."""
    warnings = dict(context.warnings)
    for number in range(_ATTEMPTS):
        try:
            return attempt(number)
        except ChangedMeanwhile:
            context.warnings.clear()
            context.warnings.update(warnings)
            time.sleep(_PAUSE_SECONDS)
    return attempt(_ATTEMPTS)


def diff_of_all(workspace: Workspace, revisions: list[Revision]) -> str:
    return "".join(diff_of(relative_path(r.path, workspace.root), r.before or b"", r.after or b"") for r in revisions)


def commit_revisions(
    transaction: Transaction, revisions: list[Revision], events: list[Event], wanted: bool | None
) -> tuple[str, ...]:
    """Commit the files, and return the repos' names. Release the locks first: a commit hook may itself run wtodo."""
    by_repo: dict[str, list[str]] = {}
    for revision in revisions:
        is_wanted = revision.repo.auto_commit if wanted is None else wanted
        if is_wanted:
            by_repo.setdefault(revision.repo.name, []).append(revision.path)
    if not by_repo:
        return ()
    lines = [f"{event.action} {event.ref} {event.title}" for event in events if event.action != Action.RENAME]
    message = _commit_message(lines)
    committed = []
    for repo, paths in by_repo.items():
        companions = [companion for path in paths for companion in transaction.companions.get(path, [])]
        try:
            if commit_files(paths, companions, message, transaction.workspace.lock_timeout):
                committed.append(repo)
        except WtodoError as error:
            transaction.context.warn(repo, f"the edit is saved but not committed: {error}")
    return tuple(committed)


def _commit_message(lines: list[str]) -> str:
    """The subject ends at a whole word. The body has whatever that leaves out."""
    whole = f"{COMMIT_PREFIX}{lines[0]}"
    subject = shortened(whole, _LONGEST_SUBJECT)
    needs_a_body = len(lines) > 1 or subject != whole
    return "\n".join([subject, "", *lines[:50]]) if needs_a_body else subject


def _distrust_half_written_files(task_set: TaskSet) -> None:
    for file in task_set.loaded_files():
        if file.is_empty and file.source.is_half_written(file.data):
            raise ChangedMeanwhile("another program is writing it", "Try again.", place=file.path)


def _outcome(change: Change, revisions: list[Revision]) -> Outcome:
    before, written = change.task_set, {revision.path: revision.after for revision in revisions}
    revised = [
        before.repo_sources(file.repo).remember(
            file.source, written.get(file.path, file.data) or b"", change.contents(draft)
        )
        for draft, file in change.files.items()
    ]
    after = TaskSet(change.context, [*before.loaded_files(), *revised], before.ledger)
    effects = [Effect(record.action, change.task_of(record), record.remark) for record in change.records]
    return Outcome(after, effects, list(written), _unblocked(before, after, effects))


def _unblocked(before: TaskSet, after: TaskSet, effects: list[Effect]) -> list[Task]:
    if not any(effect.action in (Action.DONE, Action.CANCEL, Action.UNLINK) for effect in effects):
        return []
    now = filter(None, (after.at(task.ref) for task in before.dependencies.blocked_tasks))
    freed = dict.fromkeys(task for task in now if task.unfinished and not after.dependencies.is_blocked(task))
    return [task for task in freed if after.parent(task) not in freed]
