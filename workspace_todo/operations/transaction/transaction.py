"""The one way that TODO files get written: under locks, checked, journalled, and with their companions."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from typing import NamedTuple, Self

from workspace_todo.errors import Refused, WtodoError, explain
from workspace_todo.model import MAX_BYTES
from workspace_todo.operations.transaction.baseline import new_baseline
from workspace_todo.operations.transaction.index import with_rows
from workspace_todo.operations.transaction.index_row import index_row
from workspace_todo.sources.repo_sources import RepoSources, read_main_file
from workspace_todo.sources.source import Source
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.storage import journal
from workspace_todo.system.storage.files import read_regular
from workspace_todo.system.storage.journal import Write
from workspace_todo.system.storage.journal_format import Append
from workspace_todo.system.storage.locks import lock_folder
from workspace_todo.system.text.encoding import decode
from workspace_todo.tasks.events import Event, log_entry
from workspace_todo.tasks.privacy import by_privacy
from workspace_todo.tasks.recovery import recover_under_lock
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Repo, Workspace
from workspace_todo.workspace.privacy import mode_for_a_copy


class Revision(NamedTuple):
    """A file's old and new bytes. None stands for no file."""

    source: Source
    before: bytes | None
    after: bytes | None
    highest_root: int = 0

    @property
    def repo(self) -> Repo:
        return self.source.repo

    @property
    def path(self) -> str:
        return self.source.path


class Transaction(ExitStack):
    """Holds the workspace's lock, and that of each folder written to, which another workspace may share."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.workspace = context.workspace
        self.companions: dict[str, list[str]] = {}
        """By TODO file, the files of another program's that were written with it."""
        self._timeout = self.workspace.lock_timeout
        self._folder_locks = ExitStack()
        self._locked: set[str] = set()

    def __enter__(self) -> Self:
        workspace = self.workspace
        workspace.require_config()
        workspace.state.prepare()
        with ExitStack() as stack:
            stack.enter_context(workspace.state.gate.lock(workspace.state.local, self._timeout))
            stack.enter_context(self._folder_locks)
            workspace.state.ensure_clone_id()
            recover_under_lock(self.context)
            self.enter_context(stack.pop_all())
        return self

    def write(self, revisions: list[Revision], events: list[Event], ours: list[Write]) -> None:
        """Write all of it or none. Raises ChangedMeanwhile if a file is no longer what a revision started from."""
        writes = self._with_companions(revisions)
        baselines = [new_baseline(self.workspace, revision.path, revision.after) for revision in revisions]
        state = self.workspace.state
        logs = zip((state.events, state.private_events), by_privacy(TaskSet(self.context), events), strict=True)
        appends = [Append(*log_entry(self.workspace, folder, told)) for folder, told in logs if told]
        journal.commit(state, [*writes, *baselines, *ours], appends)

    def write_derived(self, revision: Revision) -> None:
        """For the index, which has no event, no undo and no bearing on tamper detection."""
        journal.commit(self.workspace.state, self._with_companions([revision]))

    def refresh_index(self, task_set: TaskSet, repos: Iterable[Repo]) -> None:
        """Bring these repos' rows up to date. The change is already made, so a failure here is only a warning."""
        workspace = self.workspace
        with_a_row = [repo for repo in dict.fromkeys(repos) if _has_a_row(workspace, repo)]
        meta = read_main_file(workspace, workspace.inbox) if with_a_row else None
        if meta is None or not meta.data:
            return
        try:
            decoded = decode(meta.data)
            rows = (index_row(task_set, repo, meta.path) for repo in with_a_row)
            refreshed = decoded.revised("".join(with_rows(decoded.lines, rows)))
            if refreshed != meta.data:
                self.write_derived(Revision(meta.source, meta.data, refreshed))
                # Only rows of the index have changed, so the next reader can do with the tasks as they were read.
                if not decoded.undecoded_line:
                    RepoSources(workspace, meta.repo).remember_written(TaskFile(meta.source, refreshed, meta.summary))
        except (WtodoError, OSError) as error:
            self.context.warn(meta.repo.name, f"the index was not refreshed: {explain(error)}")

    def _with_companions(self, revisions: list[Revision]) -> list[Write]:
        targets = [os.path.realpath(revision.path) for revision in revisions]
        if len(set(targets)) < len(targets):
            raise Refused(
                f"{revisions[0].repo.name} and {revisions[1].repo.name} share one file", "Remove one of them."
            )
        self._lock_folders({os.path.dirname(target) for target in targets})
        writes = [self._write_for(revision) for revision in revisions]
        for revision in revisions:
            if revision.before is not None and _is_unchanged(revision):
                revision.source.check_accepted(revision.before)
            companions = revision.source.companion_writes(revision.after or b"", revision.highest_root)
            self.companions[revision.path] = [write.path for write in companions]
            writes += companions
        return writes

    def _write_for(self, revision: Revision) -> Write:
        is_a_new_archive = revision.before is None and revision.source.is_archive
        mode = mode_for_a_copy(self.workspace, revision.repo.main_path()) if is_a_new_archive else None
        return Write(revision.path, revision.after, revision.before, mode=mode)

    def _lock_folders(self, folders: set[str]) -> None:
        folders = set(filter(os.path.isdir, folders))
        if not folders <= self._locked:
            # Always all at once and in one order, so that two workspaces cannot each wait for the other.
            self._folder_locks.close()
            self._locked = folders
            for folder in sorted(folders):
                self._folder_locks.enter_context(lock_folder(folder, self._timeout))


def _has_a_row(workspace: Workspace, repo: Repo) -> bool:
    """The index describes each member in its main checkout."""
    return repo is not workspace.inbox and not repo.in_worktree


def _is_unchanged(revision: Revision) -> bool:
    """Whether the file still holds what the revision started from. If not, the journal will ask for a fresh read."""
    return read_regular(revision.path, MAX_BYTES) == revision.before
