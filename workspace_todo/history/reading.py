"""The histories of the tasks in some repos, from some time on."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property

from workspace_todo.history.identity import CurrentTasks, sort_by_task
from workspace_todo.history.model import MOVE_WITHIN, NEVER, HistoryEntry, Origin, TaskHistory, list_name_in
from workspace_todo.history.opening import open_histories
from workspace_todo.history.renaming import PresentRefs
from workspace_todo.history.repo_history import RepoHistory
from workspace_todo.history.timeline import arrange
from workspace_todo.model import Action, Ref
from workspace_todo.sources.source import Source
from workspace_todo.tasks.events import Event, read_events
from workspace_todo.tasks.query import in_sources
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo
from workspace_todo.workspace.parallel import in_parallel_with_progress


class HistoryReader:
    def __init__(self, task_set: TaskSet, repos: list[RepoHistory]) -> None:
        self.task_set = task_set
        self.repos = repos
        self.events = read_events(task_set.context)
        self._current = CurrentTasks(task_set)
        self._present = PresentRefs(task_set, [history.repo for history in repos])
        self._other_repos: dict[str, RepoHistory] = {}

    def read(self, since: dict[RepoHistory, float], also_observed: Sequence[HistoryEntry] = ()) -> list[TaskHistory]:
        """Each repo is complete from its `since` on. Older entries may be there too, and so may other repos'."""
        starts = {repo: since[repo] - MOVE_WITHIN for repo in self.repos}
        observed = self._read_each(starts)
        destinations = self._destinations_of_moves(observed)
        starts |= destinations
        observed |= self._read_each(destinations)
        histories, oldest_cause = self._join(observed, also_observed)
        # An old event explains a recent change only if no commit in between took it back, so those are read too.
        earlier_starts = {}
        for repo, start in starts.items():
            oldest = oldest_cause.get(repo.name, start)
            if oldest < start and any(oldest <= moment < start for moment in repo.commit_times(oldest)):
                earlier_starts[repo] = oldest
        if earlier_starts:
            histories, _ = self._join(observed | self._read_each(earlier_starts), also_observed)
        for history in histories:
            history.source_name = history.task.source if history.task else self._last_source_name(history.ref)
        return histories

    def source_of(self, ref: Ref) -> Source | None:
        """None for one of a repo that was not read, and for one that is gone and left no commit."""
        repo = self._by_name.get(ref.repo) or self._other_repos.get(ref.repo)
        return repo.source_of(ref) if repo else None

    def lies_in(self, ref: Ref, sources: Sequence[str]) -> bool:
        """`sources` are as `--source` names them. With none, any will do."""
        if not sources:
            return True
        source = self.source_of(ref)
        return in_sources(source, sources) if source else list_name_in(ref) in sources

    def _last_source_name(self, ref: Ref) -> str:
        source = self.source_of(ref)
        return source.name if source else list_name_in(ref)

    @cached_property
    def _by_name(self) -> dict[str, RepoHistory]:
        return {repo.name: repo for repo in self.repos}

    def _join(
        self, observed: dict[RepoHistory, list[HistoryEntry]], also_observed: Sequence[HistoryEntry]
    ) -> tuple[list[TaskHistory], dict[str, float]]:
        """The histories, and by repo the time of the oldest event that explains a change."""
        logged = [self._entry_for(event) for event in self.events if event.ref.key]
        from_files = [entry for entries in observed.values() for entry in entries]
        if logged:
            from_files = [copy(entry) for entry in from_files]  # joining rewrites them, and may have to be done again
        histories = sort_by_task(self._current, [*logged, *from_files, *map(copy, also_observed)])
        pushed_only = {repo.name for repo in self.repos if repo.pushed_only}
        oldest_cause: dict[str, float] = {}
        for history in histories:
            repos = {entry.repo for entry in history.entries}
            is_pruned = history.task is not None and self.task_set.is_pruned(history.task)
            oldest = arrange(history, is_pruned=is_pruned, pushed_only=repos <= pushed_only)
            for repo in repos:
                oldest_cause[repo] = min(oldest, oldest_cause.get(repo, NEVER))
        return [history for history in histories if history.entries], oldest_cause

    def _destinations_of_moves(self, observed: dict[RepoHistory, list[HistoryEntry]]) -> dict[RepoHistory, float]:
        """The repos outside the question to which a task may have been moved by hand, each with when to look."""
        removals = [entry for entries in observed.values() for entry in entries if entry.removes_unfinished]
        starts: dict[Repo, float] = {}
        for repo in self.task_set.workspace.repos:
            if repo.name in self._by_name:
                continue
            if times := [removal.time for removal in removals if self._current.titled(repo.name, removal.title)]:
                starts[repo] = min(times) - MOVE_WITHIN
        if unopened := [repo for repo in starts if repo.name not in self._other_repos]:
            self._other_repos |= {history.name: history for history in open_histories(self.task_set, unopened)}
        return {self._other_repos[repo.name]: start for repo, start in starts.items()}

    def _entry_for(self, event: Event) -> HistoryEntry:
        ref = self._present.of(event.ref, event.title)
        entry = HistoryEntry(
            event.moment.timestamp(), event.action, ref, event.title, Origin.WTODO, event.agent, text=event.text
        )
        if event.to:
            entry.ref, entry.old_ref = self._present.of(event.to, event.title), ref
        if event.action is Action.EDIT:
            entry.old_title = event.was
        return entry

    def _read_each(self, starts: dict[RepoHistory, float]) -> dict[RepoHistory, list[HistoryEntry]]:
        context = self.task_set.context
        entries = in_parallel_with_progress(context, "Reading commits", lambda repo: repo.read(starts[repo]), starts)
        return dict(zip(starts, entries, strict=True))
