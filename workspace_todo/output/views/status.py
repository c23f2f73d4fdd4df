"""`status`: what needs attention, what is in progress and by whom, the goals, and each repo."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from workspace_todo.model import Task
from workspace_todo.output.data import Data, repo_data, task_data
from workspace_todo.output.page import Page
from workspace_todo.output.status import add_goals, add_repos
from workspace_todo.output.today import add_attention, add_work, add_workers
from workspace_todo.sessions.focus.marks import old_marks
from workspace_todo.sessions.focus.workers import Worker, workers
from workspace_todo.system import clock
from workspace_todo.tasks.claims import active_tasks, claim_on
from workspace_todo.tasks.overview import Goal, RepoStatus, goals, survey, with_marks_as_open
from workspace_todo.tasks.query import in_sources
from workspace_todo.tasks.readiness import Attention
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo


class Status(NamedTuple):
    task_set: TaskSet
    attention: list[Attention]
    active: list[Task]
    """Without the old marks."""
    old_marks: list[Task]
    workers: list[Worker]
    goals: list[Goal]
    repos: list[RepoStatus]
    with_idle: bool
    """An idle repo gets a row of its own."""

    def data(self) -> Data:
        return {
            "root": self.task_set.workspace.root,
            "attention": [task_data(self.task_set, task) | {"reason": reason} for task, reason in self.attention],
            "agents": [_worker_data(worker) for worker in self.workers],
            "old_marks": [task.ref for task in self.old_marks],
            "repos": [repo_data(self.task_set, status) for status in self.repos],
            "goals": [goal._asdict() | {"task": task_data(self.task_set, goal.task)} for goal in self.goals],
        }

    def page(self) -> Page:
        page, task_set = Page(), self.task_set
        add_attention(page, task_set, self.attention)
        add_work(page, task_set, self.active, self.old_marks)
        add_workers(page, task_set, self.workers)
        add_goals(page, self.goals)
        marks = Counter(map(task_set.file_of, self.old_marks))
        repos = [with_marks_as_open(status, marks) for status in self.repos] if marks else self.repos
        add_repos(page, task_set, repos, idle=self.with_idle)
        return page.explaining_inferred()


def status_of(
    task_set: TaskSet, repos: list[Repo], *, sources: Sequence[str] = (), git: bool = True, with_idle: bool = False
) -> Status:
    statuses = survey(task_set, repos, git=git, sources=sources)
    names = {repo.name for repo in repos}
    active = [
        task
        for task in active_tasks(task_set)
        if task.repo in names and in_sources(task_set.file_of(task).source, sources)
    ]
    old = _old_marks(task_set, active) if git else set()
    covers_all = len(repos) == len(task_set.workspace.repos)
    return Status(
        task_set,
        task_set.readiness.attention(source.file for status in statuses for source in status.sources),
        [task for task in active if task not in old],
        [task for task in active if task in old],
        [worker for worker in workers(task_set) if covers_all or worker.repo in names],
        [goal for goal in goals(task_set) if goal.task.repo in names],
        statuses,
        with_idle,
    )


def _old_marks(task_set: TaskSet, active: list[Task]) -> set[Task]:
    if not (unclaimed := {task.repo for task in active if not claim_on(task_set, task)}):
        return set()
    return set(old_marks(task_set, map(task_set.workspace.repo, unclaimed)))


def _worker_data(worker: Worker) -> Data:
    return {
        "agent": worker.agent,
        "harness": worker.harness,
        "repo": worker.repo,
        "basis": worker.basis,
        "refs": [task.ref for task in worker.tasks],
        "running": worker.running,
        "seen": (clock.now() - timedelta(seconds=worker.silent_for)).isoformat(timespec="seconds"),
    }
