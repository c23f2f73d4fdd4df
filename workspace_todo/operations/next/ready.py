"""What to do next: the ready leaf tasks, best first, each with the reason for its place."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import IntEnum, auto
from functools import cached_property
from itertools import groupby, islice
from typing import Any, NamedTuple

from workspace_todo.model import State, Task
from workspace_todo.operations.next.plans import Nearness, SourceOrder
from workspace_todo.operations.next.urgency import NO_PRIORITY, Urgencies
from workspace_todo.sessions.focus.focus import session_lead
from workspace_todo.sessions.focus.lead import Basis, Lead
from workspace_todo.sessions.focus.marks import is_recent, unclaimed_marks
from workspace_todo.system import clock
from workspace_todo.tasks.claims import claimed_tasks, finished_elsewhere, is_stale
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import INBOX

_NEVER = "9"
"""Sorts after any date."""


class Involvement(IntEnum):
    """How near a task is to the caller's work. The nearest comes first."""

    STARTED = auto()
    STEP_OF_STARTED = auto()
    SAME_FAMILY = auto()
    OFFERED_IN_SAME_REPO = auto()
    SAME_REPO = auto()
    """In the repo that the session edits or reads."""
    OFFERED = auto()
    """Started by the same agent outside this session."""
    MARKED = auto()
    """Marked lately, and claimed by nobody. It may be anyone's, so it gives way to what is due."""
    FREE = auto()
    STEP_OF_ANOTHERS = auto()


class Pick(NamedTuple):
    task: Task
    reason: str


