"""Time spent on tasks, worked out from the starts and stops in the event log."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from itertools import pairwise

from workspace_todo.model import Action, Ref, Task
from workspace_todo.system import clock
from workspace_todo.tasks.claims import FORGOTTEN_AFTER, claim_on
from workspace_todo.tasks.events import Event, read_events
from workspace_todo.tasks.ledger import ENDS_A_CLAIM
from workspace_todo.tasks.task_set import TaskSet

GROUPINGS = ("task", "repo", "agent", "day")
CREDIT_FOR_A_GAP = timedelta(hours=1)
"""What is counted of a silence longer than FORGOTTEN_AFTER."""


@dataclass
class Stint:
    """One agent's time on one task, from a start to a stop."""

    ref: Ref
    title: str
    agent: str
    family: Ref
    moments: list[datetime] = field(default_factory=list)
    """Its start, each sign of activity, and its end."""
    running: bool = False

    @property
    def forgotten(self) -> bool:
        return any((later - earlier).total_seconds() > FORGOTTEN_AFTER for earlier, later in pairwise(self.moments))

    def worked(self, since: datetime | None = None) -> Iterator[tuple[datetime, datetime]]:
        for start, end in pairwise(self.moments):
            if (end - start).total_seconds() > FORGOTTEN_AFTER:
                end = start + CREDIT_FOR_A_GAP
            start = max(start, since or start)
            if end > start:  # not so when the clock was set back
                yield start, end


def stints_of(task_set: TaskSet, events: list[Event]) -> list[Stint]:
    """Each under its task's present ref."""
    stints: list[Stint] = []
    by_ref: dict[Ref, list[Stint]] = {}
    running: dict[Ref, Stint] = {}
    for event in events:
        action, ref, moment = event.action, event.ref, event.moment
        family = event.family or ref
        for stint in running.values():
            if stint.family == family or stint.ref == ref:
                stint.moments.append(moment)
        if action in ENDS_A_CLAIM:
            if running.pop(ref, None) is None and (old := _started_as(task_set, running, ref)):
                running.pop(old).moments.append(moment)
        elif action == Action.START:
            running[ref] = Stint(ref, event.title, event.agent, family, [moment])
            stints.append(running[ref])
            by_ref.setdefault(ref, []).append(running[ref])
        elif target := event.to:
            for stint in by_ref.pop(ref, []):
                stint.ref, stint.family = target, family
                by_ref.setdefault(target, []).append(stint)
            if ref in running:
                running[target] = running.pop(ref)
    for stint in stints:
        stint.ref = task_set.renumbered(stint.ref, stint.title)
    for stint in running.values():
        # A task that was ticked by hand has no stop. It counts until its last event.
        if (task := task_set.at(stint.ref)) and claim_on(task_set, task):
            stint.running = True
            stint.moments.append(clock.now())
    return stints


def _started_as(task_set: TaskSet, running: dict[Ref, Stint], ref: Ref) -> Ref | None:
    """The ref under which a task was started, if a merge has renumbered it since."""
    return next((old for old, stint in running.items() if task_set.renumbered(old, stint.title) == ref), None)


def seconds_in(stints: list[Stint], since: datetime | None = None) -> float:
    return sum((end - start).total_seconds() for start, end in _without_overlap(stints, since))


def totals(stints: list[Stint], grouping: str, since: datetime | None = None) -> dict[str, float]:
    """Seconds by task, repo, agent or local day. The largest first, but days in order."""
    sums: dict[str, float] = {}
    if grouping == "day":
        for start, end in _without_overlap(stints, since):
            while start < end:
                day = start.astimezone().date()
                midnight = datetime.combine(day + timedelta(days=1), time()).astimezone()
                sums[day.isoformat()] = sums.get(day.isoformat(), 0) + (min(end, midnight) - start).total_seconds()
                start = midnight
        return dict(sorted(sums.items()))
    groups: dict[str, list[Stint]] = {}
    for stint in stints:
        key = {"task": stint.ref, "repo": stint.ref.repo, "agent": stint.agent}[grouping]
        groups.setdefault(key, []).append(stint)
    sums = {key: seconds_in(group, since) for key, group in groups.items()}
    return {key: sums[key] for key in sorted(sums, key=sums.__getitem__, reverse=True) if sums[key]}


def _without_overlap(stints: list[Stint], since: datetime | None) -> Iterator[tuple[datetime, datetime]]:
    """An agent with a task and its subtask both running works an hour in an hour, not two."""
    reached: dict[str, datetime] = {}
    for start, end, agent in sorted((*span, stint.agent) for stint in stints for span in stint.worked(since)):
        start = max(start, reached.get(agent, start))
        if end > start:
            reached[agent] = end
            yield start, end


def time_and_contexts(task_set: TaskSet, task: Task) -> tuple[float, list[Event]]:
    """The seconds spent on a task and its subtasks, and every working context that it has had, under any ref."""
    task_set.files([task_set.repo_of(task)])
    events, refs = read_events(task_set.context), {member.ref for member in task_set.family(task)}
    contexts = (event for event in events if event.action == Action.CONTEXT)
    own = [event for event in contexts if task.ref in (event.ref, *task_set.ledger.forward(event.ref))]
    return seconds_in([stint for stint in stints_of(task_set, events) if stint.ref in refs]), own
