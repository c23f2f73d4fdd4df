"""Putting one task's entries in order, with each thing told once and by its right name."""

from dataclasses import replace
from datetime import date, datetime, time

from workspace_todo.history.matching import match
from workspace_todo.history.model import (
    ALWAYS,
    ENDINGS,
    NEVER,
    OUTCOMES,
    HistoryEntry,
    Origin,
    Place,
    TaskHistory,
    place_of,
)
from workspace_todo.model import ACTION_FOR_STATE, Action, State, Task

_JUST_BEFORE = 0.001
_STATE_ACTIONS = (*OUTCOMES, Action.RESTORE)
_CHANGES_OF_PLACE = (Action.MOVE, Action.PRUNE, Action.RESTORE)


def arrange(history: TaskHistory, *, is_pruned: bool, pushed_only: bool) -> float:
    """Rewrite the history's entries. Returns the time of the oldest logged one that explains a change."""
    logged = [entry for entry in history.entries if entry.is_logged]
    unexplained, causes = match(logged, [entry for entry in history.entries if not entry.is_logged])
    if pushed_only:
        logged = [entry for entry in logged if entry.commit]
    logged = _without_renames_of_repairs(logged)
    _add_before_all_else(logged, unexplained)
    entries = _without_repeats(_in_order(logged, unexplained))
    _name_moves(entries)
    if is_pruned and history.task:
        _name_pruning(entries, history.task)
    _backdate_endings(entries)
    history.entries = entries
    return min((cause.time for cause in causes), default=NEVER)


def _without_renames_of_repairs(logged: list[HistoryEntry]) -> list[HistoryEntry]:
    """A repair logs a new ref twice: as a `rename`, which forwards the old one, and as a `renumber`, which says why."""
    repairs = {(entry.time, entry.ref) for entry in logged if entry.action is Action.RENUMBER}
    return [entry for entry in logged if entry.action is not Action.RENAME or (entry.time, entry.ref) not in repairs]


def _add_before_all_else(logged: list[HistoryEntry], observed: list[HistoryEntry]) -> None:
    """A task that was written by hand may be worked on with wtodo before any commit shows it."""
    if not (logged and observed):
        return
    first_logged, first_observed = logged[0], observed[0]
    was_added_by_hand = first_observed.action is Action.ADD and first_logged.action is not Action.ADD
    is_same_place = first_observed.place == place_of(first_logged.old_name.ref)
    if was_added_by_hand and is_same_place and first_logged.time < first_observed.time:
        first_observed.time, first_observed.estimated = first_logged.time - _JUST_BEFORE, True


def _in_order(logged: list[HistoryEntry], observed: list[HistoryEntry]) -> list[HistoryEntry]:
    """By time, except that what git puts in order stays so, whatever the commits' clocks say."""
    sort_times = {entry: entry.time for entry in logged}
    latest: dict[Place, float] = {}
    for entry in observed:
        sort_times[entry] = latest[entry.place] = max(entry.time, latest.get(entry.place, ALWAYS))
    return sorted(sort_times, key=lambda entry: sort_times[entry])


def _without_repeats(entries: list[HistoryEntry]) -> list[HistoryEntry]:
    """Drops a second adding or ticking in a row, which comes of a merge whose sides both did it, or of bad clocks."""
    kept: dict[HistoryEntry, None] = {}
    last_state: HistoryEntry | None = None
    last_presence: dict[Place, HistoryEntry] = {}  # by place, the latest add or remove
    for entry in entries:
        sets_state = entry.action in _STATE_ACTIONS
        sets_presence = entry.action in (Action.ADD, Action.REMOVE)
        earlier = last_state if sets_state else None
        if sets_presence:
            earlier = last_presence.get(entry.place)
        if earlier and _result_of(earlier) == _result_of(entry):
            if not entry.is_logged:
                earlier.commit = earlier.commit or entry.commit
                continue
            if not earlier.is_logged:
                entry.commit = entry.commit or earlier.commit
                del kept[earlier]
        kept[entry] = None
        if entry.action in _CHANGES_OF_PLACE:
            last_presence.clear()
        if sets_state:
            last_state = entry
        elif sets_presence:
            last_presence[entry.place] = entry
    return list(kept)


def _result_of(entry: HistoryEntry) -> State | Action:
    """`stop` and `reopen` both leave a task open."""
    return OUTCOMES.get(entry.action, entry.action)


def _name_moves(entries: list[HistoryEntry]) -> None:
    """A removal from one source, with an addition to another at about that time, is one move."""
    for removal in [entry for entry in entries if entry.action is Action.REMOVE]:
        arrivals = [entry for entry in entries if entry.action is Action.ADD and removal.may_have_led_to(entry)]
        if arrival := min(arrivals, key=lambda entry: abs(entry.time - removal.time), default=None):
            arrival.action, arrival.old_ref = Action.MOVE, removal.ref
            brought_along = [entry for entry in entries if _shows_state_on_arrival(entry, arrival, removal.state)]
            entries[:] = [entry for entry in entries if entry is not removal and entry not in brought_along]


def _shows_state_on_arrival(entry: HistoryEntry, arrival: HistoryEntry, state: State | None) -> bool:
    """A task that arrives ticked looks as if it had been ticked there."""
    is_first_sight = not entry.is_logged and entry.old_ref is None and entry.ref == arrival.ref
    return is_first_sight and entry.action in OUTCOMES and entry.state == state


def _name_pruning(entries: list[HistoryEntry], task: Task) -> None:
    """The task is in an archive of pruned tasks, so it did not vanish, and it may have ended since the last commit."""
    if not entries or entries[-1].action is not Action.REMOVE:
        return
    removal, ending = entries[-1], ACTION_FOR_STATE.get(task.state)
    if ending in ENDINGS and removal.removes_unfinished and not any(entry.action is ending for entry in entries):
        entries.insert(-1, replace(removal, action=ending, state=task.state, closed=task.closed))
    removal.action, removal.state = Action.PRUNE, task.state


def _backdate_endings(entries: list[HistoryEntry]) -> None:
    """Moves each ending back to the date on its task's line. A task is often committed days after it was ticked."""
    for previous, entry in zip([None, *entries], entries, strict=False):
        if not (entry.closed and entry.action in ENDINGS):
            continue
        moment, moving = _end_of(entry.closed), [entry]
        if previous and previous.action is Action.ADD and previous.time == entry.time:
            moving.append(previous)  # it first appeared already ended
        elif previous and entry.origin is not Origin.FILE:
            moment = max(moment, previous.time)
        if moment < entry.time:
            for one in moving:
                one.time, one.estimated = moment, True


def _end_of(day: str) -> float:
    try:
        return datetime.combine(date.fromisoformat(day), time(23, 59, 59)).timestamp()
    except (ValueError, OverflowError, OSError):
        return NEVER
