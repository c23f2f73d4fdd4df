"""When each task that nobody claims was marked as in progress."""

import os
import time
from collections.abc import Iterable
from functools import partial

from workspace_todo import clock
from workspace_todo.board.board import Board
from workspace_todo.board.claims import claim_on
from workspace_todo.focus.lead import RECENT_SECONDS
from workspace_todo.model import Task
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.workspace.model import Repo, Workspace


def unclaimed_marks(board: Board, repos: Iterable[Repo] | None = None) -> dict[Task, float]:
    """The time at which each line last changed. It is 0 where a shallow clone has cut that off."""
    repos = board.workspace.repos if repos is None else repos
    files = [file for repo in repos for file in board.files_of(repo)]
    unclaimed = {file: tasks for file in files if (tasks := [t for t in file.active if not claim_on(board, t)])}
    committed = _commit_times(board.workspace, list(unclaimed))
    # A fresh clone has new files, so a file's own time serves only for the lines that git does not have.
    return {
        task: committed[file][task.line] if task.line in committed[file] else _modified(file)
        for file, tasks in unclaimed.items()
        for task in tasks
    }


def is_recent(marked: float) -> bool:
    return time.time() - marked < RECENT_SECONDS


def age_of_mark(marked: float) -> str:
    return f"unchanged for {clock.spell_span(time.time() - marked)}" if marked else "of unknown age"


def _commit_times(workspace: Workspace, files: list[TaskFile]) -> dict[TaskFile, dict[int, float]]:
    """By line. A later commit of the same bytes makes no line newer, so the bytes are all that the answer rests on."""
    times = {file: workspace.cache.get(f"marks:{file.path}", file.data) for file in files}
    if unknown := [file for file in files if times[file] is None]:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(8) as pool:
            times |= zip(unknown, pool.map(partial(_ask_git, workspace), unknown), strict=True)
    return times


def _ask_git(workspace: Workspace, file: TaskFile) -> dict[int, float]:
    from workspace_todo.git.blame import line_times
    from workspace_todo.git.history import tracked_file
    from workspace_todo.git.run import GitFailed, GitHung

    lines = [task.line for task in file.active]
    try:
        tracked = tracked_file(file.path, workspace.git_timeout)
        times = line_times(tracked, lines) if tracked else {}
    except GitHung:
        return dict.fromkeys(lines, 0.0)  # unknown, and asked again next time
    except GitFailed:
        times = {}  # git does not have the file
    workspace.cache.put(f"marks:{file.path}", file.data, times)
    return times


def _modified(file: TaskFile) -> float:
    try:
        return os.stat(file.path).st_mtime
    except OSError:
        return 0.0
