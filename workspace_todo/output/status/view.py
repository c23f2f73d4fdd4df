"""`status`: what needs the user, what is urgent, what is in progress and by whom, the goals, and each repo."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from os import terminal_size

from workspace_todo.model import Task
from workspace_todo.output.common.needs import HEADING as NEEDS_YOU
from workspace_todo.output.common.needs import add_need_rows, add_needs, need_data
from workspace_todo.output.common.page import Page
from workspace_todo.output.common.repos import repo_data
from workspace_todo.output.common.task_json import task_data
from workspace_todo.output.common.view import Data, View
from workspace_todo.output.status.progress import GOALS, add_goals, add_repos, goals_table, repos_table
from workspace_todo.output.status.screen import StatusSection, fits, one_screen, some_of_each_kind
from workspace_todo.output.status.today import (
    ATTENTION,
    WORK,
    WORKERS,
    add_attention,
    add_work,
    add_workers,
    attention_table,
    work_table,
    workers_table,
)
from workspace_todo.sessions.focus.marks import old_marks
from workspace_todo.sessions.focus.workers import Worker, workers
from workspace_todo.sessions.needs.gather import needs_you
from workspace_todo.sessions.needs.model import Need
from workspace_todo.system import clock
from workspace_todo.system.text.quoting import counted
from workspace_todo.tasks.claims import active_tasks, claim_on
from workspace_todo.tasks.overview import Goal, RepoStatus, goals, survey, with_marks_as_open
from workspace_todo.tasks.query import in_sources
from workspace_todo.tasks.readiness import Attention
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo

_MOST_NEEDS_OF_A_KIND = 5
_LINES_OF_A_WARNING = 2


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
    """Whether every repo gets a row of its own, even if it is idle or the screen is full."""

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
        counts_some = any(status.counts.active for status in self._repos_as_shown)
        add_work(page, task_set, self.active, self.old_marks, has_more=counts_some)
        add_workers(page, self._other_workers)
        add_goals(page, self.goals)
        add_repos(page, task_set, self._repos_as_shown, with_idle=self.with_idle)
        return page.explaining_inferred()

    def fitted(self, page: Page, screen: terminal_size) -> Page:
        warnings = len(self.task_set.context.warnings)
        if self.with_idle or fits(page, screen, more_lines=_LINES_OF_A_WARNING * warnings):
            return page
        repos = self._repos_as_shown

        def last_line(repos_shown: int) -> str:
            rest = [counted(len(repos) - repos_shown, "more repo")]
            if warnings:
                rest.append(counted(warnings, "warning"))
            return f"{' and '.join(rest)}. `wtodo status --all` shows everything."

        shorter = one_screen(self._sections(), last_line, screen)
        shorter.counts_the_warnings = True
        return shorter

    def _sections(self) -> list[StatusSection]:
        task_set, workers, repos = self.task_set, self._other_workers, self._most_active_first()

        def needs(page: Page, number: int) -> None:
            add_need_rows(page, some_of_each_kind(self.needs, lambda need: need.kind, number))

        def attention(page: Page, number: int) -> None:
            page.table(attention_table(task_set, some_of_each_kind(self.attention, lambda one: one.reason, number)))

        def rows_of_repos(page: Page, number: int) -> None:
            page.table(repos_table(task_set, repos[:number], self._repos_as_shown, with_sources=False))

        return [
            StatusSection(NEEDS_YOU, len(self.needs), needs),
            StatusSection(ATTENTION, len(self.attention), attention),
            StatusSection(WORK, len(self.active), lambda page, n: page.table(work_table(task_set, self.active[:n]))),
            StatusSection(WORKERS, len(workers), lambda page, n: page.table(workers_table(workers[:n]))),
            StatusSection(GOALS, len(self.goals), lambda page, n: page.table(goals_table(self.goals[:n]))),
            StatusSection("", len(repos), rows_of_repos),
        ]

    def _most_active_first(self) -> list[RepoStatus]:
        """Without the idle ones. One that cannot be read comes first, since its tasks are missing everywhere."""
        busy = [status for status in self._repos_as_shown if not status.is_idle]
        last_work: dict[str, float] = {}
        if states := {status.file.repo.name: status.git for status in self.repos if status.git}:
            last_work = self.task_set.activity.last_work([status.file.repo for status in busy], states)

        def rank(status: RepoStatus) -> tuple[float, ...]:
            latest = last_work.get(status.file.repo.name, 0)
            return not status.file.error, not status.counts.active, -latest, -status.counts.open

        return sorted(busy, key=rank)

    @cached_property
    def _repos_as_shown(self) -> list[RepoStatus]:
        marks_by_file = Counter(self.task_set.file_of(task) for task in self.old_marks)
        if not marks_by_file:
            return self.repos
        return [with_marks_as_open(status, marks_by_file) for status in self.repos]

    @property
    def _other_workers(self) -> list[Worker]:
        """Callers know where they are themselves."""
        return [worker for worker in self.workers if worker.running or worker.agent != self.task_set.actor.agent]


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
