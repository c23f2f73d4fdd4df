"""Which logged entry of a task explains which observed one.

A change that wtodo made shows twice: in the log, and in the file. The log knows better who made it and when, so the
observed entry is dropped, and hands its commit to the logged one.
"""

from bisect import bisect_left, bisect_right
from collections import deque
from typing import NamedTuple

from workspace_todo.history.model import ALWAYS, CLOCK_SLACK, OUTCOMES, HistoryEntry, Place, place_of
from workspace_todo.model import UNFINISHED, Action, State

# For each kind of change in a file, the logged actions that can cause it. Changes of state have a rule of their own.
_CAUSES = {
    Action.ADD: (Action.ADD, Action.MOVE, Action.RESTORE, Action.RENAME),
    Action.REMOVE: (Action.PRUNE, Action.MOVE, Action.RENAME),
    Action.ARCHIVE: (Action.ARCHIVE,),
    Action.RESTORE: (Action.RESTORE,),
    Action.EDIT: (Action.EDIT, Action.CONVERT, Action.NOTE, Action.MOVE, Action.RENAME),
    Action.RENAME: (Action.RENAME, Action.RENUMBER, Action.CONVERT, Action.MOVE, Action.EDIT),
    Action.NOTE: (Action.NOTE, Action.CONTEXT, Action.DECISION, Action.EDIT, Action.MOVE, Action.RENUMBER),
}
_JUST_AFTER = 1e-4


class Matched(NamedTuple):
    unexplained: list[HistoryEntry]
    """The observed entries that nothing in the log explains."""
    causes: list[HistoryEntry]
    """The logged entries that explain one."""


class _LoggedState(NamedTuple):
    time: float
    state: State
    cause: HistoryEntry


def match(logged: list[HistoryEntry], observed: list[HistoryEntry]) -> Matched:
    """Both are the entries of one task, oldest first."""
    if not logged:
        return Matched(observed, [])
    explainer = _Explainer(logged, observed)
    # Each with the position, among the observed entries, at which it was met.
    unexplained: dict[HistoryEntry, int] = {}
    used: dict[HistoryEntry, int] = {}
    brought_by_wtodo = False
    for position, change in enumerate(observed):
        causes = explainer.causes_of(change)
        for cause in causes:
            used.setdefault(cause, position)
            if not cause.commit:
                cause.commit, cause.uncommitted = change.commit, change.uncommitted or cause.uncommitted
        if change.action is Action.ADD:
            brought_by_wtodo = bool(causes) and causes[0].action is not Action.ADD
        came_along = brought_by_wtodo and explainer.arrived_as_it_left(change)
        if not causes and not came_along:
            unexplained[change] = position
            explainer.note_made_by_hand(change)
    for change, position in unexplained.items():
        if change.commit and change.action is not Action.ADD:
            _place_within_its_second(change, position, logged, used)
    return Matched(list(unexplained), list(used))


class _Explainer:
    """Asked about each observed entry in turn."""

    def __init__(self, logged: list[HistoryEntry], observed: list[HistoryEntry]) -> None:
        self._logged = logged
        self._states = _states_left_by(logged)
        self._removals = [change for change in observed if change.action is Action.REMOVE]
        self._places_seen = {change.place for change in observed}
        self._unused: dict[tuple[Place, Action], deque[HistoryEntry]] = {}
        """By place and kind of change, the logged entries that could still explain one."""
        self._state_set_by_hand: dict[str, float] = {}
        """By repo, when that last happened. No earlier logged entry explains a later state."""

    def causes_of(self, change: HistoryEntry) -> list[HistoryEntry]:
        if change.action in OUTCOMES:
            return self._cause_of_state(change)
        kind = (change.place, change.action)
        if kind not in self._unused:
            self._unused[kind] = deque(entry for entry in self._logged if self._could_explain(entry, change))
        return _take_those_before(self._unused[kind], change)

    def note_made_by_hand(self, change: HistoryEntry) -> None:
        if change.action in OUTCOMES:
            self._state_set_by_hand[change.repo] = change.time

    def arrived_as_it_left(self, change: HistoryEntry) -> bool:
        """Whether this only shows the state that the task had elsewhere. A deleted one gets its old state back."""
        if change.old_ref is not None:
            return False
        removal = min(self._removals, key=lambda removal: abs(removal.time - change.time), default=None)
        return removal is None or removal.state in (change.state, State.DELETED)

    def _cause_of_state(self, change: HistoryEntry) -> list[HistoryEntry]:
        """A file shows only the state that the last logged entry before it left."""
        not_before = self._state_set_by_hand.get(change.repo, ALWAYS)
        for moment in (change.time, change.recorded):
            first_later = bisect_right(self._states, moment, key=lambda logged: logged.time)
            end_of_slack = bisect_right(self._states, moment + CLOCK_SLACK, key=lambda logged: logged.time)
            for logged in self._states[max(first_later - 1, 0) : end_of_slack]:
                if logged.time > not_before and logged.state == change.state:
                    return [logged.cause]
        return []

    def _could_explain(self, entry: HistoryEntry, change: HistoryEntry) -> bool:
        if entry.action not in _CAUSES[change.action]:
            return False
        if change.action is Action.REMOVE:
            return place_of(entry.old_name.ref) == change.place
        # The task may have gone to another source by hand, before any version of the first could show it.
        went_unseen = entry.repo == change.repo and entry.place not in self._places_seen
        if entry.place != change.place and not went_unseen:
            return False
        # A new title may look like one task leaving and another arriving, but never like an arrival alone.
        is_renamed_arrival = change.action is Action.ADD and entry.action is Action.RENAME
        return bool(self._removals) or not is_renamed_arrival


def _states_left_by(logged: list[HistoryEntry]) -> list[_LoggedState]:
    states: list[_LoggedState] = []
    for entry in logged:
        undeletes = entry.action is Action.RESTORE and bool(states) and states[-1].state is State.DELETED
        if entry.action in OUTCOMES:
            states.append(_LoggedState(entry.time, OUTCOMES[entry.action], entry))
        elif undeletes and len(states) > 1 and states[-2].state not in UNFINISHED:
            states.append(states[-2]._replace(time=entry.time))  # it had ended before it was deleted
        elif undeletes:
            states.append(_LoggedState(entry.time, State.OPEN, entry))
    return states


def _take_those_before(unused: deque[HistoryEntry], change: HistoryEntry) -> list[HistoryEntry]:
    """One commit sums up every entry before it. Those that came before a rebase wait for the commit that is theirs."""
    causes: list[HistoryEntry] = []
    for moment in (change.time, change.recorded):
        while unused and unused[0].time <= moment + CLOCK_SLACK:
            causes.append(unused.popleft())
            if causes[-1].time >= moment:
                return causes  # the next one may belong to another commit of the same second
        if causes:
            break
    return causes


def _place_within_its_second(
    change: HistoryEntry, position: int, logged: list[HistoryEntry], used: dict[HistoryEntry, int]
) -> None:
    """A commit names only its second. A logged entry of that second came first, unless a later version shows it."""
    start = bisect_left(logged, change.time, key=lambda entry: entry.time)
    end = bisect_left(logged, change.time + 1, key=lambda entry: entry.time)
    if earlier := [entry.time for entry in logged[start:end] if used.get(entry, 0) <= position]:
        change.time = max(earlier) + _JUST_AFTER
