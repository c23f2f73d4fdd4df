"""What one command does to the tasks, gathered in memory before anything is written."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypedDict, Unpack

from workspace_todo.errors import Conflict, Refused
from workspace_todo.formats.choose import writer_for
from workspace_todo.formats.core.document import highest_number
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.markdown.writer import TaskWriter
from workspace_todo.model import MAX_TITLE, Action, Ref, Task, last_number
from workspace_todo.operations.transaction.baseline import check_protection
from workspace_todo.operations.transaction.keeping_words import refuse_lost_words
from workspace_todo.operations.transaction.transaction import Revision
from workspace_todo.sessions.focus.focus import describe_work, session_lead
from workspace_todo.sources.seen_ids import highest_seen
from workspace_todo.sources.source import Source
from workspace_todo.sources.taskfile import TaskFile, summarise
from workspace_todo.sources.text import contents_of
from workspace_todo.system import clock
from workspace_todo.system.storage.journal import ChangedMeanwhile
from workspace_todo.tasks.claims import worktree_of
from workspace_todo.tasks.events import Event
from workspace_todo.tasks.ledger import OWN_WORK
from workspace_todo.tasks.refs import is_unfinished, resolve, split_ref
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo

_MOST_TWINS_FORWARDED = 200
_ON_ANY_TASK = (Action.START, Action.STOP, Action.DECISION, Action.LINK, Action.UNLINK)
"""These need not touch its file: the event log keeps them, or the task at the other end of the link."""


class EventDetails(TypedDict, total=False):
    """What an operation adds to the event that it records. The rest is filled in from the task."""

    ref: Ref
    to: Ref
    text: str
    was: str | None
    closed: str | None
    section: str | None
    seen: str | None
    ordered: str | None


class Record(NamedTuple):
    """One task in the answer of a command, and unless it needed no change, one event."""

    action: Action
    file: TaskFile
    task: Task | int
    """A task of the task set, or the token of a line in the file's draft."""
    remark: str
    details: EventDetails


