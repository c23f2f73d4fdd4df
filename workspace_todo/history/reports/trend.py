"""Open and finished tasks day by day, worked out backwards from today's counts."""

from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple

from workspace_todo.history.model import OUTCOMES, TaskHistory
from workspace_todo.history.reports.model import Point
from workspace_todo.model import UNFINISHED, Action, Ref, State

SHORTEST = timedelta(days=29)
_MOST_POINTS = 120
_STATE_BEFORE = {Action.ADD: None, Action.REOPEN: State.DONE, Action.RESTORE: State.DELETED}


class _StateChange(NamedTuple):
    """None is the state of a task that the report does not cover."""

    time: float
    before: State | None
    after: State | None


def trend(
    histories: list[TaskHistory], is_covered: Callable[[Ref], bool], open_now: int, first: date, last: date
) -> list[Point]:
    """A point for the end of each day, or of every few days in a long period."""
    opened: Counter[date] = Counter()
    finished: Counter[date] = Counter()
    for history in histories:
        for moment, before, after in _state_changes(history, is_covered):
            day = min(datetime.fromtimestamp(max(moment, 86400)).date(), last)
            if after in UNFINISHED:
                opened[day] += 1
            if before in UNFINISHED:
                opened[day] -= 1
            if after == State.DONE:
                finished[day] += 1
            elif before == State.DONE and after in UNFINISHED:
                finished[day] -= 1
    first = max(first, min([*opened, last - SHORTEST]) - timedelta(days=1))
    days = [first + timedelta(days=number) for number in range((last - first).days + 1)]
    unfinished, done = open_now - sum(opened[day] for day in days), 0
    points = []
    for day in days:
        unfinished, done = unfinished + opened[day], done + finished[day]
        points.append(Point(day, max(unfinished, 0), max(done, 0)))
    step = len(points) // _MOST_POINTS + 1
    first_kept = (len(points) - 1) % step  # so that the last day is among them
    return points[first_kept::step]


def _state_changes(history: TaskHistory, is_covered: Callable[[Ref], bool]) -> Iterator[_StateChange]:
    story = history.entries
    if history.task is None and not history.last(Action.REMOVE):
        return  # the log knows it, but no file that was read
    telling = next((one for one in story if one.action in (*OUTCOMES, *_STATE_BEFORE)), None)
    state = _STATE_BEFORE.get(telling.action, State.OPEN) if telling else history.state
    counted = state if is_covered(story[0].old_ref or story[0].ref) else None
    for entry in story:
        if entry.action in (Action.ADD, Action.RESTORE):
            state = State.OPEN if state in (None, State.DELETED) else state
        state = OUTCOMES.get(entry.action, state)
        if entry is story[-1] and history.task:
            state = None if history.task.archived and history.state in UNFINISHED else history.state
        elif entry.action == Action.REMOVE and state in UNFINISHED:
            state = None
        now = state if is_covered(entry.ref) else None
        if now != counted:
            yield _StateChange(entry.time, counted, now)
        counted = now
