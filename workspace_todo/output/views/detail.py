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
from workspace_todo.tasks.task_set import TaskSet


class RepoDetail(NamedTuple):
    task_set: TaskSet
    status: RepoStatus
    tasks: list[Task]
    comments: int | None
    """How many TODO and FIXME comments its code has. None if git cannot say."""
    in_full: bool

    def data(self) -> Data:
        return {
            "tasks": tasks_data(self.task_set, self.tasks),
            "repo": repo_data(self.task_set, self.status),
            "uncounted": sum(source.file.uncounted for source in self.status.sources),
            "comments": self.comments,
        }

    def page(self) -> Page:
        return repo_page(self.task_set, self.status, self.tasks, self.comments, in_full=self.in_full)


class TaskDetail(NamedTuple):
    task_set: TaskSet
    task: Task
    seconds: float
    """Spent on it and its subtasks."""
    journal: list[Event]
    """Every working context that it has had."""

    def data(self) -> Data:
        task_set, task = self.task_set, self.task
        return {
            "tasks": tasks_data(task_set, task_set.family(task)),
            "ancestors": tasks_data(task_set, task_set.ancestors(task)),
            "blocked_by": [{"ref": t.ref, "problem": t.problem} for t in task_set.dependencies.blockers(task)],
            "seconds": round(self.seconds),
            "journal": [{"time": event.time, "agent": event.agent, "text": event.text} for event in self.journal],
        }

    def page(self) -> Page:
        return task_page(self.task_set, self.task, self.seconds, self.journal)


def detail_of(
    task_set: TaskSet, typed: str, *, everything: bool = False, sources: Sequence[str] = ()
) -> RepoDetail | TaskDetail:
    """`everything` includes a repo's archived and deleted tasks, and the sources that would be folded."""
    found = repo_or_task(task_set, typed)
    if isinstance(found, Task):
        return TaskDetail(task_set, found, *time_and_journal(task_set, found))
    main, *others = task_set.files_of(found)
    if main.error and not others:
        raise main.error.at(f"{found.name} cannot be read")
    (status,) = survey(task_set, [found], sources=sources)
    files = (source.file for source in status.sources if everything or not source.folded)
    tasks = [task for file in files for task in task_set.listed(file) if everything or not task.put_away]
    (comments,) = task_set.comments_in([found])
    number = comments.total if found.is_checkout or comments.total else None
    return RepoDetail(task_set, status, tasks, None if comments.error else number, everything or bool(sources))
