"""Making one story of what the event log says about a task and what its file shows, with each thing told once."""

from bisect import bisect_left, bisect_right
from collections import deque
from dataclasses import replace
from typing import NamedTuple

from workspace_todo.history.model import ENDINGS, FILE, OUTCOMES, WTODO, Happening, Thread
from workspace_todo.history.threads import MOVE_WITHIN
from workspace_todo.history.trail import end_of
from workspace_todo.model import UNFINISHED, Action, State
from workspace_todo.todofile.differences import ACTION_FOR_STATE

_SLACK = 2
"""Git keeps whole seconds, and so do some file systems."""
_STATE_EVENTS = (*OUTCOMES, Action.RESTORE)
# The events that leave each kind of trace in a file.
_CAUSES = {
    "add": ("add", "move", "restore", "rename"),
    "remove": ("prune", "move", "rename"),
    "archive": ("archive",),
    "restore": ("restore",),
    "edit": ("edit", "convert", "note", "move", "rename"),
    "rename": ("rename", "renumber", "convert", "move", "edit"),
    "note": ("note", "context", "decision", "edit", "move", "renumber"),
}


class _Step(NamedTuple):
    time: float
    state: State
    cause: Happening


def join(thread: Thread, *, pruned: bool, pushed_only: bool) -> float:
    """Rewrite the thread's happenings in the order of time. Returns the time of the oldest event that was matched.

    A change that an event explains is told by that event, which knows better who made it and when.
    """
    events = [happening for happening in thread.happenings if happening.source == WTODO]
    seen = [happening for happening in thread.happenings if happening.source != WTODO]
    unexplained, matched = _match(events, seen) if events else (seen, [])
    if pushed_only:
        events = [event for event in events if event.commit]
    # A repair logs a new ref twice: as a `rename`, which forwards the old one, and as a `renumber`, which says why.
    repairs = {(event.time, event.ref) for event in events if event.action == Action.RENUMBER}
    events = [event for event in events if event.action != Action.RENAME or (event.time, event.ref) not in repairs]
    story = _without_repeats(_in_order(events, unexplained))
    _name_moves(story)
    if pruned:
        _name_pruning(story, thread)
    _backdate(story)
    thread.happenings = story
    return min((event.time for event in matched), default=float("inf"))


def _match(events: list[Happening], seen: list[Happening]) -> tuple[list[Happening], list[Happening]]:
    """The changes that no event explains, and the events that explain one."""
    unexplained: dict[Happening, int] = {}
    matched: dict[Happening, int] = {}
    states = _states_left_by(events)
    waiting: dict[tuple[str, str], deque[Happening]] = {}
    by_hand: dict[str, float] = {}
    removals = [change for change in seen if change.action == Action.REMOVE]
    carried = False
    for place, change in enumerate(seen):
        if change.action in OUTCOMES:
            causes = _state_cause(states, change, by_hand.get(change.repo, float("-inf")))
        else:
            if (kind := (change.repo, change.action)) not in waiting:
                waiting[kind] = deque(event for event in events if _could_explain(event, change, bool(removals)))
            causes = _take_causes(waiting[kind], change)
        for cause in causes:
            if not cause.commit:
                cause.commit, cause.uncommitted = change.commit, change.uncommitted or cause.uncommitted
            matched.setdefault(cause, place)
        if change.action == Action.ADD:
            carried = bool(causes) and causes[0].action != Action.ADD
        if not causes and not (carried and _arrived_as_it_left(change, removals)):
            unexplained[change] = place
            if change.action in OUTCOMES:
                by_hand[change.repo] = change.time
    for change, place in unexplained.items():
        # A commit names only its second. An event of that second came first, unless a later version shows it.
        if change.commit and change.action != Action.ADD:
            start, end = (bisect_left(events, change.time + n, key=lambda event: event.time) for n in (0, 1))
            earlier = [event.time + 1e-4 for event in events[start:end] if matched.get(event, 0) <= place]
            change.time = max(earlier, default=change.time)
    return list(unexplained), list(matched)


def _arrived_as_it_left(arrival: Happening, removals: list[Happening]) -> bool:
    """For a task that wtodo brought from elsewhere. A deleted one gets its earlier state back."""
    left = min(removals, key=lambda removal: abs(removal.time - arrival.time), default=None)
    return arrival.old_ref is None and (left is None or left.state in (arrival.state, State.DELETED))


def _states_left_by(events: list[Happening]) -> list[_Step]:
    steps: list[_Step] = []
    for event in events:
        if event.action in OUTCOMES:
            steps.append(_Step(event.time, OUTCOMES[event.action], event))
        elif event.action == Action.RESTORE and steps and steps[-1].state == State.DELETED:
            ended = steps[1:] and steps[-2].state not in UNFINISHED
            steps.append(steps[-2]._replace(time=event.time) if ended else _Step(event.time, State.OPEN, event))
    return steps


