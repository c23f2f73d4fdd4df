"""Who holds which task. The file says that a task is active; the event log says for whom, and since when."""

import os

from workspace_todo import clock
from workspace_todo.board.board import Board
from workspace_todo.board.ledger import Claim
from workspace_todo.model import State, Task
from workspace_todo.storage.files import relative_path
from workspace_todo.workspace.model import Repo, Workspace

FORGOTTEN_AFTER = 8 * 3600
"""Seconds without an event in a task's family, past which its timer was probably left running."""


def claim_on(board: Board, task: Task) -> Claim | None:
    """The claim, unless the task has ended or someone has taken `#inprogress` off it by hand."""
    claim = board.ledger.claims.get(task.ref)
    if claim is None or not task.unfinished:
        return None
    # A task started in another worktree is marked in that worktree's file alone.
    elsewhere = claim.worktree != worktree_of(board.workspace, board.repo_of(task))
    return claim if task.state == State.ACTIVE or elsewhere else None


def finished_elsewhere(board: Board) -> dict[Task, str]:
    """Tasks that are open here but were finished in another checkout, which may be merged in yet, with its name."""
    workspace, found = board.workspace, {}
    for ref, worktree in board.ledger.finished_in.items():
        repo = workspace.find_repo(ref.repo)
        elsewhere = repo is not None and worktree != worktree_of(workspace, repo)
        if elsewhere and os.path.isdir(os.path.join(workspace.root, worktree or ".")) and (task := board.at(ref)):
            found[task] = worktree or "the main checkout"
    return {task: place for task, place in found.items() if task.unfinished}


def is_stale(board: Board, claim: Claim) -> bool:
    return clock.age(claim.seen) > board.workspace.stale_after


def claimed_tasks(board: Board) -> list[tuple[Task, Claim]]:
    """The most recently started first."""
    tasks = filter(None, map(board.at, reversed(board.ledger.claims)))
    return [(task, claim) for task in tasks if (claim := claim_on(board, task))]


def held_by(board: Board) -> list[Task]:
    """The most recently started first, but the actor's own before those of a subagent in its session."""
    own = [(task, claim) for task, claim in claimed_tasks(board) if board.actor.owns(claim.agent, claim.session)]
    return [task for task, _ in sorted(own, key=lambda held: held[1].agent != board.actor.agent)]


def worktree_of(workspace: Workspace, repo: Repo) -> str | None:
    return relative_path(repo.path, workspace.root) if repo.in_worktree else None


def is_forgotten(claim: Claim) -> bool:
    return clock.age(claim.seen) > FORGOTTEN_AFTER


def active_tasks(board: Board) -> list[Task]:
    """The actor's own first, then the most recently started, then those that were only marked in a file."""
    claimed = [task for task, _ in claimed_tasks(board)]
    marked = [task for repo in board.workspace.repos for task in board.main_file(repo).active]
    # Of a parent and its step, the step says what is going on.
    marked.sort(key=lambda task: any(child.state == State.ACTIVE for child in board.children(task)))
    return list(dict.fromkeys([*held_by(board), *claimed, *marked]))
