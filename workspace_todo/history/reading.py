"""The histories of the tasks in some repos, from some time on."""

from collections.abc import Sequence
from copy import copy

from workspace_todo.board.board import Board
from workspace_todo.board.events import Event, read_events
from workspace_todo.history.file_history import FileHistory
from workspace_todo.history.identity import CurrentTasks, sort_by_task
from workspace_todo.history.model import MOVE_WITHIN, NEVER, HistoryEntry, Origin, TaskHistory
from workspace_todo.history.opening import in_parallel, open_file_histories
from workspace_todo.history.timeline import arrange
from workspace_todo.model import Action, Ref
from workspace_todo.workspace.model import Repo


class HistoryReader:
    def __init__(self, board: Board, files: list[FileHistory]) -> None:
        self.board = board
        self.files = files
        self.events = read_events(board.context)
        self._current = CurrentTasks(board)
        self._other_files: dict[str, FileHistory] = {}

    def read(self, since: dict[FileHistory, float], also_observed: Sequence[HistoryEntry] = ()) -> list[TaskHistory]:
        """Each file is complete from its `since` on. Older entries may be there too, and so may other repos'."""
        starts = {file: since[file] - MOVE_WITHIN for file in self.files}
        observed = _read_each(starts)
        destinations = self._destinations_of_moves(observed)
        starts |= destinations
        observed |= _read_each(destinations)
        histories, oldest_cause = self._join(observed, also_observed)
        # An old event explains a recent change only if no commit in between took it back, so those are read too.
        earlier_starts = {}
        for file, start in starts.items():
            oldest = oldest_cause.get(file.name, start)
            if any(oldest <= moment < start for moment in file.commit_times):
                earlier_starts[file] = oldest
        if earlier_starts:
            histories, _ = self._join(observed | _read_each(earlier_starts), also_observed)
        return histories

    def _join(
        self, observed: dict[FileHistory, list[HistoryEntry]], also_observed: Sequence[HistoryEntry]
    ) -> tuple[list[TaskHistory], dict[str, float]]:
        """The histories, and by repo the time of the oldest event that explains a change."""
        logged = [self._entry_for(event) for event in self.events if event.ref.key]
        from_files = [entry for entries in observed.values() for entry in entries]
        if logged:
            from_files = [copy(entry) for entry in from_files]  # joining rewrites them, and may have to be done again
        histories = sort_by_task(self._current, [*logged, *from_files, *map(copy, also_observed)])
        pushed_only = {file.name for file in self.files if file.pushed_only}
        oldest_cause: dict[str, float] = {}
        for history in histories:
            repos = {entry.repo for entry in history.entries}
            is_pruned = history.task is not None and self.board.is_pruned(history.task)
            oldest = arrange(history, is_pruned=is_pruned, pushed_only=repos <= pushed_only)
            for repo in repos:
                oldest_cause[repo] = min(oldest, oldest_cause.get(repo, NEVER))
        return [history for history in histories if history.entries], oldest_cause

    def _destinations_of_moves(self, observed: dict[FileHistory, list[HistoryEntry]]) -> dict[FileHistory, float]:
        """The repos outside the question to which a task may have been moved by hand, each with when to look."""
        asked = {file.name for file in self.files}
        removals = [entry for entries in observed.values() for entry in entries if entry.removes_unfinished]
        starts: dict[Repo, float] = {}
        for repo in self.board.workspace.repos:
            if repo.name in asked:
                continue
            if times := [removal.time for removal in removals if self._current.titled(repo.name, removal.title)]:
                starts[repo] = min(times) - MOVE_WITHIN
        if unopened := [repo for repo in starts if repo.name not in self._other_files]:
            self._other_files |= {file.name: file for file in open_file_histories(self.board, unopened)}
        return {self._other_files[repo.name]: start for repo, start in starts.items()}

    def _entry_for(self, event: Event) -> HistoryEntry:
        ref = self._by_present_name(event.ref)
        entry = HistoryEntry(
            event.moment.timestamp(), event.action, ref, event.title, Origin.WTODO, event.agent, text=event.text
        )
        if event.to:
            entry.ref, entry.old_ref = self._by_present_name(event.to), ref
        if event.action is Action.EDIT:
            entry.old_title = event.was
        return entry

    def _by_present_name(self, ref: Ref) -> Ref:
        """A repo that was renamed may keep its old name as an alias."""
        repo = self.board.workspace.find_repo(ref.repo)
        return Ref.of(repo.name, ref.key) if repo else ref


def _read_each(starts: dict[FileHistory, float]) -> dict[FileHistory, list[HistoryEntry]]:
    return dict(zip(starts, in_parallel(lambda file: file.read(starts[file]), starts), strict=True))
