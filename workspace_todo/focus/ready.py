"""What to do next: the ready leaf tasks, best first, each with the reason for its place."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from workspace_todo import clock
from workspace_todo.board.board import Board
from workspace_todo.board.claims import claimed_tasks, finished_elsewhere, is_stale
from workspace_todo.model import State, Task, in_plan_order

_NO_PRIORITY = 2.5
"""An unmarked task ranks below a medium one, and above one that someone marked low."""
_MINE, _UNDER_MINE, _NEAR_MINE, _MARKED, _FREE, _UNDER_OTHERS = range(6)


class Pick(NamedTuple):
    task: Task
    reason: str


def best_ready(board: Board, candidates: Iterable[Task], limit: int) -> list[Pick]:
    ranking = _Ranking(board)
    best = heapq.nsmallest(limit, ranking.contenders(candidates, limit), key=ranking.rank)
    return [Pick(task, ranking.reason(task)) for task in best]


class _Ranking:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.today = clock.today().isoformat()
        self.repo_order = {repo.name: position for position, repo in enumerate(board.workspace.repos)}
        claims = claimed_tasks(board)
        self.mine = {task: order for order, (task, c) in enumerate(claims) if board.actor.owns(c.agent, c.session)}
        self.stale = {task: claim for task, claim in claims if task not in self.mine and is_stale(board, claim)}
        self.others = {task for task, _ in claims if task not in self.mine and task not in self.stale}
        self.others.update(finished_elsewhere(board))
        self.my_families = {board.top(task) for task in self.mine}
        trace = board.ledger.last_work_of(board.actor.agent, board.actor.session)
        last = board.follow(trace.ref) if trace else None
        self.sequels = board.dependencies.needing(last) if last else {}

    def contenders(self, candidates: Iterable[Task], limit: int) -> Iterator[Task]:
        """The offered tasks that could be among the best. Most are set apart by plan order alone, and need no rank."""
        special = {*self.mine, *self.others, *self.my_families, *self.sequels, *self.board.dependencies.awaited}
        ordinary: dict[tuple[int, int | None], list[Task]] = {}
        for task in candidates:
            if task.parent or task.due or task.state != State.OPEN or task in special:
                yield from [task] if self._is_offered(task) else []
            else:
                ordinary.setdefault((self.repo_order[task.repo], task.priority), []).append(task)
        found: Counter[int | None] = Counter()
        for (_, priority), tasks in sorted(ordinary.items(), key=lambda group: group[0][0]):
            if found[priority] < limit:
                first = list(islice(filter(self._is_offered, in_plan_order(tasks)), limit))
                found[priority] += len(first)
                yield from first

    def _is_offered(self, task: Task) -> bool:
        children = self.board.file_of(task).children.get(task.key)
        return (
            task.unfinished
            and task not in self.others
            and not (children and any(child.unfinished for child in children))
            and not self.board.dependencies.is_blocked(task)
        )

    def rank(self, task: Task) -> tuple[Any, ...]:
        line = [*self.board.ancestors(task), task] if task.parent else [task]
        priority = _priority(line)
        return (
            self._involvement(line),
            self.mine.get(task, 0),
            self._overdue(line) or "9",
            _NO_PRIORITY if priority is None else priority,
            -self.board.dependencies.count_unblocked_by(task),
            not self._prequel(line),
            self.repo_order[task.repo],
            [member.plan_position() for member in line],
        )

    def reason(self, task: Task) -> str:
        line = [*self.board.ancestors(task), task]
        involvement, overdue, priority = self._involvement(line), self._overdue(line), _priority(line)
        unblocks = self.board.dependencies.count_unblocked_by(task)
        reasons = [
            involvement == _MINE and "you already started it",
            involvement in (_UNDER_MINE, _NEAR_MINE) and f"the next step of {line[0].ref}, which you are working on",
            involvement == _MARKED and "it is marked in progress",
            task in self.stale and f"the claim of {self.stale[task].agent} is stale",
            overdue and f"overdue since {overdue}",
            priority is not None and f"priority {priority}",
            unblocks and f"it unblocks {unblocks} {'task' if unblocks == 1 else 'tasks'}",
            (prequel := self._prequel(line)) and f"it follows {prequel.ref}, your last work",
            self.board.children(task) and f"its steps are finished, so `wtodo done {task.ref}` may be all it needs",
        ]
        return ", ".join(reason for reason in reasons if reason) or "first in plan order"

    def _involvement(self, line: list[Task]) -> int:
        task = line[-1]
        if task in self.mine:
            return _MINE
        if self.mine and any(member in self.mine for member in line):
            return _UNDER_MINE
        if self.others and any(member in self.others for member in line):
            return _UNDER_OTHERS
        if line[0] in self.my_families:
            return _NEAR_MINE
        return _MARKED if any(member.state == State.ACTIVE and member not in self.stale for member in line) else _FREE

    def _prequel(self, line: list[Task]) -> Task | None:
        """The part of the actor's last work that this task was waiting for."""
        return next((self.sequels[member] for member in line if member in self.sequels), None)

    def _overdue(self, line: list[Task]) -> str | None:
        return min((task.due for task in line if task.due and task.due < self.today), default=None)


def _priority(line: list[Task]) -> int | None:
    """The task's own, or else its nearest ancestor's."""
    return next((task.priority for task in reversed(line) if task.priority is not None), None)
