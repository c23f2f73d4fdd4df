"""Where the tasks and git disagree."""

import os
from collections.abc import Container, Iterator

from workspace_todo.formats.core.same_title import is_surely_reworded, seems_reworded
from workspace_todo.history.model import Origin, TaskHistory
from workspace_todo.history.repo_history import RepoHistory
from workspace_todo.history.reports.model import Concern
from workspace_todo.history.reports.period import Period
from workspace_todo.model import UNFINISHED, Action, State, Task
from workspace_todo.operations.fixed_by_commits import FixFinder
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system import clock
from workspace_todo.system.git.run import GitFailed
from workspace_todo.system.text.durations import spell_span
from workspace_todo.tasks.claims import claim_on, is_stale
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.tasks.uncommitted import uncommitted_work
from workspace_todo.workspace.model import INBOX

QUIET_AFTER = 3 * 86400
KINDS = ("unreadable", "fetch-failed", "removed", "fixed", "stale-claim", "idle", "unpushed", "dirty")

_MOST_FILES_DATED = 200
_MOST_TITLES_COMPARED = 500


def about(task: Task, kind: str, message: str) -> Concern:
    return Concern(kind, task.repo, message, task.ref, task.title)


def unreadable(repo: RepoHistory, files: list[TaskFile]) -> Iterator[Concern]:
    """`files` are those of the repo that the report covers."""
    errors = [file.error for file in files if file.error]
    if errors:
        more = f" {len(errors) - 1:,} more of its sources cannot be read." if errors[1:] else ""
        yield Concern("unreadable", repo.name, f"cannot be read: {errors[0]}{more}")
    elif repo.failure or (repo.branch is None and repo.repo.is_checkout):
        yield Concern("unreadable", repo.name, f"has no git history in this report: {repo.failure or 'git failed'}")


def removed_unfinished(history: TaskHistory, period: Period, repo: RepoHistory) -> Iterator[Concern]:
    file = repo.files.get(history.source_name)
    if history.task or history.state not in UNFINISHED or (file and file.error):
        return
    removal, added = history.last(Action.REMOVE), history.last(Action.ADD)
    if removal and period.has(history, removal):
        message = "was removed unfinished"
        if removal.agent:
            short_hash = (removal.commit or "")[:7]
            message += f" by {removal.agent} in {short_hash}"
    elif not removal and added and added.origin == Origin.WTODO and period.has(history, added):
        if file and _seems_finished_in_other_words(history.title, file):
            return
        message = f"was added by {added.agent} but is gone: removed or reworded by hand, or on another branch"
    else:
        return
    yield Concern("removed", repo.name, message, history.ref, history.title)


def _seems_finished_in_other_words(title: str, file: TaskFile) -> bool:
    """For a task of which no commit or earlier report has the wording, so that only its words can find it again."""
    finished = [task.title for task in file.tasks if task.state == State.DONE and not task.id][-_MOST_TITLES_COMPARED:]
    return any(is_surely_reworded(title, other) or seems_reworded(title, other) for other in finished)


def unpushed(history: TaskHistory, commits: Container[str | None]) -> Iterator[Concern]:
    if history.task and history.task.state == State.DONE and (done := history.last(Action.DONE)):
        if done.commit in commits:
            yield about(history.task, "unpushed", "is done but not pushed")
        elif done.uncommitted:
            yield about(history.task, "unpushed", "is done but not committed")


def fixed_but_open(task_set: TaskSet, repos: list[RepoHistory], files: Container[TaskFile]) -> Iterator[Concern]:
    """`files` are those that the report covers. The commit may be in any member."""
    tips = {repo.branch.checkout.path: repo.branch.tip for repo in repos if repo.branch}
    # Where git has failed, the report says so already.
    tips |= {repo.repo.path: None for repo in repos if repo.repo.is_checkout and not repo.branch}
    for task, fix in FixFinder(task_set, tips).unfinished().items():
        if (file := task_set.file_of(task)) in files:
            remedy = "wtodo done --from-commits" if file.takes(Action.DONE) else "close it with its own tool"
            yield about(task, "fixed", f"is still open, but {fix.name} says it is fixed: {remedy}")


def stale_claim(task_set: TaskSet, task: Task) -> Iterator[Concern]:
    if (claim := claim_on(task_set, task)) and is_stale(task_set, claim):
        silence = spell_span(clock.age(claim.seen))
        yield about(task, "stale-claim", f"is claimed by {claim.agent}, who has been silent on it for {silence}")


def idle(task_set: TaskSet, repo: RepoHistory, quiet: list[Task]) -> Iterator[Concern]:
    """`quiet` are the repo's active tasks that nobody has touched. Work on the code would excuse them."""
    if not (quiet and repo.branch and repo.branch.tip):
        return
    checkout = repo.branch.checkout
    try:
        times: list[float] = [checkout.time_of(repo.branch.tip)]
    except GitFailed:
        return  # the history of this repo has failed too, which is said
    for name in _work_in_progress(task_set, repo)[:_MOST_FILES_DATED]:
        if os.path.lexists(path := os.path.join(checkout.path, name)):
            times.append(os.lstat(path).st_mtime)
    if (silence := clock.now().timestamp() - max(times)) > QUIET_AFTER:
        message = f"is in progress, but its repo has had no activity for {spell_span(silence)}"
        yield from (about(task, "idle", message) for task in quiet)


def dirty(task_set: TaskSet, repo: RepoHistory) -> Iterator[Concern]:
    """For a repo with no task in progress."""
    main = repo.files.get("")
    if repo.name == INBOX or (main and main.error) or not repo.repo.is_checkout:
        return
    if files := _work_in_progress(task_set, repo):
        named = ", ".join(files[:3]) + (f" and {len(files) - 3:,} more" if files[3:] else "")
        yield Concern("dirty", repo.name, f"has uncommitted changes but no active task: {named}")


def _work_in_progress(task_set: TaskSet, repo: RepoHistory) -> list[str]:
    if repo.pushed_only or not repo.branch:
        return []
    return uncommitted_work(task_set, repo.repo, repo.branch.git.dirty_files, repo.branch.checkout.path)
