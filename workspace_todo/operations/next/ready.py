"""What to do next: the ready leaf tasks, best first, each with the reason for its place."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import IntEnum, auto
from functools import cached_property
from itertools import groupby, islice
from typing import NamedTuple

from workspace_todo.model import State, Task
from workspace_todo.operations.next.plans import Nearness, SourceOrder
from workspace_todo.operations.next.urgency import Urgencies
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


class _SortKey(NamedTuple):
    """The order of `next`. An earlier field outweighs all later ones, and the lesser value wins."""

    is_dormant: bool
    sure_involvement: Involvement
    """A mark that nobody claims does not count here."""
    started_order: int
    due_by_today: str
    involvement: Involvement
    is_not_priority_0: bool
    nearness: Nearness
    priority: float
    due: str
    minus_unblocked: int
    is_no_sequel: bool
    repo_order: int
    source: str
    plan_positions: list[tuple[int, ...]]


class _Peers(NamedTuple):
    """What ordinary tasks share if nothing but plan order sets them apart."""

    repo_order: int
    source: str
    priority: int | None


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
        """The ready tasks that could be among the best. It must keep every task that `_rank` would put there.

        Ranking all of 10,000 tasks would take eight times as long. Those of other sources than the main file are
        looked at only if they could matter.
        """
        near: list[Task] = []
        far: list[Task] = []
        special = {*self._started, *self._offered, *self._families, *self._urgencies.inheriting}
        for file, tasks in groupby(candidates, key=self._task_set.file_of):
            if not file.source.name or file.repo.name == self._repo or self._sources.why_current(file):
                near += tasks
                continue
            for task in tasks:
                may_be_urgent = task.due or task.priority == 0 or task.parent or task.state != State.OPEN
                if may_be_urgent or task in special:
                    near.append(task)
                else:
                    far.append(task)
        found = list(self._contenders_among(near, limit))
        ahead_of_far = [task for task in found if not task.source and (not task.parent or self._is_ordinary(task))]
        if len(ahead_of_far) < limit:
            found += self._contenders_among(far, limit)
        return found

    def _contenders_among(self, candidates: list[Task], limit: int) -> Iterator[Task]:
        """Every ready task that is not ordinary, and the first few of each group of ordinary ones."""
        ordinary: dict[_Peers, list[Task]] = {}
        for task in candidates:
            if self._is_ordinary(task):
                repo_order = -1 if task.repo == self._repo else self._repo_order[task.repo]
                source = f"{task.repo}#{task.source}" if task.source else ""
                ordinary.setdefault(_Peers(repo_order, source, task.priority), []).append(task)
            elif self._is_ready(task):
                yield task
        found: Counter[tuple[str, int | None]] = Counter()
        for peers in sorted(ordinary, key=lambda peers: peers.repo_order):
            if found[peers.source, peers.priority] < limit:
                in_plan_order = sorted(ordinary[peers], key=self._plan_positions)
                first = list(islice(filter(self._is_ready, in_plan_order), limit))
                found[peers.source, peers.priority] += len(first)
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

    def _rank(self, task: Task, unblocks: int) -> _SortKey:
        line = [*self._task_set.ancestors(task), task]
        nearness = self._sources.nearness(self._task_set.file_of(task))
        urgency = self._urgencies.of(task)
        due = urgency.due or _NEVER
        involvement = self._involvement(line)
        return _SortKey(
            is_dormant=nearness is Nearness.DORMANT,
            sure_involvement=Involvement.FREE if involvement is Involvement.MARKED else involvement,
            started_order=self._started.get(task, 0),
            due_by_today=due if due <= self._today else _NEVER,
            involvement=involvement,
            is_not_priority_0=urgency.priority != 0,
            nearness=nearness,
            priority=urgency.priority_rank,
            due=due,
            minus_unblocked=-unblocks,
            is_no_sequel=self._prequel(line) is None,
            repo_order=self._repo_order[task.repo],
            source=task.source,
            plan_positions=self._plan_positions(task),
        )

    def _reason(self, task: Task, unblocks: int) -> str:
        line = [*self._task_set.ancestors(task), task]
        file = self._task_set.file_of(task)
        reasons = [self._why_involved(line)]
        if task in self._stale:
            reasons.append(f"the claim of {self._stale[task].agent} is stale")
        reasons += [self._why_due(task), self._sources.why_current(file)]
        if self._task_set.is_dormant(file):
            reasons.append(f"nothing else is ready, though nobody has touched {task.source} for long")
        reasons.append(self._why_urgent(task))
        if unblocks:
            reasons.append(f"it unblocks {unblocks} {'task' if unblocks == 1 else 'tasks'}")
        if prequel := self._prequel(line):
            reasons.append(f"it follows {prequel.ref}, your last work")
        if self._has_finished_steps(task):
            reasons.append(f"its steps are finished, so `wtodo done {task.ref}` may be all it needs")
        return ", ".join(reason for reason in reasons if reason) or "first in plan order"

    def _why_involved(self, line: list[Task]) -> str | None:
        repo = line[0].repo
        next_step = f"the next step of {line[0].ref}, which you are working on"
        by_involvement = {
            Involvement.STARTED: "you already started it",
            Involvement.STEP_OF_STARTED: next_step,
            Involvement.SAME_FAMILY: next_step,
            Involvement.SAME_REPO: f"this session is working in {repo}",
            Involvement.OFFERED_IN_SAME_REPO: f"it is marked in progress, and this session is working in {repo}",
            Involvement.OFFERED: "it is marked in progress",
            Involvement.MARKED: "it is marked in progress",
        }
        return by_involvement.get(self._involvement(line))

    def _why_due(self, task: Task) -> str | None:
        urgency = self._urgencies.of(task)
        if not urgency.due:
            return None
        if urgency.due < self._today:
            when = f"overdue since {urgency.due}"
        elif urgency.due == self._today:
            when = "due today"
        else:
            when = f"due {urgency.due}"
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
