"""What one command does to the tasks, gathered in memory before anything is written."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple, TypedDict, TypeVar, Unpack

from workspace_todo.errors import Conflict, Refused
from workspace_todo.formats.core.draft import Draft, NeedsTheWholeFile
from workspace_todo.formats.core.form import Form
from workspace_todo.formats.core.writer import TaskWriter
from workspace_todo.formats.registry import writer_for
from workspace_todo.model import Action, Ref, Task, last_number
from workspace_todo.operations.transaction.baseline import check_protection
from workspace_todo.operations.transaction.excerpt import Excerpt
from workspace_todo.sources.seen_ids import highest_seen
from workspace_todo.sources.source import Contents, Source
from workspace_todo.sources.taskfile import TaskFile, summarise
from workspace_todo.sources.text import contents_of
from workspace_todo.system import clock
from workspace_todo.system.storage.journal import ChangedMeanwhile
from workspace_todo.tasks.forge_refs import is_a_forge_address
from workspace_todo.tasks.refs import OnAnotherBranch, is_unfinished, resolve, split_ref
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo
from workspace_todo.workspace.worktrees import worktree_of

T = TypeVar("T")

_ON_ANY_TASK = (Action.START, Action.STOP, Action.DECISION, Action.LINK, Action.UNLINK, Action.HIDE, Action.UNHIDE)
"""These need not touch its file: the event log keeps them, or the task at the other end of the link."""
_IN_PLACE = (
    *(Action.START, Action.STOP, Action.DONE, Action.CANCEL, Action.REOPEN),
    *(Action.EDIT, Action.NOTE, Action.CONTEXT, Action.DECISION),
)
"""These mostly change nothing but a task's own lines."""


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
    follows: Ref


class Record(NamedTuple):
    """One task in the answer of a command, and unless it needed no change, one event."""

    action: Action
    file: TaskFile
    task: Task | int
    """A task of the task set, or the token of a line in the file's draft."""
    remark: str
    details: EventDetails


