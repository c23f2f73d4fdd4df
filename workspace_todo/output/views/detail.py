"""`show`: one repo, or one task."""

from collections.abc import Sequence
from typing import NamedTuple

from workspace_todo.history.timing import time_and_journal
from workspace_todo.model import Task
from workspace_todo.output.data import Data, repo_data, tasks_data
from workspace_todo.output.detail import task_page
from workspace_todo.output.page import Page
from workspace_todo.output.repo import repo_page
from workspace_todo.tasks.events import Event
from workspace_todo.tasks.overview import RepoStatus, survey
from workspace_todo.tasks.refs import repo_or_task
from workspace_todo.tasks.task_set import Board


class RepoDetail(NamedTuple):
    board: Board
    status: RepoStatus
    tasks: list[Task]
    comments: int | None
    """How many TODO and FIXME comments its code has. None if git cannot say."""
    in_full: bool

    def data(self) -> Data:
        return {
            "tasks": tasks_data(self.board, self.tasks),
            "repo": repo_data(self.board, self.status),
            "uncounted": sum(source.file.uncounted for source in self.status.sources),
            "comments": self.comments,
        }

    def page(self) -> Page:
        return repo_page(self.board, self.status, self.tasks, self.comments, in_full=self.in_full)


class TaskDetail(NamedTuple):
    board: Board
    task: Task
    seconds: float
    """Spent on it and its subtasks."""
    journal: list[Event]
    """Every working context that it has had."""

    def data(self) -> Data:
        board, task = self.board, self.task
        return {
            "tasks": tasks_data(board, board.family(task)),
            "ancestors": tasks_data(board, board.ancestors(task)),
            "blocked_by": [{"ref": t.ref, "problem": t.problem} for t in board.dependencies.blockers(task)],
            "seconds": round(self.seconds),
            "journal": [{"time": event.time, "agent": event.agent, "text": event.text} for event in self.journal],
        }

    def page(self) -> Page:
        return task_page(self.board, self.task, self.seconds, self.journal)


def detail_of(
    board: Board, typed: str, *, everything: bool = False, sources: Sequence[str] = ()
) -> RepoDetail | TaskDetail:
    """`everything` includes a repo's archived and deleted tasks, and the sources that would be folded."""
    found = repo_or_task(board, typed)
    if isinstance(found, Task):
        return TaskDetail(board, found, *time_and_journal(board, found))
    main, *others = board.files_of(found)
    if main.error and not others:
        raise main.error.at(f"{found.name} cannot be read")
    (status,) = survey(board, [found], sources=sources)
    files = (source.file for source in status.sources if everything or not source.folded)
    tasks = [task for file in files for task in board.listed(file) if everything or not task.put_away]
    (comments,) = board.comments_in([found])
    number = comments.total if found.is_checkout or comments.total else None
    return RepoDetail(board, status, tasks, None if comments.error else number, everything or bool(sources))
