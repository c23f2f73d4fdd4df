"""The tasks that a session is working on, known without loading a single task."""

from __future__ import annotations

import os
import zlib

from workspace_todo.sessions.paths import checkpoint_file
from workspace_todo.sessions.state import Session
from workspace_todo.storage.files import change_stamp, list_folder
from workspace_todo.workspace.actor import Actor
from workspace_todo.workspace.model import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from workspace_todo.board.board import Board
    from workspace_todo.model import Ref

Stamps = dict[str, object]
Held = tuple[str, str, str]
"""A repo's name, a ref and a title."""

_SLOTS = 16


def held_tasks(workspace: Workspace, actor: Actor) -> list[Held]:
    """The session's own, newest first. With none, those that the same agent started outside any session.

    Failing both, the active task that its brief leads with, unless another session is still at work on that.
    """
    logs = [os.path.join(workspace.state.events, name) for name in list_folder(workspace.state.events)]
    key = (actor.agent, actor.session, [change_stamp(log) for log in logs], [(r.name, r.path) for r in workspace.repos])
    # Sessions share a few entries, so that the cache does not grow with each one.
    name = f"held tasks {zlib.crc32(actor.key.encode('utf-8', 'replace')) % _SLOTS}"
    stored = workspace.cache.get(name, key)
    if not (isinstance(stored, tuple) and _is_fresh(workspace, *stored[:2])):
        stored = _look_up(workspace, actor)
        workspace.cache.put(name, key, stored)
    _, _, held, holder = stored
    # A process ends without touching a file, so this is asked every time.
    return [] if is_another_running(workspace, actor, holder) else list(held)


def is_another_running(workspace: Workspace, actor: Actor, session: str | None) -> bool:
    return session is not None and session != actor.session and Session.named(workspace, session).is_running()


def _is_fresh(workspace: Workspace, repos: Stamps, paths: Stamps) -> bool:
    """The log says who started a task, but an edit by hand can start or end one, so the files are compared too."""
    same_tasks = all(_file_state(workspace, repo) == state for repo, state in repos.items())
    return same_tasks and all(change_stamp(path) == state for path, state in paths.items())


def _look_up(workspace: Workspace, actor: Actor) -> tuple[Stamps, Stamps, list[Held], str | None]:
    """The repos and other files that the answer rests on, the tasks, and the session that holds them."""
    from workspace_todo.board.board import open_board
    from workspace_todo.board.claims import claim_on

    board = open_board(workspace)
    # Taken before the tasks are read, so that an edit in between makes the entry a miss.
    repos = {repo.name: _file_state(workspace, repo.name) for repo in workspace.repos}
    claims = list(reversed(board.ledger.claims.items()))
    own = [ref for ref, claim in claims if actor.owns(claim.agent, claim.session)]
    sessionless = [ref for ref, claim in claims if (claim.agent, claim.session) == (actor.agent, None)]

    def still_held(refs: list[Ref]) -> list[Held]:
        return [(t.repo, str(t.ref), t.title) for t in filter(None, map(board.at, refs)) if claim_on(board, t)]

    if held := still_held(own) or still_held(sessionless):
        names = {ref.repo for ref in own + sessionless}
        return {name: repos.get(name) or _file_state(workspace, name) for name in names}, {}, held, None
    return repos, *_led_with(board, actor)


def _led_with(board: Board, actor: Actor) -> tuple[Stamps, list[Held], str | None]:
    """The brief's task if it is active, and then the others that were started by the same hand."""
    from workspace_todo.board.claims import claim_on
    from workspace_todo.focus.focus import find_focus

    workspace = board.workspace
    # Checkpoints have a say in the focus. Each is replaced whole, which changes their folder.
    paths = {path: change_stamp(path) for path in (workspace.state.checkpoints, checkpoint_file(workspace, actor))}
    places = {repo: repo.path for repo in workspace.repos}
    focus = find_focus(board, actor)
    claims = {task: claim_on(focus.board, task) for task in focus.active}
    # The focus may have followed its task into a worktree. The rest of the hook stays where the agent is.
    for repo, place in places.items():
        if repo.path != place:
            paths[repo.todo_file()] = change_stamp(repo.todo_file())
            repo.path = place
    if focus.task is None or focus.task not in claims:
        return paths, [], None
    holders = {task: (claim.agent, claim.session) if claim else (None, None) for task, claim in claims.items()}
    tasks = dict.fromkeys([focus.task, *(task for task in holders if holders[task] == holders[focus.task])])
    return paths, [(task.repo, str(task.ref), task.title) for task in tasks], holders[focus.task][1]


def _file_state(workspace: Workspace, name: str) -> object:
    repo = workspace.find_repo(name)
    return change_stamp(repo.todo_file()) if repo else None
