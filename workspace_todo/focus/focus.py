"""Which task a session is working on, and which checkpoint speaks of it."""

import os
from typing import NamedTuple

from workspace_todo import clock
from workspace_todo.board.board import Board
from workspace_todo.board.claims import active_tasks, claim_on, claimed_tasks, held_by
from workspace_todo.board.ledger import LastWork
from workspace_todo.model import Ref, State, Task
from workspace_todo.sessions.checkpoints import (
    NO_FAMILY,
    Checkpoint,
    Written,
    own_checkpoint,
    read_checkpoint,
    recent_checkpoints,
)


class Focus(NamedTuple):
    board: Board
    task: Task | None
    """The active task, or else the one that this session worked on last."""
    own: bool
    """The session has work of its own, so it is never pointed at another's."""
    active: list[Task]
    checkpoint: Checkpoint | None
    lost: Ref | None = None
    """The ref of its last task, if that can no longer be found."""

    @property
    def family(self) -> Ref:
        return self.board.top(self.task).ref if self.task else NO_FAMILY

    @property
    def is_under_way(self) -> bool:
        return self.task is not None and any(task.unfinished for task in (self.task, self.board.top(self.task)))

    @property
    def written(self) -> Written:
        """The checkpoint's notes on this family, or on none. With no task, its latest, whatever they are on."""
        if self.checkpoint is None:
            return {}
        notes = self.checkpoint.written
        key = self.checkpoint.key_for(self.board, self.family) if self.task else next(iter(notes), None)
        return notes.get(NO_FAMILY if key is None else key, {})


def find_focus(board: Board) -> Focus:
    checkpoint = own_checkpoint(board.context)
    trace = _latest_trace(board, checkpoint)
    claims = [
        LastWork(ref, c.since, c.worktree)
        for ref, c in board.ledger.claims.items()
        if board.actor.owns(c.agent, c.session)
    ]
    if lead := claims[-1] if claims else trace:
        board = in_worktree(board, lead.ref, lead.worktree)
        task = _own_task(board, trace)
        over = task is None or not board.top(task).unfinished
        if not (over and _was_superseded(board, lead)):
            checkpoint = checkpoint or _checkpoint_on(board, task)
            return Focus(board, task, True, active_tasks(board), checkpoint, None if task else lead.ref)
    return _adopted_focus(board, checkpoint)


def in_worktree(board: Board, ref: Ref, worktree: str | None) -> Board:
    """Work that was begun in a linked worktree goes on there, wherever the caller now stands."""
    workspace = board.workspace
    repo = workspace.find_repo(ref.repo)
    path = os.path.realpath(os.path.join(workspace.root, worktree or "."))
    if not (worktree and repo and not repo.in_worktree and os.path.isdir(path) and workspace.member_at(path) is repo):
        return board
    return Board(board.context.in_worktree(repo, path))


def _latest_trace(board: Board, checkpoint: Checkpoint | None) -> LastWork | None:
    logged = board.ledger.last_work_of(board.actor.agent, board.actor.session)
    if logged and (ref := board.renumbered(logged.ref, logged.title)) != logged.ref:
        return logged._replace(ref=ref)
    if checkpoint and checkpoint.tasks and not (logged and clock.age(logged.time) <= clock.age(checkpoint.time)):
        return LastWork(checkpoint.tasks[0], checkpoint.time, logged.worktree if logged else None)
    return logged


def _own_task(board: Board, trace: LastWork | None) -> Task | None:
    held = _current_step(board, held_by(board))
    last = board.follow(trace.ref) if trace else None
    # A goal that is held while its steps are done in other repos says less than the last of those steps.
    if held and not (last and board.dependencies.is_blocked(held) and board.top(last).unfinished):
        return held
    if last:
        nearby = board.family(board.top(last))
    else:  # it may have been reworded by hand, which gives it another handle
        repo = board.workspace.find_repo(trace.ref.repo) if trace else None
        nearby = board.main_file(repo).active if repo else []
    marked = (task for task in nearby if task.state == State.ACTIVE and not claim_on(board, task))
    return last if last and last.state == State.ACTIVE else next(marked, last)


def _was_superseded(board: Board, finished: LastWork) -> bool:
    """Whether finished work should yield the lead.

    For a session, only to the same agent's later start outside any session, as its user or its MCP server makes.
    """
    if not board.actor.session:
        return bool(active_tasks(board))
    claim = next((claim for _, claim in claimed_tasks(board) if claim.agent == board.actor.agent), None)
    return claim is not None and claim.session is None and clock.age(claim.since) < clock.age(finished.time)


def _checkpoint_on(board: Board, task: Task | None) -> Checkpoint | None:
    """Another session's latest on the same family, for one that has taken the work over."""
    others = filter(None, (read_checkpoint(board.context, path) for path in recent_checkpoints(board)))
    return next((other for other in others if other.key_for(board, board.top(task).ref)), None) if task else None


def _adopted_focus(board: Board, checkpoint: Checkpoint | None) -> Focus:
    """For a session with no work of its own: the latest of the same agent's, or else the latest of anyone's."""
    active = active_tasks(board)
    holders = {task: claim for task in active if (claim := claim_on(board, task))}
    choices = [task for task, claim in holders.items() if claim.agent == board.actor.agent] or active
    task = _current_step(board, choices)
    others = (read_checkpoint(board.context, path) for path in ([] if checkpoint else recent_checkpoints(board)))
    for position, other in enumerate(filter(None, others)):
        noted = board.follow(other.tasks[0]) if other.tasks and position == 0 else None
        started_since = task in holders and clock.age(holders[task].since) < clock.age(other.time)
        if noted and not started_since and (noted in choices or (not active and board.top(noted).unfinished)):
            task = noted
        if task is None or not other.tasks or other.key_for(board, board.top(task).ref) is not None:
            checkpoint = other
            break
    if task in holders and (there := in_worktree(board, task.ref, holders[task].worktree)) is not board:
        board, task, active = there, there.at(task.ref), active_tasks(there)
    return Focus(board, task, False, active, checkpoint)


def _current_step(board: Board, tasks: list[Task]) -> Task | None:
    """The first of them, or a step of it that is among them too."""
    return next((task for task in tasks if tasks[0] in board.ancestors(task)), tasks[0]) if tasks else None
