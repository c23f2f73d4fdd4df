"""The sections of a report that tell how the tasks stand now."""

from collections import defaultdict
from collections.abc import Iterator

from workspace_todo.history.model import TaskHistory
from workspace_todo.history.repo_history import RepoHistory
from workspace_todo.history.reports.findings import QUIET_AFTER
from workspace_todo.history.reports.model import ReportEntry
from workspace_todo.model import Action, State, Task
from workspace_todo.sources.dormancy import dormant_before
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system import clock
from workspace_todo.tasks.claims import claim_on, claimed_tasks, is_stale
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import INBOX


def standing(
    task_set: TaskSet, repos: dict[str, RepoHistory], files: list[TaskFile], histories: list[TaskHistory]
) -> dict[str, list[ReportEntry]]:
    tasks = [task for file in files if file.unfinished for task in task_set.listed(file) if task.unfinished]
    in_progress = {task for task in tasks if task.state == State.ACTIVE}
    if any(repo.pushed_only for repo in repos.values()):
        # A claim is not pushed.
        in_progress -= {task for file in files if repos[file.repo.name].pushed_only for task in file.started_unmarked}
    else:
        in_progress |= {task for task, _ in claimed_tasks(task_set)}
        in_progress |= set(filter(task_set.branches.is_started_elsewhere, tasks))
    starts = {history.task: history.last(Action.START) for history in histories}
    active = [ReportEntry(task, starts.get(task)) for task in tasks if task in in_progress]
    return {
        "in_progress": active,
        "blocked": [ReportEntry(task) for task in tasks if task_set.dependencies.is_blocked(task)],
        "overdue": [ReportEntry(task) for task in tasks if task_set.readiness.is_overdue(task)],
        "stale": list(_stale(task_set, repos, histories, active)),
        "inbox": [ReportEntry(task) for task in tasks if _is_in_the_inbox(task_set, task)],
    }


def dormant_plans(task_set: TaskSet, repo: RepoHistory) -> set[TaskFile]:
    """Those that nobody has touched for long. Of an upstream's plans, only the commits can tell."""
    if not repo.pushed_only:
        return task_set.dormant_files(repo.repo)
    plans = [file for file in repo.files.values() if file.source.is_plan and file.unfinished]
    touched = repo.sources_committed_to(dormant_before()) if plans else set()
    return {plan for plan in plans if plan.source.name not in touched}


def _is_in_the_inbox(task_set: TaskSet, task: Task) -> bool:
    """The meta-TODO's other tasks are goals, which wait for work in the repos."""
    is_on_top = task.repo == INBOX and not (task.source or task.parent)
    return is_on_top and not any(map(task_set.dependencies.of, task_set.family(task)))


def _stale(
    task_set: TaskSet, repos: dict[str, RepoHistory], histories: list[TaskHistory], active: list[ReportEntry]
) -> Iterator[ReportEntry]:
    """Those in whose family nothing has happened for days, or for as long as a claim lasts."""
    now = clock.now().timestamp()
    touched: dict[Task, float] = defaultdict(float)
    for history in histories:
        if history.task:
            top = task_set.top(history.task)
            touched[top] = max(touched[top], *(news.time for news in history.entries))
    for item in active:
        latest = touched[task_set.top(item.task)]
        if claim := claim_on(task_set, item.task):
            if is_stale(task_set, claim) and now - latest > task_set.workspace.stale_after:
                yield item
            continue
        repo, file = repos[item.task.repo], task_set.file_of(item.task)
        # Without git, an edit by hand leaves no trace but the time of the file.
        if not repo.is_traced(file):
            latest = max(latest, repo.modified(file, item.task.key))
        if now - latest > QUIET_AFTER:
            yield item
