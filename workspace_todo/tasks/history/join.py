"""Making one story of what the event log says about a task and what its file shows, with each thing told once."""

from bisect import bisect_right
from dataclasses import replace

from workspace_todo.tasks.history.model import ENDINGS, FILE, OUTCOMES, WTODO, Happening, Thread, repo_of
from workspace_todo.tasks.history.threads import MOVE_WITHIN
from workspace_todo.tasks.history.trail import end_of
from workspace_todo.todofile.differences import ACTION_FOR_STATE
from workspace_todo.todofile.model import UNFINISHED

_SLACK = 2
"""Git keeps whole seconds, and so do some file systems."""
_STATE_EVENTS = (*OUTCOMES, "restore")
# The events that leave each kind of trace in a file.
_CAUSES = {
    "add": ("add", "move", "restore", "rename"),
    "remove": ("prune", "move", "rename"),
    "archive": ("archive",),
    "restore": ("restore",),
    "edit": ("edit", "convert", "note", "move", "rename"),
    "rename": ("rename", "convert", "move", "edit"),
    "note": ("note", "context", "decision", "edit", "move"),
}


def join(thread: Thread, *, pruned: bool, pushed_only: bool) -> float:
    """Rewrite the thread's happenings in the order of time. Returns the time of the oldest event that was matched.

    A change that an event explains is told by that event, which knows better who made it and when.
    """
    events = [happening for happening in thread.happenings if happening.source == WTODO]
    seen = [happening for happening in thread.happenings if happening.source != WTODO]
    unexplained, matched = _match(events, seen) if events else (seen, [])
    if pushed_only:
        events = [event for event in events if event.commit]
    story = _without_repeats(_in_order(events, unexplained))
    _name_moves(story)
    if pruned:
        _name_pruning(story, thread)
    _backdate(story)
    thread.happenings = story
    return min((event.time for event in matched), default=float("inf"))


def _match(events: list[Happening], seen: list[Happening]) -> tuple[list[Happening], list[Happening]]:
    unexplained, matched = [], []
    state_events = [event for event in events if event.action in _STATE_EVENTS]
    floors: dict[str, float] = {}
    used: set[tuple[Happening, str]] = set()
    removals = [change for change in seen if change.action == "remove"]
    carried = False
    for change in seen:
        facet = "state" if change.action in OUTCOMES else change.action
        floor = floors.get(facet, float("-inf"))
        if facet == "state":
            causes = _state_cause(state_events, change, floor)
        else:
            causes = [e for e in events if e.time > floor and (e, facet) not in used and _explains(e, change, removals)]
            causes = causes[:1] if facet in ("add", "remove") else causes
        for cause in causes:
            used.add((cause, facet))
            if not cause.commit:
                cause.commit, cause.uncommitted = change.commit, change.uncommitted or cause.uncommitted
        if facet == "add":
            carried = bool(causes) and causes[0].action != "add"
        matched += causes
        # A task that wtodo brought from elsewhere arrives in the state that it had there.
        arrived_so = carried and change.old_ref is None and all(left.state == change.state for left in removals)
        if not causes and not arrived_so:
            unexplained.append(change)
            floors[facet] = change.time - _SLACK * (facet != "state")
    return unexplained, matched


def _state_cause(events: list[Happening], change: Happening, floor: float) -> list[Happening]:
    """A file shows only what the last event before it left."""
    for moment in (change.time, change.recorded):
        end = bisect_right(events, moment + _SLACK, key=lambda event: event.time)
        start = bisect_right(events, moment, key=lambda event: event.time)
        for event in events[max(start - 1, 0) : end]:
            if event.time > floor and OUTCOMES.get(event.action, change.state) == change.state:
                return [event]
    return []


def _explains(event: Happening, change: Happening, removals: list[Happening]) -> bool:
    if event.action not in _CAUSES[change.action] or event.time > max(change.time, change.recorded) + _SLACK:
        return False
    if change.action == "add" and event.action != "add":
        return event.repo == change.repo and (event.action != "rename" or bool(removals))
    if change.action == "remove":
        return repo_of(event.old_ref or event.ref) == change.repo
    return True


def _in_order(events: list[Happening], seen: list[Happening]) -> list[Happening]:
    """By time, except that what git puts in order stays so, and that nothing happens to a task before it is added."""
    places: dict[Happening, float] = {event: event.time for event in events}
    latest: dict[str, float] = {}
    first = next((change for change in seen if change.action == "add"), None)
    for change in seen:
        if change is first is seen[0] and events and events[0].time < change.time and events[0].action != "add":
            change.time, change.estimated = events[0].time - 0.001, True
        # A commit was made at some point in the second that it names, so after the events of that second.
        own = change.time + (0.999 if change.commit and not change.estimated else 0)
        latest[change.repo] = places[change] = max(own, latest.get(change.repo, own))
    return sorted(places, key=places.__getitem__)


def _without_repeats(story: list[Happening]) -> list[Happening]:
    """A task cannot be added twice or ticked twice. Both sides of a merge did it, or clocks disagree."""
    kept: dict[Happening, None] = {}
    last: dict[str, Happening] = {}
    for happening in story:
        action = happening.action
        facet = "state" if action in _STATE_EVENTS else happening.repo if action in ("add", "remove") else ""
        earlier = last.get(facet) if facet else None
        repeats = earlier is not None and OUTCOMES.get(earlier.action, earlier.action) == OUTCOMES.get(action, action)
        if earlier and repeats and happening.source != WTODO:
            earlier.commit = earlier.commit or happening.commit
            continue
        if earlier and repeats and earlier.source != WTODO:
            happening.commit = happening.commit or earlier.commit
            del kept[earlier]
        if action in ("move", "prune", "restore"):
            last = {"state": last["state"]} if "state" in last else {}
        kept[happening], last[facet] = None, happening
    return list(kept)


def _name_moves(story: list[Happening]) -> None:
    for leaving in [happening for happening in story if happening.action == "remove"]:
        arrivals = [happening for happening in story if happening.action == "add" and happening.repo != leaving.repo]
        arrival = min(arrivals, key=lambda happening: abs(happening.time - leaving.time), default=None)
        if arrival and abs(arrival.time - leaving.time) <= MOVE_WITHIN:
            arrival.action, arrival.old_ref = "move", leaving.ref
            story.remove(leaving)


def _name_pruning(story: list[Happening], thread: Thread) -> None:
    """The task is in an archive of pruned tasks, so it did not vanish, and it may have ended since the last commit."""
    leaving = story[-1] if story else None
    if leaving and leaving.action == "remove" and thread.task:
        ended = ACTION_FOR_STATE.get(thread.task.state)
        told = any(happening.action == ended for happening in story)
        if leaving.state in UNFINISHED and ended in ENDINGS and not told:
            story.insert(-1, replace(leaving, action=ended, state=thread.task.state, closed=thread.task.closed))
        leaving.action, leaving.state = "prune", thread.task.state


def _backdate(story: list[Happening]) -> None:
    """A task is often committed days after it was ticked. The date on its line is then the better evidence."""
    for place, happening in enumerate(story):
        if happening.closed and happening.action in ENDINGS:
            earlier = story[place - 1] if place else None
            day = end_of(happening.closed)
            together = earlier is not None and earlier.action == "add" and earlier.time == happening.time
            if earlier and not together and happening.source != FILE:
                day = max(day, earlier.time)
            if day < happening.time:
                for one in story[place - together : place + 1]:
                    one.time, one.estimated = day, True
