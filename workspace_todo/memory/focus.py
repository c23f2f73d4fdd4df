"""Which task a session is working on, and which checkpoint speaks of it."""

import os
from typing import NamedTuple

from workspace_todo import clock
from workspace_todo.memory.stored import (
    NO_FAMILY,
    Checkpoint,
    Written,
    own_checkpoint,
    read_checkpoint,
    recent_checkpoints,
)
from workspace_todo.tasks.board import Board
from workspace_todo.tasks.claims import active_tasks, claim_on, held_by
from workspace_todo.todofile.model import Task
from workspace_todo.workspace.actor import Actor


class Focus(NamedTuple):
    board: Board
    task: Task | None
    """The active task, or else the one this session worked on last, while its family is unfinished."""
    own: bool
    """This session started it, or made a checkpoint on it."""
    active: list[Task]
    checkpoint: Checkpoint | None

    @property
    def family(self) -> str:
        return self.board.top(self.task).ref if self.task else NO_FAMILY

    @property
    def written(self) -> Written:
        """The checkpoint's notes on this family, or on none. With no task, its latest, whatever they are on."""
        if self.checkpoint is None:
            return {}
        notes = self.checkpoint.written
        key = self.checkpoint.key_for(self.board, self.family) if self.task else next(iter(notes), None)
        return notes.get(NO_FAMILY if key is None else key, {})


def find_focus(board: Board, actor: Actor) -> Focus:
    board = _in_claimed_worktree(board, actor)
    active = active_tasks(board, actor)
    checkpoint = own_checkpoint(board.workspace, actor)
    task = _current_step(board, held_by(board, actor)) or _left_off(board, actor, checkpoint)
    own = task is not None
    others = (read_checkpoint(board.workspace, path) for path in ([] if checkpoint else recent_checkpoints(board)))
    for other in filter(None, others):
        task = task or _latest_work(board, active, other)
        if task is None or other.key_for(board, board.top(task).ref) is not None or (not own and not other.tasks):
            checkpoint = other
            break
    return Focus(board, task or _latest_work(board, active, None), own, active, checkpoint)


def _current_step(board: Board, held: list[Task]) -> Task | None:
    """The latest started, or a step of it that is held too."""
    return next((task for task in held if held[0] in board.ancestors(task)), held[0]) if held else None


def _left_off(board: Board, actor: Actor, checkpoint: Checkpoint | None) -> Task | None:
    """Between two steps a session holds nothing, and must still not be sent to someone else's repo."""
    done = [event for event in board.ledger.recently_done if actor.owns(event["agent"], event.get("session"))]
    traces = [(event["time"], event["ref"]) for event in done[-1:]]
    traces += [(checkpoint.time, ref) for ref in checkpoint.tasks[:1]] if checkpoint else []
    _, ref = min(traces, key=lambda trace: clock.age(trace[0]), default=("", ""))
    task = board.follow(ref) if ref else None
    if task is None or not board.top(task).unfinished:
        return None
    marked = (member for member in board.family(board.top(task)) if member.state == "active")
    return task if task.state == "active" else next((member for member in marked if not claim_on(board, member)), task)


def _latest_work(board: Board, active: list[Task], checkpoint: Checkpoint | None) -> Task | None:
    """For a session with no work of its own: the latest start, unless the latest checkpoint is newer than that."""
    started = _current_step(board, active)
    noted = board.follow(checkpoint.tasks[0]) if checkpoint and checkpoint.tasks else None
    claim = claim_on(board, started) if started else None
    if checkpoint and noted and (noted in active or (not active and board.top(noted).unfinished)):
        return started if claim and clock.age(claim.since) < clock.age(checkpoint.time) else noted
    return started


def _in_claimed_worktree(board: Board, actor: Actor) -> Board:
    """Work that was started in a linked worktree goes on there, wherever the caller now stands."""
    workspace = board.workspace
    for ref, claim in reversed(board.ledger.claims.items()):
        if actor.owns(claim.agent, claim.session):
            repo = workspace.find_repo(ref.partition("#")[0])
            path = os.path.realpath(os.path.join(workspace.root, claim.worktree or "."))
            if claim.worktree and repo and not repo.in_worktree and workspace.member_at(path) is repo:
                repo.path = path
                return Board(workspace)
            break
    return board
