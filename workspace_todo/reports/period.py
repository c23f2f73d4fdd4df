"""Which entries are a report's news: those of a span of time, or those that the previous report had not seen."""

from workspace_todo.board.board import Board
from workspace_todo.history.file_history import FileHistory
from workspace_todo.history.model import ENDINGS, OUTCOMES, HistoryEntry, Origin, TaskHistory, TaskName
from workspace_todo.history.reading import HistoryReader
from workspace_todo.model import Action, Ref
from workspace_todo.reports.bookmarks import Bookmark
from workspace_todo.todofile.differences import Difference, differences

LOOK_BACK = 30 * 86400
"""How far before the previous report to look for the author of news that has only now arrived."""


class Period:
    def __init__(self, board: Board, since: float, previous: Bookmark | None) -> None:
        self.since = since
        self._board = board
        self._seen = previous.repos if previous else {}
        self._states = {
            TaskName(Ref.of(name, key), title): state
            for name, seen in self._seen.items()
            for key, _, title, state, _ in seen.tasks
        }

    def read(self, reader: HistoryReader, starts: dict[FileHistory, float]) -> list[TaskHistory]:
        """`starts` says from when on each file is wanted in any case."""
        starts = {file: min(start, self.since) for file, start in starts.items()}
        changes = [entry for file in reader.files for entry in self._changes_in(file)]
        histories = reader.read(starts, changes)
        if not changes:
            return histories
        authorless = {entry.repo for history in histories for entry in history.entries if entry.origin is Origin.FILE}
        if arrived_late := [file for file in starts if file.name in authorless and file.has_history]:
            starts |= {file: min(starts[file], self.since - LOOK_BACK) for file in arrived_late}
            return reader.read(starts, changes)
        return histories

    def _changes_in(self, history: FileHistory) -> list[HistoryEntry]:
        """How a file differs from what the previous report saw. Git usually knows who did it, and when."""
        seen, file = self._seen.get(history.name), history.file
        if seen is None or file.error or file.conflict:
            return []
        switched_branch = history.git is not None and not history.pushed_only and history.git.branch != seen.branch

        def counts(row: Difference) -> bool:
            if row.action is Action.REMOVE:
                return not switched_branch  # it is still on the other one
            # A bookmark keeps no notes, tags or sections, so it cannot tell whether those changed.
            if row.action is Action.EDIT:
                return (row.key, row.title) != (row.old_key, row.old_title)
            return row.action not in (Action.NOTE, Action.ARCHIVE)

        rows = list(filter(counts, differences(seen.as_tasks(history.name), file.tasks)))
        return history.undated_entries(rows, Origin.FILE, max(history.modified, self.since))

    def has(self, history: TaskHistory, entry: HistoryEntry) -> bool:
        if entry.repo not in self._seen:
            return entry.time >= self.since
        if entry.origin == Origin.WTODO and entry.time > self.since:
            return True
        told = next((self._states[name] for name in history.names if name in self._states), None)
        if told is not None:
            return entry.action == Action.REMOVE or (entry.action in ENDINGS and OUTCOMES[entry.action] != told)
        if history.task and not self._board.is_pruned(history.task):
            # It may have moved in from a repo that these reports do not cover.
            move = history.last(Action.MOVE)
            return move is None or entry.time >= min(move.time, self.since)
        added = history.last(Action.ADD)
        return added is not None and added.time >= self.since
