"""A repo's counts, sources and git state, as JSON and as cells."""

from workspace_todo.model import MAIN
from workspace_todo.output.common.copies import synced_at
from workspace_todo.output.common.page import BAD, GOOD, NOTICE, QUIET, Row, Span
from workspace_todo.output.common.task_json import tasks_data
from workspace_todo.output.common.view import Data
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.git.status import GitState
from workspace_todo.tasks.not_counted import NotCounted
from workspace_todo.tasks.overview import Counts, RepoStatus, SourceStatus, only_tasks_changed
from workspace_todo.tasks.task_set import TaskSet

UNKNOWN_COUNTS: Row = ["?", "?", "?", ""]
DIRTY = "dirty"
TASKS_EDITED = "tasks edited"
_BAR_WIDTH = 10


def repo_data(task_set: TaskSet, status: RepoStatus) -> Data:
    file = status.file
    return {
        "name": file.repo.name,
        "path": file.repo.path,
        "file": file.path,
        "counts": status.counts._asdict(),
        "active": tasks_data(task_set, status.active),
        "on_branches": tasks_data(task_set, status.on_branches),
        "inferred": any(source.file.inferred for source in status.sources),
        "sources": [_source_data(source) for source in status.sources],
        "not_counted": [_not_counted_data(one) for one in status.not_counted],
        "git": _git_data(task_set, status),
        "error": error_text(file),
    }


def error_text(file: TaskFile) -> str | None:
    return str(file.error) if file.error else None


def source_name(file: TaskFile) -> str:
    """What `--source` calls this file."""
    return file.source.name or MAIN


def has_other_sources(status: RepoStatus) -> bool:
    """Whether the repo has more than its main file."""
    return any(source.file.source.name for source in status.sources)


def branch_of(git: GitState) -> str:
    if git.branch:
        return git.branch
    commit = git.head or ""
    return f"detached at {commit[:7]}"


def git_news(task_set: TaskSet, status: RepoStatus) -> list[Span]:
    """What is uncommitted, unpushed and unpulled, in a word each."""
    git = status.git
    if git is None:
        return []
    news = []
    if git.dirty_files and only_tasks_changed(task_set, status):
        news.append((TASKS_EDITED, QUIET))
    elif git.dirty_files:
        news.append((DIRTY, NOTICE))
    if git.ahead:
        news.append((f"↑{git.ahead}", GOOD))
    if git.behind:
        news.append((f"↓{git.behind}", BAD))
    return news


def count_cells(counts: Counts, *, dormant: int = 0) -> Row:
    """Four cells: open, active, blocked and progress. `dormant` tasks are in no count, and still to be done."""
    total = counts.open + counts.active + counts.done + dormant
    progress: list[Span] = []
    if total:
        percent = 100 * counts.done // total
        progress = [*progress_bar(counts.done, total), (f" {percent:3}%", "")]
    return [_number(counts.open, ""), _number(counts.active, NOTICE), _number(counts.blocked, BAD), progress]


def source_cells(source: SourceStatus) -> Row:
    if source.file.error:
        return UNKNOWN_COUNTS
    return count_cells(source.counts)


def progress_bar(done: int, total: int) -> list[Span]:
    # Rounded down, so that a full bar always means finished.
    filled = _BAR_WIDTH * done // total if total else 0
    return [("█" * filled, GOOD), ("░" * (_BAR_WIDTH - filled), QUIET)]


def _number(number: int, style: str) -> Span:
    return str(number), style if number else QUIET


def _git_data(task_set: TaskSet, status: RepoStatus) -> Data | None:
    git = status.git
    if git is None:
        return None
    return {
        "branch": git.branch,
        "dirty": bool(git.dirty_files),
        "only_tasks_changed": only_tasks_changed(task_set, status),
        "ahead": git.ahead,
        "behind": git.behind,
    }


def _not_counted_data(one: NotCounted) -> Data:
    return {"file": one.path, "reason": one.reason, "unfinished": one.unfinished}


def _source_data(status: SourceStatus) -> Data:
    file = status.file
    return {
        "name": file.source.name or None,
        "kind": file.source.kind,
        "file": file.path,
        "counts": status.counts._asdict(),
        "folded": status.folded,
        "inferred": file.inferred,
        "read_only": not file.takes_changes,
        "synced": synced_at(file),
        "error": error_text(file),
    }
