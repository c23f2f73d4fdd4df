"""When each task that nobody claims was marked as in progress."""

import time
from collections.abc import Iterable
from functools import partial

from workspace_todo.model import Task
from workspace_todo.sessions.focus.lead import RECENT_SECONDS
from workspace_todo.sources.holds import is_in_review
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.git.blame import line_times
from workspace_todo.system.git.history import tracked_file
from workspace_todo.system.git.run import GitFailed, GitHung
from workspace_todo.system.storage.files import modified_or_zero
from workspace_todo.system.text.durations import spell_span
from workspace_todo.tasks.claims import claim_on
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo, Workspace
from workspace_todo.workspace.parallel import in_parallel


def unclaimed_marks(task_set: TaskSet, repos: Iterable[Repo] | None = None) -> dict[Task, float]:
    """Each marked task that nobody claims, and when its line last changed. That is 0 where it is unknown."""
    files = task_set.files_with_marks(repos)

    def is_unclaimed(task: Task) -> bool:
        return not claim_on(task_set, task) and not task_set.readiness.deferred_until(task)

    return last_changed(task_set, {file: tasks for file in files if (tasks := list(filter(is_unclaimed, file.active)))})


def last_changed(task_set: TaskSet, marked: dict[TaskFile, list[Task]]) -> dict[Task, float]:
    """When the line of each of these tasks, which are active or in review, last changed. 0 where that is unknown."""
    committed = _commit_times(task_set.workspace, list(marked))
    times = {}
    for file, tasks in marked.items():
        for task in tasks:
            # A fresh clone has new files, so a file's own time serves only for the lines that git does not have.
            if task.key in committed[file]:
                times[task] = committed[file][task.key]
            else:
                times[task] = modified_or_zero(task_set.path_of(task))
    return times


def old_marks(task_set: TaskSet, repos: Iterable[Repo] | None = None) -> list[Task]:
    """Those that were marked so long ago that they count as open."""
    return [task for task, marked in unclaimed_marks(task_set, repos).items() if not is_recent(marked)]


def is_recent(marked: float) -> bool:
    return time.time() - marked < RECENT_SECONDS


def age_of_mark(marked: float) -> str:
    return f"unchanged for {spell_span(time.time() - marked)}" if marked else "of unknown age"


def _commit_times(workspace: Workspace, files: list[TaskFile]) -> dict[TaskFile, dict[str, float]]:
    """When each marked line was committed, by file and key. The answer is cached for as long as the bytes stay."""
    times = {file: workspace.cache.get(*_cache_entry(file)) for file in files}
    unknown = [file for file in files if times[file] is None]
    answers = in_parallel(partial(_ask_git, workspace), unknown)
    times.update(zip(unknown, answers, strict=True))
    return times


def _cache_entry(file: TaskFile) -> tuple[str, object]:
    return f"marks:{file.path}", (file.checksum, [task.key for task in _marked_in(file)])


def _marked_in(file: TaskFile) -> list[Task]:
    in_review = [task for task in file.tasks if is_in_review(task)] if file.has_review else []
    return list(dict.fromkeys([*file.active, *in_review]))


def _ask_git(workspace: Workspace, file: TaskFile) -> dict[str, float]:
    times: dict[str, float] = {}
    marked = _marked_in(file)
    for path in dict.fromkeys(task.file or file.path for task in marked):
        tasks = [task for task in marked if (task.file or file.path) == path]
        # A task with a file of its own says its state anywhere in it.
        lines = [task.line for task in tasks if not task.file]
        try:
            tracked = tracked_file(path, workspace.git_timeout)
            by_line = line_times(tracked, lines) if tracked else {}
        except GitHung:
            return {task.key: 0.0 for task in marked}  # unknown, and asked again next time
        except GitFailed:
            continue  # git does not have the file
        if lines:
            times |= {task.key: by_line[task.line] for task in tasks if task.line in by_line}
        elif by_line and len(by_line) == max(by_line):  # every line of the file is committed
            times |= {task.key: max(by_line.values()) for task in tasks}
    workspace.cache.put(*_cache_entry(file), times)
    return times
