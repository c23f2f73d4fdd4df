"""Which happenings are a report's news: those of a span of time, or those that the previous report had not seen."""

from workspace_todo.board.board import Board
from workspace_todo.history.model import ENDINGS, FILE, OUTCOMES, WTODO, Happening, Thread
from workspace_todo.history.reading import History
from workspace_todo.history.trail import Trail
from workspace_todo.model import Action, Ref
from workspace_todo.reports.bookmarks import Bookmark
from workspace_todo.todofile.differences import differences

LOOK_BACK = 30 * 86400
"""How far before the previous report to look for the author of news that has only now arrived."""


class Period:
    def __init__(self, board: Board, since: float, previous: Bookmark | None) -> None:
        self.since = since
        self._board = board
        self._seen = previous.repos if previous else {}
        self._states = {
            (Ref.of(name, key), title): state
            for name, seen in self._seen.items()
            for key, _, title, state, _ in seen.tasks
        }

    def threads(self, history: History, starts: dict[Trail, float]) -> list[Thread]:
        """`starts` says from when on each trail is wanted in any case."""
        starts = {trail: min(start, self.since) for trail, start in starts.items()}
        changes = self._changes_in(history.trails)
        threads = history.threads(starts, changes)
        told = (one for thread in threads for one in thread.happenings) if changes else ()
        anonymous = {one.repo for one in told if one.source == FILE}
        if late := [trail for trail in starts if trail.name in anonymous and trail.has_history]:
            starts |= {trail: min(starts[trail], self.since - LOOK_BACK) for trail in late}
            return history.threads(starts, changes)
        return threads

    def _changes_in(self, trails: list[Trail]) -> list[Happening]:
        """How each file differs from what the previous report saw. History usually knows who did it, and when."""
        found: list[Happening] = []
        for trail in trails:
            seen, file = self._seen.get(trail.name), trail.file
            if seen is None or file.error or file.conflict:
                continue
            # A task that is missing after a switch of branches is still on the other one.
            switched = trail.git is not None and not trail.pushed_only and trail.git.branch != seen.branch
            # A bookmark keeps no notes, tags or sections, so it cannot tell whether those changed.
            rows = [
                row
                for row in differences(seen.as_tasks(trail.name), file.tasks)
                if row.action not in (Action.NOTE, Action.ARCHIVE)
                and (row.action != Action.EDIT or row.title != row.old_title or row.key != row.old_key)
                if row.action != Action.REMOVE or not switched
            ]
            found += trail.happenings(rows, FILE, max(trail.modified, self.since))
        return found

    def has(self, thread: Thread, happening: Happening) -> bool:
        if happening.repo not in self._seen:
            return happening.time >= self.since
        if happening.source == WTODO and happening.time > self.since:
            return True
        told = next((self._states[name] for name in thread.names if name in self._states), None)
        if told is not None:
            return happening.action == Action.REMOVE or (
                happening.action in ENDINGS and OUTCOMES[happening.action] != told
            )
        if thread.task and not self._board.is_pruned(thread.task):
            # It may have moved in from a repo that these reports do not cover.
            move = thread.last(Action.MOVE)
            return move is None or happening.time >= min(move.time, self.since)
        added = thread.last(Action.ADD)
        return added is not None and added.time >= self.since
