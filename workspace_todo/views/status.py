"""`status`: what is in progress, the goals, and each repo."""

from collections.abc import Sequence
from typing import NamedTuple

from workspace_todo.board.board import Board
from workspace_todo.board.claims import active_tasks, claim_on
from workspace_todo.board.overview import Goal, RepoStatus, goals, survey
from workspace_todo.board.query import in_sources
from workspace_todo.model import Task
from workspace_todo.render.data import Data, repo_data, task_data
from workspace_todo.render.page import Page
from workspace_todo.render.status import MOST_ACTIVE, status_page
from workspace_todo.workspace.model import Repo


class Status(NamedTuple):
    board: Board
    active: list[Task]
    goals: list[Goal]
    repos: list[RepoStatus]
    with_idle: bool
    """An idle repo gets a row of its own."""
    asks_git: bool

    def data(self) -> Data:
        return {
            "root": self.board.workspace.root,
            "repos": [repo_data(self.board, status) for status in self.repos],
            "goals": [goal._asdict() | {"task": task_data(self.board, goal.task)} for goal in self.goals],
        }

    def page(self) -> Page:
        return status_page(self.board, self.active, self._old_marks(), self.goals, self.repos, idle=self.with_idle)

    def _old_marks(self) -> dict[Task, str]:
        """With their ages. Git is asked only about the repos whose marks are shown."""
        unclaimed = {task.repo for task in self.active[:MOST_ACTIVE] if not claim_on(self.board, task)}
        if not (unclaimed and self.asks_git):
            return {}
        from workspace_todo.focus.marks import age_of_mark, is_recent, unclaimed_marks

        marks = unclaimed_marks(self.board, map(self.board.workspace.repo, unclaimed))
        return {task: age_of_mark(marked) for task, marked in marks.items() if not is_recent(marked)}


def status_of(
    board: Board, repos: list[Repo], *, sources: Sequence[str] = (), git: bool = True, with_idle: bool = False
) -> Status:
    statuses = survey(board, repos, git=git, sources=sources)
    names = {repo.name for repo in repos}
    active = [
        task for task in active_tasks(board) if task.repo in names and in_sources(board.file_of(task).source, sources)
    ]
    return Status(board, active, [goal for goal in goals(board) if goal.task.repo in names], statuses, with_idle, git)