class Change:
    """An operation edits only through the writers that this hands out, and says what it did with `record`."""

    def __init__(self, task_set: TaskSet, *, may_use_excerpts: bool = False) -> None:
        """With `may_use_excerpts`, any method may raise NeedsTheWholeFile. See `excerpt.py`."""
        self.task_set = task_set
        """The tasks as they were before the change."""
        self.workspace = task_set.workspace
        self.context = task_set.context
        self.actor = task_set.actor
        self.today = clock.today()
        self._records: list[Record] = []
        self.typed: dict[Task, str] = {}
        """What the caller wrote to name each task."""
        self.files: dict[Draft, TaskFile] = {}
        self._drafts: dict[str, Draft] = {}
        self._may_use_excerpts = may_use_excerpts
        self.excerpts: dict[Draft, Excerpt] = {}

    @property
    def records(self) -> Sequence[Record]:
        return self._records

    def resolve(
        self, typed: str, *, pruned: bool = False, among: Callable[[Task], bool] = is_unfinished, comments: bool = False
    ) -> Task:
        """Like reading a ref, but a bare id must not lead an agent out of the repo that it is working in."""
        task = resolve(self.task_set, typed, pruned=pruned, among=among, comments=comments)
        self.typed[task] = typed
        claim, here = self.task_set.ledger.claims.get(task.ref), self.task_set.file_of(task).repo
        if claim and claim.worktree and claim.worktree != worktree_of(self.workspace, here):
            self.context.warn(task.repo, f"{task.ref} was started in the worktree {claim.worktree}, not in {here.path}")
        if not (split_ref(typed)[0] or is_a_forge_address(typed)):
            self._check_bare_id(typed, task)
        return task

    def resolve_target(self, typed: str) -> Task:
        """For the far end of a link, which may be a task that only another branch has."""
        try:
            return self.resolve(typed)
        except OnAnotherBranch as elsewhere:
            return elsewhere.task

    def resolve_all(
        self, refs: Iterable[str], *, pruned: bool = False, among: Callable[[Task], bool] = is_unfinished
    ) -> list[Task]:
        return list(dict.fromkeys(self.resolve(ref, pruned=pruned, among=among) for ref in refs))

    def draft(self, file: TaskFile) -> Draft:
        """With every task of the file in its `document`."""
        draft = self._drafts.get(file.path) or self._open(file, None)
        if draft in self.excerpts:
            raise NeedsTheWholeFile
        return draft

    def _open(self, file: TaskFile, excerpt: Excerpt | None) -> Draft:
        if file.error:
            raise file.error.at(f"{file.repo.name} cannot be written")
        if file.has_changed_since:
            self.task_set.repo_sources(file.repo).forget(file.source)
            raise ChangedMeanwhile("it changed while it was being read", "Try again.", place=file.path)
        if conflict := file.conflict:
            raise Conflict(f"{file.path}:{conflict.line} has git conflict markers", "Resolve them first.")
        check_protection(self.workspace, file)
        draft = file.source.editor(file.data or b"", excerpt.unread if excerpt else frozenset())
        if draft is None or not file.takes_changes:
            raise file.refusal(Action.EDIT)
        self._drafts[file.path], self.files[draft] = draft, file
        if excerpt:
            self.excerpts[draft] = excerpt
            excerpt.check_original(draft)
        return draft

    def may(self, action: Action, task: Task) -> bool:
        """Whether its source lets this be written into it."""
        return task not in self.task_set.guests and self.task_set.file_of(task).takes(action)

    def holds_notes(self, task: Task) -> bool:
        """Whether an agent's notes belong under the task. In a plan, or in a file for readers, they do not."""
        if not self.may(Action.DECISION, task):
            return False
        with self.writing(task, Action.DECISION) as (writer, _):
            return writer.holds_notes

    def locate(self, task: Task, action: Action = Action.EDIT) -> tuple[Draft, Task]:
        """For a task of the task set: its file's draft, and the task as it now stands there.

        Refused if its source does not take this action. In the draft, its token is the line that it has in the set.
        """
        if task in self.task_set.guests:
            raise OnAnotherBranch(self.task_set, task)
        file = self.task_set.file_of(task)
        if not file.takes(action):
            raise file.refusal(action, task)
        draft = self._drafts.get(file.path) if action in _IN_PLACE else self.draft(file)
        if draft is None:
            named = [other for other in self.typed if self.task_set.file_of(other) is file]
            is_worth_it = self._may_use_excerpts and Excerpt.suits(file)
            draft = self._open(file, Excerpt(file, [task, *named]) if is_worth_it else None)
        return draft, draft.task(task.line)

    def writing(self, task: Task, action: Action = Action.EDIT) -> AbstractContextManager[tuple[TaskWriter, Task]]:
        """The writer for a task of the task set, and the task as it now stands."""
        draft, _ = self.locate(task, action)
        return self.writing_at(draft, task.line)

    @contextmanager
    def writing_at(self, draft: Draft, token: int) -> Iterator[tuple[TaskWriter, Task]]:
        """The same for the task with this token, which the change itself may have added."""
        with self.writing_each(draft, [token]) as tasks:
            yield next(tasks)

    @contextmanager
    def writing_each(self, draft: Draft, tokens: Iterable[int]) -> Iterator[Iterator[tuple[TaskWriter, Task]]]:
        """The same for many tasks, whose edits must not touch each other's lines. The file is read again just once."""
        with self._editing(draft):
            yield self._with_writers(draft, draft.each(tokens))

    def _with_writers(self, draft: Draft, tasks: Iterable[Task]) -> Iterator[tuple[TaskWriter, Task]]:
        """Tasks of one form share a writer, which then learns the file's habits just once."""
        writers: dict[Form, TaskWriter] = {}
        for task in tasks:
            form = draft.document.items[task].form
            if form not in writers:
                writers[form] = writer_for(draft, task, self.today)
            yield writers[form], task

    def write_each(self, draft: Draft, values: Mapping[int, T], edit: Callable[[TaskWriter, Task, T], None]) -> None:
        """Make one edit to many tasks, each with its own value. `values` go by the tasks' tokens."""
        with self.writing_each(draft, values) as tasks:
            for (writer, task), value in zip(tasks, values.values(), strict=True):
                edit(writer, task, value)

    @contextmanager
    def writing_to(self, draft: Draft) -> Iterator[TaskWriter]:
        """The writer for a file as a whole."""
        with self._editing(draft):
            yield writer_for(draft, None, self.today)

    @contextmanager
    def _editing(self, draft: Draft) -> Iterator[None]:
        """Afterwards the draft shows the edits. A refusal names the file."""
        try:
            with draft.editing():
                yield
        except Refused as error:
            if error.place:
                raise
            raise error.at(self.files[draft].path) from None

    def check_it_can_leave(self, task: Task, action: Action) -> None:
        """Refuses unless the task can leave its place for an archive, or come back from one."""
        with self.writing(task, action) as (writer, _):
            if not writer.can_be_rearranged:
                raise Refused(f"wtodo cannot {action} a task in {writer.description}", "Move it by hand.")

    def record(
        self, action: Action, draft: Draft, token: int, remark: str = "", **details: Unpack[EventDetails]
    ) -> None:
        """Say what was done to the task with this token."""
        file = self.files[draft]
        if not file.takes(action):
            raise file.refusal(action)
        self._records.append(Record(action, file, token, remark, details))

    def record_for(self, action: Action, task: Task, remark: str = "", **details: Unpack[EventDetails]) -> None:
        """Say what was done to a task of the task set."""
        is_written = self.may(action, task) and action not in (Action.HIDE, Action.UNHIDE)
        if is_written or action not in _ON_ANY_TASK:
            self.locate(task, action)
        self._records.append(Record(action, self.task_set.file_of(task), task, remark, details))

    def leave(self, task: Task, remark: str) -> None:
        """Answer with a task that is already as the caller wants it."""
        self._records.append(Record(Action.UNCHANGED, self.task_set.file_of(task), task, remark, {}))

    def draft_if_any(self, file: TaskFile) -> Draft | None:
        return self._drafts.get(file.path)

    def task_of(self, record: Record) -> Task:
        """As it stands now."""
        draft, task = self.draft_if_any(record.file), record.task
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

    def contents(self, draft: Draft) -> Contents:
        """All that the file holds after the edits so far."""
        if excerpt := self.excerpts.get(draft):
            return excerpt.contents_after(draft)
        return contents_of(draft.document)

    def task_set_after(self) -> TaskSet:
        """The tasks as they would be if the change ended here."""
        revised = [
            TaskFile(file.source, file.data, summarise(self.contents(draft))) for draft, file in self.files.items()
        ]
        return TaskSet(self.context, [*self.task_set.loaded_files(), *revised], self.task_set.ledger)

    def _check_bare_id(self, typed: str, task: Task) -> None:
        from workspace_todo.sessions.focus.focus import describe_work, session_lead  # a full ref needs no session

        lead = session_lead(self.task_set)
        if lead and lead.repos and task.repo not in lead.repos:
            cause = f"{typed} would change {task.ref}, but {describe_work(lead)}"
            raise Refused(cause, f"If you do mean {task.repo}, write {task.ref}.")