def _state_cause(steps: list[_Step], change: Happening, last_by_hand: float) -> list[Happening]:
    """A file shows only what the last event before it left."""
    for moment in (change.time, change.recorded):
        start = bisect_right(steps, moment, key=lambda step: step.time)
        end = bisect_right(steps, moment + _SLACK, key=lambda step: step.time)
        for step in steps[max(start - 1, 0) : end]:
            if step.time > last_by_hand and step.state == change.state:
                return [step.cause]
    return []


def _could_explain(event: Happening, change: Happening, ever_removed: bool) -> bool:
    if event.action not in _CAUSES[change.action]:
        return False
    if change.action == Action.REMOVE:
        return (event.old_ref or event.ref).repo == change.repo
    # A new title may look like one task leaving and another arriving.
    return event.repo == change.repo and (ever_removed or (change.action, event.action) != (Action.ADD, Action.RENAME))


def _take_causes(waiting: deque[Happening], change: Happening) -> list[Happening]:
    """One commit sums up every event before it. Those that came before a rebase wait for the commit that is theirs."""
    causes: list[Happening] = []
    for moment in (change.time, change.recorded):
        while waiting and waiting[0].time <= moment + _SLACK:
            causes.append(waiting.popleft())
            if causes[-1].time >= moment:
                return causes  # the next one may belong to another commit of the same second
        if causes:
            break
    return causes


def _in_order(events: list[Happening], seen: list[Happening]) -> list[Happening]:
    """By time, except that what git puts in order stays so, and that nothing happens to a task before it is added."""
    places: dict[Happening, float] = {event: event.time for event in events}
    latest: dict[str, float] = {}
    first = next((change for change in seen if change.action == Action.ADD), None)
    for change in seen:
        if change is first is seen[0] and events and events[0].time < change.time and events[0].action != Action.ADD:
            change.time, change.estimated = events[0].time - 0.001, True
        latest[change.repo] = places[change] = max(change.time, latest.get(change.repo, change.time))
    return sorted(places, key=places.__getitem__)


def _without_repeats(story: list[Happening]) -> list[Happening]:
    """A task cannot be added twice or ticked twice. Both sides of a merge did it, or clocks disagree."""
    kept: dict[Happening, None] = {}
    last: dict[str, Happening] = {}
    for happening in story:
        action = happening.action
        facet = "state" if action in _STATE_EVENTS else happening.repo if action in (Action.ADD, Action.REMOVE) else ""
        earlier = last.get(facet) if facet else None
        repeats = earlier is not None and OUTCOMES.get(earlier.action, earlier.action) == OUTCOMES.get(action, action)
        if earlier and repeats and happening.source != WTODO:
            earlier.commit = earlier.commit or happening.commit
            continue
        if earlier and repeats and earlier.source != WTODO:
            happening.commit = happening.commit or earlier.commit
            del kept[earlier]
        if action in (Action.MOVE, Action.PRUNE, Action.RESTORE):
            last = {"state": last["state"]} if "state" in last else {}
        kept[happening], last[facet] = None, happening
    return list(kept)


def _name_moves(story: list[Happening]) -> None:
    for leaving in [happening for happening in story if happening.action == Action.REMOVE]:
        arrivals = [
            happening for happening in story if happening.action == Action.ADD and happening.repo != leaving.repo
        ]
        arrival = min(arrivals, key=lambda happening: abs(happening.time - leaving.time), default=None)
        if arrival and abs(arrival.time - leaving.time) <= MOVE_WITHIN:
            arrival.action, arrival.old_ref = Action.MOVE, leaving.ref
            story.remove(leaving)


def _name_pruning(story: list[Happening], thread: Thread) -> None:
    """The task is in an archive of pruned tasks, so it did not vanish, and it may have ended since the last commit."""
    leaving = story[-1] if story else None
    if leaving and leaving.action == Action.REMOVE and thread.task:
        ended = ACTION_FOR_STATE.get(thread.task.state)
        told = any(happening.action == ended for happening in story)
        if leaving.state in UNFINISHED and ended in ENDINGS and not told:
            story.insert(-1, replace(leaving, action=ended, state=thread.task.state, closed=thread.task.closed))
        leaving.action, leaving.state = Action.PRUNE, thread.task.state


def _backdate(story: list[Happening]) -> None:
    """A task is often committed days after it was ticked. The date on its line is then the better evidence."""
    for place, happening in enumerate(story):
        if happening.closed and happening.action in ENDINGS:
            earlier = story[place - 1] if place else None
            day = end_of(happening.closed)
            together = earlier is not None and earlier.action == Action.ADD and earlier.time == happening.time
            if earlier and not together and happening.source != FILE:
                day = max(day, earlier.time)
            if day < happening.time:
                for one in story[place - together : place + 1]:
                    one.time, one.estimated = day, True