class Change:
    def __init__(self, task_set: TaskSet) -> None:
        self.task_set = task_set
        """The tasks as they were before the change."""
        self.workspace = task_set.workspace
        self.context = task_set.context
        self.actor = task_set.actor
        self.today = clock.today()
        self.records: list[Record] = []
        self.files: dict[Draft, TaskFile] = {}
        self._drafts: dict[str, Draft] = {}

    def resolve(
        self, typed: str, *, pruned: bool = False, among: Callable[[Task], bool] = is_unfinished, comments: bool = False
    ) -> Task:
        """Like reading a ref, but a bare id must not lead an agent out of the repo that it is working in."""
        task = resolve(self.task_set, typed, pruned=pruned, among=among, comments=comments)
        claim, here = self.task_set.ledger.claims.get(task.ref), self.task_set.file_of(task).repo
        if claim and claim.worktree and claim.worktree != worktree_of(self.workspace, here):
            self.context.warn(task.repo, f"{task.ref} was started in the worktree {claim.worktree}, not in {here.path}")
        if not split_ref(typed)[0]:
            self._check_bare_id(typed, task)
        return task

    def resolve_all(
        self, refs: Iterable[str], *, pruned: bool = False, among: Callable[[Task], bool] = is_unfinished
    ) -> list[Task]:
        return list(dict.fromkeys(self.resolve(ref, pruned=pruned, among=among) for ref in refs))

    def draft(self, file: TaskFile) -> Draft:
        if file.path not in self._drafts:
            if file.error:
                raise file.error.at(f"{file.repo.name} cannot be written")
            if file.has_changed_since:
                self.task_set.repo_sources(file.repo).forget(file.source)
                raise ChangedMeanwhile("it changed while it was being read", "Try again.", place=file.path)
            if conflict := file.conflict:
                raise Conflict(f"{file.path}:{conflict.line} has git conflict markers", "Resolve them first.")
            check_protection(self.workspace, file)
            if (draft := file.source.editor(file.data or b"")) is None or not file.takes_changes:
                raise file.refusal(Action.EDIT)
            self._drafts[file.path], self.files[draft] = draft, file
        return self._drafts[file.path]

    def may(self, action: Action, task: Task) -> bool:
        """Whether its source lets this be written into it."""
        return self.task_set.file_of(task).takes(action)

    def holds_notes(self, task: Task) -> bool:
        """Not so in a plan, nor in a file for readers, where an agent's notes would be out of place."""
        if not self.may(Action.DECISION, task):
            return False
        return writer_for(*self.edit(task, Action.DECISION), self.today).holds_notes

    def edit(self, task: Task, action: Action = Action.EDIT) -> tuple[Draft, Task]:
        """For a task of the task set: its file's draft, and the task as it now stands there."""
        file = self.task_set.file_of(task)
        if not file.takes(action):
            raise file.refusal(action, task)
        draft = self.draft(file)
        return draft, draft.task(task.line)

    @contextmanager
    def writing(self, task: Task, action: Action = Action.EDIT) -> Iterator[tuple[TaskWriter, Task]]:
        """The writer for a task of the task set, and the task as it now stands. A refusal names the file."""
        draft, current = self.edit(task, action)
        try:
            yield writer_for(draft, current, self.today), current
        except Refused as error:
            raise error.at(self.files[draft].path) from None

    def rearranging(self, task: Task, action: Action) -> None:
        """Refuses unless the task can leave its place for an archive."""
        with self.writing(task, action) as (writer, _):
            if not writer.can_be_rearranged:
                raise Refused(f"wtodo cannot {action} a task in {writer.form}", "Move it by hand.")

    def settle(self) -> None:
        for draft in self.files:
            draft.settle()

    def record(
        self, action: Action, draft: Draft, token: int, remark: str = "", **details: Unpack[EventDetails]
    ) -> None:
        file = self.files[draft]
        if not file.takes(action):
            raise file.refusal(action)
        self.records.append(Record(action, file, token, remark, details))

    def record_for(self, action: Action, task: Task, remark: str = "", **details: Unpack[EventDetails]) -> None:
        if self.may(action, task) or action not in _ON_ANY_TASK:
            self.edit(task, action)
        self.records.append(Record(action, self.task_set.file_of(task), task, remark, details))

    def leave(self, task: Task, remark: str) -> None:
        """Answer with a task that is already as the caller wants it."""
        self.records.append(Record(Action.UNCHANGED, self.task_set.file_of(task), task, remark, {}))

    def task_of(self, record: Record) -> Task:
        """As it stands now."""
        draft, task = self._drafts.get(record.file.path), record.task
        if isinstance(task, int):
            return self._drafts[record.file.path].task(task)
        return draft.task(task.line) if draft else task

    def issued(self, repo: Repo, series: str, source: Source | None = None) -> int:
        """The highest number that was ever used in a series of ids, by tasks that may since have left the file."""
        source = source or self.task_set.main_file(repo).source
        numbers = [0 if series else source.highest_issued()]
        for name in (repo.name, *repo.aliases):
            numbers.append(self.task_set.ledger.issued(name, f"{source.name}/{series}" if source.name else series))
            numbers.append(highest_seen(self.workspace, name, source.name).get(series, 0))
        if not source.name:
            pruned = (task.id for file in self.task_set.pruned_files(repo) for task in file.tasks if task.id)
            numbers += (last_number(task_id) or 0 for task_id in pruned if task_id.rpartition(".")[0] == series)
        return max(numbers)

    def conclude(self) -> tuple[list[Revision], list[Event]]:
        """The files to write, a file that gains tasks first, and the events, which are not stamped yet."""
        self.settle()
        changed = [record for record in self.records if record.action is not Action.UNCHANGED]
        events = [*self._renames(), *map(self._event, changed)]
        # A handle that exists on one branch alone must not be written into other repos. The old one forwards.
        lasting = (event for event in events if event.action is Action.MOVE or not event.worktree)
        self._relink({event.ref: event.to for event in lasting if event.to})
        self._refuse_lost_words()
        revisions = []
        for draft in sorted(self.files, key=lambda draft: len(draft.original.tasks) - len(draft.document.tasks)):
            file = self.files[draft]
            try:
                data = draft.result()
            except Refused as error:
                raise error.at(file.path) from None
            if draft.document.is_boxless and draft.original.tasks and not draft.original.is_boxless:
                self.context.warn(
                    file.repo.name, f"{file.path} has no box left, so its plain bullets now count as tasks"
                )
            if data != (file.data or b""):
                revisions.append(Revision(file.source, file.data, data, _highest_root(draft)))
        return revisions, events

    def task_set_after(self) -> TaskSet:
        """The tasks as they would be if the change ended here."""
        self.settle()
        revised = [
            TaskFile(file.source, file.data, summarise(contents_of(draft.document)))
            for draft, file in self.files.items()
        ]
        return TaskSet(self.context, [*self.task_set.loaded_files(), *revised], self.task_set.ledger)

    def _refuse_lost_words(self) -> None:
        if not any(draft.original.is_boxless for draft in self.files):
            return  # a file with boxes has no row and no heading for a task
        arrivals = {
            record.details["ref"]: (self._drafts[record.file.path], self.task_of(record))
            for record in self.records
            if record.action in (Action.MOVE, Action.PRUNE) and "ref" in record.details
        }
        edits = (record for record in self.records if record.action is Action.EDIT and record.details.get("was"))
        refuse_lost_words(self.files, arrivals, {edit.task.ref for edit in edits if isinstance(edit.task, Task)})

    def _check_bare_id(self, typed: str, task: Task) -> None:
        lead = session_lead(self.task_set)
        if lead and lead.repos and task.repo not in lead.repos:
            cause = f"{typed} would change {task.ref}, but {describe_work(lead)}"
            raise Refused(cause, f"If you do mean {task.repo}, write {task.ref}.")

    def _event(self, record: Record) -> Event:
        task = top = self.task_of(record)
        draft, repo = self._drafts.get(record.file.path), record.file.repo
        while top.parent:
            top = (draft.document if draft else record.file).by_key[top.parent]
        event = Event(
            record.action, task.ref, task.title[:MAX_TITLE], top.ref, worktree=worktree_of(self.workspace, repo)
        )
        if record.action in OWN_WORK:
            event = event._replace(branch=self.task_set.branch_of(repo))
        event = event._replace(**record.details)
        return event._replace(to=task.ref) if record.action is Action.MOVE and event.ref != task.ref else event

    def _renames(self) -> list[Event]:
        """A handle changes with its title, and when the task gains or loses a twin."""
        renamed = [
            (draft, task, now)
            for draft, file in self.files.items()
            if not file.source.is_archive
            for task in draft.original.tasks
            if (now := draft.find(task.line)) and now.key != task.key
        ]
        twins = {task for _, task, now in renamed if now.title == task.title and now.key != now.id}
        if len(twins) > _MOST_TWINS_FORWARDED:  # their handles go stale, rather than flood the log
            renamed = [
                record for record in renamed if record[1] not in twins or record[1].ref in self.task_set.ledger.claims
            ]
        return [
            self._event(Record(Action.RENAME, self.files[draft], task.line, "", {"ref": task.ref, "to": now.ref}))
            for draft, task, now in renamed
        ]

    def _relink(self, new_refs: dict[Ref, Ref]) -> None:
        """Rewrite the links that point at tasks which have a new ref."""
        if not new_refs:
            return
        changes: dict[tuple[Task, str], dict[str, str | None]] = {}
        for task, kind, written, target in self.task_set.dependencies.links():
            if (new := new_refs.get(target.ref)) and self.may(Action.LINK, task):
                changes.setdefault((task, kind), {})[written] = new.written_in(task.repo, task.source)
        for (task, kind), targets in changes.items():
            try:
                draft = self.draft(self.task_set.file_of(task))
                if current := draft.find(task.line):
                    writer_for(draft, current, self.today).replace_links(current, kind, targets)
            except (Conflict, Refused) as error:
                self.context.warn(task.repo, f"a link of {task.ref} keeps an old ref, which forwards: {error}")
        self.settle()


def _highest_root(draft: Draft) -> int:
    """Only a program that shares the file keeps count of its ids."""
    if not draft.is_managed:
        return 0
    return max(highest_number(document, "") for document in (draft.original, draft.document))
