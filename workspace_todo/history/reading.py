"""The threads of a period."""

from collections.abc import Sequence
from copy import copy

from workspace_todo.board.board import Board
from workspace_todo.board.events import Event, read_events
from workspace_todo.history.join import join
from workspace_todo.history.model import WTODO, Happening, Thread
from workspace_todo.history.sources import in_parallel, open_trails
from workspace_todo.history.threads import MOVE_WITHIN, Present, gather_threads
from workspace_todo.history.trail import Trail
from workspace_todo.model import UNFINISHED, Action, Ref


class History:
    def __init__(self, board: Board, trails: list[Trail]) -> None:
        self.board = board
        self.trails = trails
        self.events = read_events(board.context)
        self._present = Present(board)
        self._neighbours: dict[str, Trail] = {}

    def threads(self, since: dict[Trail, float], also_seen: Sequence[Happening] = ()) -> list[Thread]:
        """Each trail is complete from its `since` on. Older happenings may be there too, and so may other repos'."""
        starts = {trail: since[trail] - MOVE_WITHIN for trail in self.trails}
        seen = dict(zip(starts, in_parallel(lambda trail: trail.read(starts[trail]), starts), strict=True))
        for trail, start in self._destinations(seen).items():
            starts[trail], seen[trail] = start, trail.read(start)
        threads, oldest_match = self._join([*seen.values(), list(map(copy, also_seen))])
        # An old event explains a recent change only if no commit in between took it back, so those are read too.
        gaps = {
            trail: oldest
            for trail, start in starts.items()
            if (oldest := oldest_match.get(trail.name, start)) < start
            and any(oldest <= moment < start for moment in trail.commit_times)
        }
        if gaps:
            seen |= zip(gaps, in_parallel(lambda trail: trail.read(gaps[trail]), gaps), strict=True)
            threads, _ = self._join([*seen.values(), list(map(copy, also_seen))])
        return threads

    def _join(self, seen: list[list[Happening]]) -> tuple[list[Thread], dict[str, float]]:
        logged = [self._happening(event) for event in self.events if "#" in event.ref.rstrip("#")]
        # Joining rewrites happenings, and with events it may have to be done again.
        happenings = [*logged, *(copy(happening) if logged else happening for some in seen for happening in some)]
        pushed_only = {trail.name for trail in self.trails if trail.pushed_only}
        oldest_match: dict[str, float] = {}
        threads = gather_threads(self._present, happenings)
        for thread in threads:
            repos = {happening.repo for happening in thread.happenings}
            pruned = thread.task is not None and self.board.is_pruned(thread.task)
            oldest = join(thread, pruned=pruned, pushed_only=repos <= pushed_only)
            oldest_match |= {repo: min(oldest, oldest_match.get(repo, oldest)) for repo in repos}
        return [thread for thread in threads if thread.happenings], oldest_match

    def _destinations(self, seen: dict[Trail, list[Happening]]) -> dict[Trail, float]:
        """The repos outside the question to which a task may have been moved by hand, each with when to look."""
        asked = {trail.name for trail in self.trails}
        others = [repo for repo in self.board.workspace.repos if repo.name not in asked]
        left = [
            one for some in seen.values() for one in some if one.action == Action.REMOVE and one.state in UNFINISHED
        ]
        starts = {
            repo: min(times) - MOVE_WITHIN
            for repo in others
            if (times := [one.time for one in left if self._present.titled(repo.name, one.title)])
        }
        if new := [repo for repo in starts if repo.name not in self._neighbours]:
            self._neighbours |= {trail.name: trail for trail in open_trails(self.board, new)}
        return {self._neighbours[repo.name]: start for repo, start in starts.items()}

    def _happening(self, event: Event) -> Happening:
        action, ref = event.action, self._canonical(event.ref)
        happening = Happening(event.moment.timestamp(), action, ref, event.title, WTODO)
        happening.agent, happening.text = event.agent, event.text
        if event.to:
            happening.ref, happening.old_ref = self._canonical(event.to), ref
        if action == Action.EDIT:
            happening.old_title = event.was
        return happening

    def _canonical(self, ref: Ref) -> Ref:
        """A repo that was renamed may keep its old name as an alias."""
        name, _, key = ref.partition("#")
        repo = self.board.workspace.find_repo(name)
        return Ref.of(repo.name, key) if repo else ref
