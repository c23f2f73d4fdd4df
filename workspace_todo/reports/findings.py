"""Where the tasks and git disagree."""

import os
from collections.abc import Iterator

from workspace_todo import clock
from workspace_todo.board.board import Board
from workspace_todo.board.claims import claim_on, is_stale
from workspace_todo.git.run import GitFailed
from workspace_todo.history.file_history import FileHistory
from workspace_todo.history.model import Origin, TaskHistory
from workspace_todo.model import UNFINISHED, Action, State, Task
from workspace_todo.reports.model import Concern
from workspace_todo.reports.period import Period
from workspace_todo.sources.registry import BOOKKEEPING_NAMES
from workspace_todo.workspace.model import INBOX

QUIET_AFTER = 3 * 86400
KINDS = ("unreadable", "fetch-failed", "removed", "stale-claim", "idle", "unpushed", "dirty")

_MOST_FILES_DATED = 200


def about(task: Task, kind: str, message: str) -> Concern:
    return Concern(kind, task.repo, message, task.ref, task.title)


def unreadable(file_history: FileHistory) -> Iterator[Concern]:
    if file_history.file.error:
        yield Concern("unreadable", file_history.name, f"cannot be read: {file_history.file.error}")
    elif file_history.failure or (file_history.tracked and not file_history.git and file_history.file.repo.is_checkout):
        yield Concern(
            "unreadable",
            file_history.name,
            f"has no git history in this report: {file_history.failure or 'git failed'}",
        )


def removed_unfinished(history: TaskHistory, period: Period, file_history: FileHistory) -> Iterator[Concern]:
    if history.task or history.state not in UNFINISHED or file_history.file.error:
        return
    removal, added = history.last(Action.REMOVE), history.last(Action.ADD)
    if removal and period.has(history, removal):
        message = "was removed unfinished" + (
            f" by {removal.agent} in {removal.commit or '':.7}" if removal.agent else ""
        )
    elif not removal and added and added.origin == Origin.WTODO and period.has(history, added):
        message = f"was added by {added.agent} but is gone: removed or reworded by hand, or on another branch"
    else:
        return
    yield Concern("removed", file_history.name, message, history.ref, history.title)


def unpushed(history: TaskHistory, commits: set[str]) -> Iterator[Concern]:
    if history.task and history.task.state == State.DONE and (done := history.last(Action.DONE)):
        if done.commit in commits:
            yield about(history.task, "unpushed", "is done but not pushed")
        elif done.uncommitted:
            yield about(history.task, "unpushed", "is done but not committed")


def stale_claim(board: Board, task: Task) -> Iterator[Concern]:
    if (claim := claim_on(board, task)) and is_stale(board, claim):
        silence = clock.spell_span(clock.age(claim.seen))
        yield about(task, "stale-claim", f"is claimed by {claim.agent}, who has been silent on it for {silence}")


def idle(file_history: FileHistory, quiet: list[Task]) -> Iterator[Concern]:
    """`quiet` are the repo's active tasks that nobody has touched. Work on the code would excuse them."""
    if not (quiet and file_history.tracked and file_history.tip):
        return
    try:
        times: list[float] = [file_history.tracked.time_of(file_history.tip)]
    except GitFailed:
        return  # the history of this repo has failed too, which is said
    for name in _work_in_progress(file_history)[:_MOST_FILES_DATED]:
        if os.path.lexists(path := os.path.join(file_history.tracked.checkout, name)):
            times.append(os.lstat(path).st_mtime)
    if (silence := clock.now().timestamp() - max(times)) > QUIET_AFTER:
        message = f"is in progress, but its repo has had no activity for {clock.spell_span(silence)}"
        yield from (about(task, "idle", message) for task in quiet)


def dirty(file_history: FileHistory, active: list[Task]) -> Iterator[Concern]:
    if active or file_history.name == INBOX or file_history.file.error or not file_history.file.repo.is_checkout:
        return
    if files := _work_in_progress(file_history):
        named = ", ".join(files[:3]) + (f" and {len(files) - 3:,} more" if files[3:] else "")
        yield Concern("dirty", file_history.name, f"has uncommitted changes but no active task: {named}")


def _work_in_progress(file_history: FileHistory) -> list[str]:
    """The uncommitted files, without those that only keep track of tasks."""
    if file_history.pushed_only or not (file_history.git and file_history.tracked):
        return []
    return [
        name
        for name in file_history.git.dirty_files
        if name != file_history.tracked.path and not any(part in BOOKKEEPING_NAMES for part in name.split("/"))
    ]
