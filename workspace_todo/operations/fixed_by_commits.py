"""The unfinished tasks that recent commits say they fix."""

import os
from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.model import Action, Ref, Task
from workspace_todo.operations.ref_in_a_commit import RefInACommit
from workspace_todo.sources.bookkeeping import COMMIT_PREFIX
from workspace_todo.sources.taskfile import parse
from workspace_todo.system import clock
from workspace_todo.system.git.checkouts import checkout_above
from workspace_todo.system.git.closing import ClosingCommit, closing_commits
from workspace_todo.system.git.history import GitCheckout, exactly, is_absent
from workspace_todo.system.git.run import GitFailed, call_git
from workspace_todo.system.storage.files import relative_path
from workspace_todo.tasks.events import Event, read_events
from workspace_todo.tasks.series import LEAST_BETWEEN_ROUNDS
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.parallel import in_parallel

RECENT = timedelta(days=30)


class Fix(NamedTuple):
    commit: ClosingCommit
    repo: str
    """The one that has the commit."""
    checkout: str

    @property
    def name(self) -> str:
        return f"commit {self.commit.sha[:7]} in {self.repo}"


class FixFinder:
    def __init__(self, task_set: TaskSet, tips: Mapping[str, str | None] | None = None) -> None:
        """`tips` has the last commit of the checkouts for which the caller knows it, by their paths."""
        self._task_set = task_set
        self._workspace = task_set.workspace
        self._tips = dict(tips or {})
        self._since = clock.now() - RECENT
        self.unknown: dict[Ref, Fix] = {}
        """The refs that name a repo, but none of its tasks."""
        self.doubtful: dict[Ref, Fix] = {}
        """The refs that may have named another task when their commit was written."""

    def mentioned(self) -> dict[Task, Fix]:
        """The unfinished tasks that a commit names without closing them, each with the latest such commit."""
        named = ((self._task_now_at(Ref(name)), fix) for fix in self._fixes for name in fix.commit.mentions)
        return {task: fix for task, fix in named if task and task.unfinished}

    def unfinished(self) -> dict[Task, Fix]:
        """Each with the latest commit that closes it."""
        named: dict[Task, Fix] = {}
        for fix in self._fixes:
            for name in fix.commit.names:
                if (task := self._task_named(Ref(name), fix)) and task.unfinished:
                    named[task] = fix
        # A commit may be written well before it lands, and its task reopened in between.
        earliest = min((fix.commit.authored for fix in named.values()), default=0)
        since = self._since - timedelta(seconds=max(self._since.timestamp() - earliest, 0))
        events = read_events(self._task_set.context, since=since) if named else []
        return {task: fix for task, fix in named.items() if not self._is_overtaken(task, fix, events)}

    @cached_property
    def _fixes(self) -> list[Fix]:
        """Oldest first."""
        return sorted(self._fixes_of_each_checkout(), key=lambda fix: fix.commit.authored)

    def _fixes_of_each_checkout(self) -> Iterator[Fix]:
        checkouts: dict[str, str] = {}
        # Where members share a checkout, it goes by the name of the one at its top.
        for repo in sorted(self._workspace.repos, key=lambda repo: not repo.is_checkout):
            if os.path.isdir(repo.path) and (top := checkout_above(repo.path)):
                checkouts.setdefault(top, repo.name)
        for (top, name), commits in zip(checkouts.items(), in_parallel(self._commits_or_error, checkouts), strict=True):
            if isinstance(commits, GitFailed):
                self._task_set.context.warn(name, f"its commit messages were not read: {commits}")
                continue
            # Our own commits quote titles, and a title may well start with "Fix".
            yield from (Fix(commit, name, top) for commit in commits if not commit.subject.startswith(COMMIT_PREFIX))

    def _tip_of(self, top: str) -> str | None:
        if top not in self._tips:
            answer = call_git(top, "rev-parse", "--verify", "--quiet", "HEAD", timeout=self._workspace.git_timeout)
            if answer.status > 1:  # 1 only says that there is no commit yet
                raise GitFailed(f"git failed in {top}", "Run `git status` there to see why.")
            self._tips[top] = answer.output.decode().strip() or None
        return self._tips[top]

    def _commits_or_error(self, top: str) -> list[ClosingCommit] | GitFailed:
        try:
            return self._commits_of(top)
        except GitFailed as error:
            return error

    def _commits_of(self, top: str) -> list[ClosingCommit]:
        if (tip := self._tip_of(top)) is None:
            return []
        cache, since = self._workspace.cache, self._since.timestamp()
        read_from, rows = cache.get(f"closing commits {top}", tip) or (None, [])
        if read_from is None or read_from > since:
            rows = [tuple(commit) for commit in closing_commits(top, tip, since, self._workspace.git_timeout)]
            cache.put(f"closing commits {top}", tip, (since, rows))
        return [commit for commit in map(ClosingCommit._make, rows) if commit.committed >= since]

    def _task_now_at(self, ref: Ref) -> Task | None:
        repo = self._workspace.find_repo(ref.repo)
        spellings = [Ref.of(name, ref.key) for name in (repo.name, *repo.aliases)] if repo else []
        return next(filter(None, map(self._task_set.follow, spellings)), None)

    def _task_named(self, ref: Ref, fix: Fix) -> Task | None:
        """The task that had this ref when the commit was written."""
        repo = self._workspace.find_repo(ref.repo)
        if repo is None:
            return None  # an issue of a forge
        holder = self._task_now_at(ref)
        written = RefInACommit(self._task_set, repo, ref.key, fix.commit, fix.checkout)
        candidates = [task for task in (holder, *written.former_holders) if task]
        if not candidates and not self._task_set.pruned_at(Ref.of(repo.name, ref.key)):
            self.unknown[ref] = fix
        if not any(task.unfinished for task in candidates):
            return None
        try:
            task = written.task_meant(holder)
        except (GitFailed, Refused):
            task = None
        if task is None:
            self.doubtful[ref] = fix
        return task

    def _is_overtaken(self, task: Task, fix: Fix, events: list[Event]) -> bool:
        """Whether the task is open although someone knew of the commit, or is not the one that the commit meant."""
        if any(fix.name in note for note in task.notes):
            return True
        return any(self._overtakes(event, task, fix) for event in events) or self._was_unticked(task, fix)

    def _overtakes(self, event: Event, task: Task, fix: Fix) -> bool:
        if event.action not in (Action.ADD, Action.DONE, Action.CANCEL, Action.REOPEN, Action.RESTORE):
            return False
        if event.action == Action.DONE and _is_of_an_earlier_round(event, task):
            return fix.commit.authored <= _end_of_round(event, task)
        second = int(event.moment.timestamp())
        is_later = second > fix.commit.committed if event.action == Action.ADD else second >= fix.commit.authored
        return is_later and self._task_set.follow(event.ref) is task

    def _was_unticked(self, task: Task, fix: Fix) -> bool:
        """By hand: some version of its file since the commit has it finished."""
        file = self._task_set.file_of(task)
        top = checkout_above(os.path.dirname(file.source.real_path))
        if not (top and file.takes_changes):
            return False
        try:
            if (tip := self._tip_of(top)) is None:
                return False
            entry, key = f"finished since {fix.commit.sha} {file.path}", (tip, file.source.name)
            if (finished := self._workspace.cache.get(entry, key)) is None:
                finished = self._finished_since(task, fix, GitCheckout(top, self._workspace.git_timeout), tip)
                self._workspace.cache.put(entry, key, finished)
        except (GitFailed, Refused) as error:
            self._task_set.context.warn(task.repo, f"{task.ref} may have been reopened after {fix.name}: {error}")
            return True
        return task.key in finished

    def _finished_since(self, task: Task, fix: Fix, checkout: GitCheckout, tip: str) -> set[str]:
        source = self._task_set.file_of(task).source
        paths = [exactly(relative_path(source.real_path, checkout.path))]
        later = f"^{fix.commit.sha}" if checkout.path == fix.checkout else f"--max-age={fix.commit.authored}"
        changes = [change for commit in checkout.commits(tip, paths, later) for change in commit.changes]
        blobs = {blob for _, before, after in changes for blob in (*before.split(), after) if not is_absent(blob)}
        blobs.update(checkout.files_at(tip, paths).values())
        versions = (parse(source, data).tasks for data in checkout.blobs(blobs).values())
        return {one.key for tasks in versions for one in tasks if not one.unfinished}


def _is_of_an_earlier_round(event: Event, task: Task) -> bool:
    return bool(task.every) and not task.id and (event.ref.repo, event.title) == (task.repo, task.title)


def _end_of_round(done: Event, following: Task) -> float:
    """Until then, a commit speaks of the round that was done, whose handle the following one may have taken over.

    That is half of the way to the end of the day for which the following round is planned.
    """
    finished, day = done.moment.timestamp(), following.due or following.defer
    days_left = (date.fromisoformat(day) - done.moment.date()).days if day else 0
    since_midnight = done.moment - done.moment.replace(hour=0, minute=0, second=0, microsecond=0)
    left = timedelta(days=days_left + 1) - since_midnight
    return finished + max(left / 2, LEAST_BETWEEN_ROUNDS).total_seconds()
