"""Where the tasks and git disagree."""

import os
from collections.abc import Iterator

from workspace_todo import clock
from workspace_todo.board.board import Board
from workspace_todo.board.claims import claim_on, is_stale
from workspace_todo.git.run import GitFailed
from workspace_todo.history.model import WTODO, Thread
from workspace_todo.history.trail import Trail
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


def unreadable(trail: Trail) -> Iterator[Concern]:
    if trail.file.error:
        yield Concern("unreadable", trail.name, f"cannot be read: {trail.file.error}")
    elif trail.failure or (trail.tracked and not trail.git and trail.file.repo.is_checkout):
        yield Concern("unreadable", trail.name, f"has no git history in this report: {trail.failure or 'git failed'}")


def removed_unfinished(thread: Thread, period: Period, trail: Trail) -> Iterator[Concern]:
    if thread.task or thread.state not in UNFINISHED or trail.file.error:
        return
    removal, added = thread.last(Action.REMOVE), thread.last(Action.ADD)
    if removal and period.has(thread, removal):
        message = "was removed unfinished" + (
            f" by {removal.agent} in {removal.commit or '':.7}" if removal.agent else ""
        )
    elif not removal and added and added.source == WTODO and period.has(thread, added):
        message = f"was added by {added.agent} but is gone: removed or reworded by hand, or on another branch"
    else:
        return
    yield Concern("removed", trail.name, message, thread.ref, thread.title)


def unpushed(thread: Thread, commits: set[str]) -> Iterator[Concern]:
    if thread.task and thread.task.state == State.DONE and (done := thread.last(Action.DONE)):
        if done.commit in commits:
            yield about(thread.task, "unpushed", "is done but not pushed")
        elif done.uncommitted:
            yield about(thread.task, "unpushed", "is done but not committed")


def stale_claim(board: Board, task: Task) -> Iterator[Concern]:
    if (claim := claim_on(board, task)) and is_stale(board, claim):
        silence = clock.spell_span(clock.age(claim.seen))
        yield about(task, "stale-claim", f"is claimed by {claim.agent}, who has been silent on it for {silence}")


def idle(trail: Trail, quiet: list[Task]) -> Iterator[Concern]:
    """`quiet` are the repo's active tasks that nobody has touched. Work on the code would excuse them."""
    if not (quiet and trail.tracked and trail.tip):
        return
    try:
        times: list[float] = [trail.tracked.time_of(trail.tip)]
    except GitFailed:
        return  # the history of this repo has failed too, which is said
    for name in _work_in_progress(trail)[:_MOST_FILES_DATED]:
        if os.path.lexists(path := os.path.join(trail.tracked.checkout, name)):
            times.append(os.lstat(path).st_mtime)
    if (silence := clock.now().timestamp() - max(times)) > QUIET_AFTER:
        message = f"is in progress, but its repo has had no activity for {clock.spell_span(silence)}"
        yield from (about(task, "idle", message) for task in quiet)


def dirty(trail: Trail, active: list[Task]) -> Iterator[Concern]:
    if active or trail.name == INBOX or trail.file.error or not trail.file.repo.is_checkout:
        return
    if files := _work_in_progress(trail):
        named = ", ".join(files[:3]) + (f" and {len(files) - 3:,} more" if files[3:] else "")
        yield Concern("dirty", trail.name, f"has uncommitted changes but no active task: {named}")


def _work_in_progress(trail: Trail) -> list[str]:
    """The uncommitted files, without those that only keep track of tasks."""
    if trail.pushed_only or not (trail.git and trail.tracked):
        return []
    return [
        name
        for name in trail.git.dirty_files
        if name != trail.tracked.path and not any(part in BOOKKEEPING_NAMES for part in name.split("/"))
    ]