class Ranking:
    def __init__(self, task_set: TaskSet, lead: Lead | None) -> None:
        self._task_set = task_set
        self._today = clock.today().isoformat()
        self._repo_order = {repo.name: position for position, repo in enumerate(task_set.workspace.repos)}
        self._repo = lead.repo if lead and lead.basis in (Basis.EDITS, Basis.READS) else None
        actor, claims = task_set.actor, claimed_tasks(task_set)
        own = [task for task, claim in claims if actor.owns(claim.agent, claim.session)]
        has_moved_on = lead is not None and any(task.repo != INBOX for task in lead.left_open)
        self._started = {} if has_moved_on else {task: order for order, task in enumerate(own)}
        on_offer = {task.ref for task in lead.active_tasks if task.agent == actor.agent} if lead else set()
        anothers = {task: claim for task, claim in claims if not actor.owns(claim.agent, claim.session)}
        self._offered = {task for task in anothers if task.ref in on_offer}
        self._stale = {task: claim for task, claim in anothers.items() if is_stale(task_set, claim)}
        self._taken = (anothers.keys() - self._offered - self._stale.keys()) | finished_elsewhere(task_set).keys()
        self._families = {task_set.top(task) for task in self._started}
        last_work = task_set.ledger.last_work_of(actor.agent, actor.session)
        last = task_set.follow(last_work.ref) if last_work else None
        self._sequels = task_set.dependencies.needing(last) if last else {}
        self._sources = SourceOrder(task_set, lead, [*self._started, *filter(None, [last])])
        self._urgencies = Urgencies(task_set)
        self._marks_by_repo: dict[str, dict[Task, float]] = {}

    def best(self, candidates: Iterable[Task], limit: int) -> list[Pick]:
        contenders = self._contenders(candidates, limit)
        unblocks = self._task_set.dependencies.count_unblocked_by(contenders)
        best = heapq.nsmallest(limit, contenders, key=lambda task: self._rank(task, unblocks[task]))
        return [Pick(task, self._reason(task, unblocks[task])) for task in best]

    def _contenders(self, candidates: Iterable[Task], limit: int) -> list[Task]:
        """The ready tasks that could be among the best. Other sources are looked at only if they could matter."""
        near: list[Task] = []
        far: list[Task] = []
        special = {*self._started, *self._offered, *self._families, *self._urgencies.inheriting}
        for file, tasks in groupby(candidates, key=self._task_set.file_of):
            if not file.source.name or file.repo.name == self._repo or self._sources.why_current(file):
                near += tasks
                continue
            for task in tasks:
                may_be_urgent = task.due or task.priority == 0 or task.parent or task.state != State.OPEN
                (near if may_be_urgent or task in special else far).append(task)
        found = list(self._contenders_among(near, limit))
        in_main_files = (task for task in found if not task.source)
        ahead = sum(not task.parent or self._is_ordinary(task) for task in in_main_files) if far else 0
        return found if ahead >= limit else [*found, *self._contenders_among(far, limit)]

    def _contenders_among(self, candidates: list[Task], limit: int) -> Iterator[Task]:
        """Most are set apart by plan order alone, and need no rank."""
        ordinary: dict[tuple[int, str, int | None], list[Task]] = {}
        for task in candidates:
            if self._is_ordinary(task):
                place = -1 if task.repo == self._repo else self._repo_order[task.repo]
                source = task.source and f"{task.repo}#{task.source}"
                ordinary.setdefault((place, source, task.priority), []).append(task)
            elif self._is_ready(task):
                yield task
        found: Counter[tuple[str, int | None]] = Counter()
        for (_, source, priority), tasks in sorted(ordinary.items(), key=lambda group: group[0][0]):
            if found[source, priority] < limit:
                first = list(islice(filter(self._is_ready, sorted(tasks, key=self._plan_positions)), limit))
                found[source, priority] += len(first)
                yield from first

    def _is_ordinary(self, task: Task) -> bool:
        """Nothing sets it apart but its own priority and its place."""
        if task.due or task.state != State.OPEN or task in self._special:
            return False
        parent = self._task_set.parent(task) if task.parent else None
        return parent is None or (parent.priority is None and self._is_ordinary(parent))

    @cached_property
    def _special(self) -> set[Task]:
        own = {*self._started, *self._offered, *self._families, *self._sequels}
        return {*own, *self._taken, *self._task_set.dependencies.awaited}

    def _plan_positions(self, task: Task) -> list[tuple[int, ...]]:
        return [self._task_set.plan_position(member) for member in [*self._task_set.ancestors(task), task]]

    def _is_ready(self, task: Task) -> bool:
        if not task.unfinished or task in self._taken or self._task_set.dependencies.is_blocked(task):
            return False
        has_open_steps = any(child.unfinished for child in self._task_set.file_of(task).children.get(task.key, ()))
        return not has_open_steps and self._task_set.readiness.hold_on(task) is None

    def _rank(self, task: Task, unblocks: int) -> tuple[Any, ...]:
        line = [*self._task_set.ancestors(task), task] if task.parent else [task]
        nearness = self._sources.nearness(self._task_set.file_of(task))
        urgency = self._urgencies.of(task)
        due = urgency.due or _NEVER
        involvement = self._involvement(line)
        return (
            nearness is Nearness.DORMANT,
            Involvement.FREE if involvement is Involvement.MARKED else involvement,
            self._started.get(task, 0),
            due if due <= self._today else _NEVER,
            involvement,
            urgency.priority != 0,
            nearness,
            NO_PRIORITY if urgency.priority is None else urgency.priority,
            due,
            -unblocks,
            not self._prequel(line),
            self._repo_order[task.repo],
            task.source,
            self._plan_positions(task),
        )

    def _reason(self, task: Task, unblocks: int) -> str:
        line, file = [*self._task_set.ancestors(task), task], self._task_set.file_of(task)
        prequel = self._prequel(line)
        next_step = f"the next step of {line[0].ref}, which you are working on"
        by_involvement = {
            Involvement.STARTED: "you already started it",
            Involvement.STEP_OF_STARTED: next_step,
            Involvement.SAME_FAMILY: next_step,
            Involvement.SAME_REPO: f"this session is working in {task.repo}",
            Involvement.OFFERED_IN_SAME_REPO: f"it is marked in progress, and this session is working in {task.repo}",
            Involvement.OFFERED: "it is marked in progress",
            Involvement.MARKED: "it is marked in progress",
        }
        reasons = [
            by_involvement.get(self._involvement(line)),
            task in self._stale and f"the claim of {self._stale[task].agent} is stale",
            self._why_due(task),
            self._sources.why_current(file),
            self._task_set.is_dormant(file)
            and f"nothing else is ready, though nobody has touched {task.source} for long",
            self._why_urgent(task),
            unblocks and f"it unblocks {unblocks} {'task' if unblocks == 1 else 'tasks'}",
            prequel and f"it follows {prequel.ref}, your last work",
            self._has_finished_steps(task)
            and f"its steps are finished, so `wtodo done {task.ref}` may be all it needs",
        ]
        return ", ".join(reason for reason in reasons if reason) or "first in plan order"

    def _why_due(self, task: Task) -> str | None:
        urgency = self._urgencies.of(task)
        if not (due := urgency.due):
            return None
        when = "due today" if due == self._today else f"overdue since {due}" if due < self._today else f"due {due}"
        return f"{urgency.due_from.ref} waits for it and is {when}" if urgency.due_from else when

    def _why_urgent(self, task: Task) -> str | None:
        urgency = self._urgencies.of(task)
        if urgency.priority is None:
            return None
        if urgency.priority_from is None or urgency.priority_from is urgency.due_from:
            return f"priority {urgency.priority}"
        return f"priority {urgency.priority} from {urgency.priority_from.ref}, which waits for it"

    def _has_finished_steps(self, task: Task) -> bool:
        """Of a ready task. A goal's steps are what it waited for."""
        return bool(self._task_set.children(task) or (task.repo == INBOX and self._task_set.dependencies.of(task)))

    def _involvement(self, line: list[Task]) -> Involvement:
        task = line[-1]
        if task in self._started:
            return Involvement.STARTED
        if any(member in self._started for member in line):
            return Involvement.STEP_OF_STARTED
        if any(member in self._taken for member in line):
            return Involvement.STEP_OF_ANOTHERS
        if line[0] in self._families:
            return Involvement.SAME_FAMILY
        is_offered = not self._offered.isdisjoint(line)
        is_marked = is_offered or any(map(self._was_marked_lately, line))
        if task.repo == self._repo:
            return Involvement.OFFERED_IN_SAME_REPO if is_marked else Involvement.SAME_REPO
        if is_offered:
            return Involvement.OFFERED
        return Involvement.MARKED if is_marked else Involvement.FREE

    def _was_marked_lately(self, task: Task) -> bool:
        if task.state != State.ACTIVE:
            return False
        if task.repo not in self._marks_by_repo:
            self._marks_by_repo[task.repo] = unclaimed_marks(self._task_set, [self._task_set.repo_of(task)])
        return is_recent(self._marks_by_repo[task.repo].get(task, 0.0))

    def _prequel(self, line: list[Task]) -> Task | None:
        """The part of the caller's last work that this task was waiting for."""
        return next((self._sequels[member] for member in line if member in self._sequels), None)


def best_ready(task_set: TaskSet, candidates: Iterable[Task], limit: int) -> list[Pick]:
    return Ranking(task_set, session_lead(task_set)).best(candidates, limit)
