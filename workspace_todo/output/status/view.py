"""`status`: what needs the user, what is urgent, what is in progress and by whom, the goals, and each repo."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from workspace_todo.model import Task
from workspace_todo.output.common.needs import add_needs, need_data
from workspace_todo.output.common.page import Page
from workspace_todo.output.common.repos import repo_data
from workspace_todo.output.common.task_json import task_data
from workspace_todo.output.common.view import Data, View
from workspace_todo.output.status.progress import add_goals, add_repos
from workspace_todo.output.status.today import add_attention, add_work, add_workers
from workspace_todo.sessions.focus.marks import old_marks
from workspace_todo.sessions.focus.workers import Worker, workers
from workspace_todo.sessions.needs.gather import needs_you
from workspace_todo.sessions.needs.model import Need
from workspace_todo.system import clock
from workspace_todo.tasks.claims import active_tasks, claim_on
from workspace_todo.tasks.overview import Goal, RepoStatus, goals, survey, with_marks_as_open
from workspace_todo.tasks.query import in_sources
from workspace_todo.tasks.readiness import Attention
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo

_MOST_NEEDS_OF_A_KIND = 5


@dataclass
class StatusView(View):
    task_set: TaskSet
    needs: list[Need]
    attention: list[Attention]
    active: list[Task]
    """Without the old marks."""
    old_marks: list[Task]
    workers: list[Worker]
    goals: list[Goal]
    repos: list[RepoStatus]
    with_idle: bool
    """Whether an idle repo gets a row of its own."""

    def data(self) -> Data:
        return {
            "root": self.task_set.workspace.root,
            "needs_you": [need_data(need) for need in self.needs],
            "attention": [task_data(self.task_set, task) | {"reason": reason} for task, reason in self.attention],
            "agents": [_worker_data(worker) for worker in self.workers],
            "old_marks": [task.ref for task in self.old_marks],
            "repos": [repo_data(self.task_set, status) for status in self.repos],
            "goals": [goal._asdict() | {"task": task_data(self.task_set, goal.task)} for goal in self.goals],
        }

    def page(self) -> Page:
        task_set = self.task_set
        page = Page()
        add_needs(page, self.needs, most_of_a_kind=_MOST_NEEDS_OF_A_KIND)
        add_attention(page, task_set, self.attention)
        add_work(page, task_set, self.active, self.old_marks)
        add_workers(page, task_set, self.workers)
        add_goals(page, self.goals)
        marks_by_file = Counter(task_set.file_of(task) for task in self.old_marks)
        repos = self.repos
        if marks_by_file:
            repos = [with_marks_as_open(status, marks_by_file) for status in repos]
        add_repos(page, task_set, repos, with_idle=self.with_idle)
        return page.explaining_inferred()


def status_of(
    task_set: TaskSet, repos: list[Repo], *, sources: Sequence[str] = (), git: bool = True, with_idle: bool = False
) -> StatusView:
    statuses = survey(task_set, repos, git=git, sources=sources)
    names = {repo.name for repo in repos}
    active = [
        task
        for task in active_tasks(task_set)
        if task.repo in names and in_sources(task_set.file_of(task).source, sources)
    ]
    old = _old_marks(task_set, active) if git else set()
    covers_all = len(repos) == len(task_set.workspace.repos)
    files = [source.file for status in statuses for source in status.sources]
    everyone = workers(task_set)
    return StatusView(
        task_set,
        needs=needs_you(task_set, statuses, everyone, sources=sources, git=git),
        attention=task_set.readiness.attention(files),
        active=[task for task in active if task not in old],
        old_marks=[task for task in active if task in old],
        workers=[worker for worker in everyone if covers_all or worker.repo in names],
        goals=[goal for goal in goals(task_set) if goal.task.repo in names],
        repos=statuses,
        with_idle=with_idle,
    )


def _old_marks(task_set: TaskSet, active: list[Task]) -> set[Task]:
    """Asks git only about the repos that have an active task which nobody has claimed."""
    unclaimed = {task.repo for task in active if not claim_on(task_set, task)}
    if not unclaimed:
        return set()
    return set(old_marks(task_set, map(task_set.workspace.repo, unclaimed)))


def _worker_data(worker: Worker) -> Data:
    return {
        "agent": worker.agent,
        "harness": worker.harness,
        "repo": worker.repo,
        "basis": worker.basis,
        "refs": [task.ref for task in worker.tasks],
        "session": worker.session,
        "branch": worker.branch,
        "running": worker.running,
        "waits_for": worker.wait.awaited if worker.wait else None,
        "seen": (clock.now() - timedelta(seconds=worker.silent_for)).isoformat(timespec="seconds"),
    }
