"""What to do next: the ready leaf tasks, best first, each with the reason for its place."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from workspace_todo.model import State, Task
from workspace_todo.operations.next.involvement import CallersWork, Involvement
from workspace_todo.operations.next.plans import Nearness, SourceOrder
from workspace_todo.operations.next.reasons import Prospect, reason_for
from workspace_todo.operations.next.urgency import Urgencies
from workspace_todo.sessions.focus.focus import session_lead
from workspace_todo.sessions.focus.lead import Lead
from workspace_todo.tasks.task_set import TaskSet

_NEVER = "9"
"""Sorts after any date."""


class Pick(NamedTuple):
    task: Task
    reason: str


class _SortKey(NamedTuple):
    """The order of `next`. An earlier field outweighs all later ones, and the lesser value wins."""

    is_dormant: bool
    sure_involvement: Involvement
    """A mark that nobody claims does not count here."""
    started_order: int
    is_a_guess: bool
    due_by_today: str
    involvement: Involvement
    is_not_priority_0: bool
    due_soon: str
    serves_no_goal: bool
    nearness: Nearness
    priority: float
    due: str
    minus_unblocked: int
    is_no_sequel: bool
    turn: int
    """How many tasks of its own repo are ahead of it, so that repos take turns."""
    repo_order: int
    source: str
    plan_positions: list[int]


class _Peers(NamedTuple):
    """What ordinary tasks share if nothing but plan order sets them apart."""

    repo: str
    source: str
    is_a_guess: bool
    priority: int | None
    has_guessed_priority: bool


class Ranking:
    def __init__(self, task_set: TaskSet, lead: Lead | None) -> None:
        self._task_set = task_set
        self._repo_order = {repo.name: position for position, repo in enumerate(task_set.workspace.repos)}
        self._work = CallersWork(task_set, lead)
        self._sources = SourceOrder(task_set, lead, [*self._work.started, *filter(None, [self._work.last])])
        self._urgencies = Urgencies(task_set)

    def best(self, candidates: Iterable[Task], limit: int) -> list[Pick]:
        prospects = self._prospects(self._contenders(candidates, limit))
        keys = {task: self._rank(prospect) for task, prospect in prospects.items()}
        best = _shared_among_repos(keys, limit)
        return [Pick(task, reason_for(self._task_set, self._work, prospects[task])) for task in best]

    def _contenders(self, candidates: Iterable[Task], limit: int) -> list[Task]:
        """Every ready task that is not ordinary, and the first few of each group of ordinary ones.

        Ranking all of 10,000 tasks would take eight times as long.
        """
        found = []
        ordinary: dict[_Peers, list[Task]] = {}
        for task in candidates:
            if self._is_ordinary(task):
                peers = _Peers(task.repo, task.source, task.inferred, task.priority, task.has_guessed_priority)
                ordinary.setdefault(peers, []).append(task)
            elif self._is_ready(task):
                found.append(task)
        for tasks in ordinary.values():
            found += islice(filter(self._is_ready, sorted(tasks, key=self._plan_positions)), limit)
        return found

    def _is_ordinary(self, task: Task) -> bool:
        """Whether nothing sets it apart but what `_Peers` holds, and its place."""
        if task.due or task.state != State.OPEN or task in self._special:
            return False
        parent = self._task_set.parent(task)
        return parent is None or (parent.priority is None and self._is_ordinary(parent))

    @cached_property
    def _special(self) -> set[Task]:
        return {*self._work.tasks_concerned(), *self._task_set.dependencies.awaited, *self._goal_of}

    def _is_ready(self, task: Task) -> bool:
        task_set = self._task_set
        if not task.unfinished or task_set.is_hidden(task) or task in self._work.taken:
            return False
        steps = task_set.file_of(task).children.get(task.key, ())
        has_open_steps = any(step.unfinished and not task_set.is_hidden(step) for step in steps)
        return not (has_open_steps or task_set.dependencies.is_blocked(task) or task_set.readiness.hold_on(task))

    @cached_property
    def _goal_of(self) -> dict[Task, Task]:
        """For each step of a live goal, that goal. A goal is live unless it is on hold or hidden."""
        task_set = self._task_set
        meta_todo = task_set.main_file(task_set.workspace.inbox)
        waiters = [
            task
            for task in task_set.listed(meta_todo)
            if task_set.dependencies.is_blocked(task) and not task_set.readiness.hold_on(task)
        ]
        return {step: task_set.top(waiter) for step, waiter in task_set.dependencies.awaited_by(waiters).items()}

    def _prospects(self, tasks: list[Task]) -> dict[Task, Prospect]:
        unblocks = self._task_set.dependencies.count_unblocked_by(tasks)
        dormant_places = self._dormant_places(tasks)
        return {
            task: Prospect(
                task,
                involvement=self._work.involvement(task),
                urgency=self._urgencies.of(task),
                unblocks=unblocks[task],
                goal=self._goal_of.get(task),
                why_current=self._sources.why_current(self._task_set.file_of(task)),
                dormant_place=dormant_places.get(task),
            )
            for task in tasks
        }

    def _dormant_places(self, tasks: list[Task]) -> dict[Task, str]:
        """For each task that comes last, its dormant repo or plan. What is due, or what live work awaits, does not."""
        task_set = self._task_set
        waiters = [task for task in task_set.dependencies.blocked_tasks if not task_set.is_hidden(task)]
        repos = {task.repo for task in [*tasks, *waiters]} - {self._work.repo}
        # Within one repo, its dormancy changes no order, and is not worth asking git.
        spans_repos = len({task.repo for task in tasks}) > 1
        dormant_repos = task_set.activity.dormant(map(task_set.workspace.repo, repos)) if spans_repos else set()

        def place_of(task: Task) -> str | None:
            file = task_set.file_of(task)
            if task_set.is_dormant(file) and not self._sources.why_current(file):
                return task.source
            return task.repo if task.repo in dormant_repos and task not in self._work.started else None

        awaited = task_set.dependencies.awaited_by(waiter for waiter in waiters if not place_of(waiter))
        places = {}
        for task in tasks:
            is_wanted = task in awaited or task_set.readiness.is_due_soon(self._urgencies.of(task).due)
            if not is_wanted and (place := place_of(task)):
                places[task] = place
        return places

    def _rank(self, prospect: Prospect) -> _SortKey:
        task, involvement, readiness = prospect.task, prospect.involvement, self._task_set.readiness
        due = prospect.urgency.due or _NEVER
        return _SortKey(
            is_dormant=prospect.dormant_place is not None,
            sure_involvement=Involvement.FREE if involvement is Involvement.MARKED else involvement,
            started_order=self._work.started.get(task, 0),
            is_a_guess=task.inferred,
            due_by_today=due if due <= readiness.today else _NEVER,
            involvement=involvement,
            is_not_priority_0=prospect.urgency.priority_rank != 0,
            due_soon=due if readiness.is_due_soon(due) else _NEVER,
            serves_no_goal=prospect.goal is None,
            nearness=self._sources.nearness(self._task_set.file_of(task)),
            priority=prospect.urgency.priority_rank,
            due=due,
            minus_unblocked=-prospect.unblocks,
            is_no_sequel=self._work.prequel(task) is None,
            turn=0,
            repo_order=self._repo_order[task.repo],
            source=task.source,
            plan_positions=self._plan_positions(task),
        )

    def _plan_positions(self, task: Task) -> list[int]:
        return [self._task_set.plan_position(member) for member in [*self._task_set.ancestors(task), task]]


def _shared_among_repos(keys: dict[Task, _SortKey], limit: int) -> list[Task]:
    """The best tasks, in order. A repo gets more than half of the places only if the others have too few to offer.

    A task never gives its place up to a guess, or to one that is dormant, unless it is such a task itself.
    """
    ahead: Counter[str] = Counter()
    in_turn = {}
    for task in sorted(keys, key=keys.__getitem__):
        in_turn[task] = keys[task]._replace(turn=ahead[task.repo])
        ahead[task.repo] += 1

    def claim_to_a_place(task: Task) -> tuple[object, ...]:
        key = in_turn[task]
        is_a_far_guess = key.is_a_guess and key.sure_involvement >= Involvement.FREE
        is_beyond_its_share = 2 * key.turn >= limit
        return key.is_dormant, is_a_far_guess, is_beyond_its_share, key

    return sorted(sorted(in_turn, key=claim_to_a_place)[:limit], key=in_turn.__getitem__)


def best_ready(task_set: TaskSet, candidates: Iterable[Task], limit: int) -> list[Pick]:
    return Ranking(task_set, session_lead(task_set)).best(candidates, limit)
