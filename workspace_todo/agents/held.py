"""The tasks that a session is working on, known without loading a single task."""

import os
import zlib

from workspace_todo.storage.files import list_folder
from workspace_todo.workspace.actor import Actor
from workspace_todo.workspace.model import Workspace

Held = tuple[str, str, str]
"""A repo's name, a ref and a title."""

_SLOTS = 16


def held_tasks(workspace: Workspace, actor: Actor) -> list[Held]:
    """The session's own, newest first. With none, those that the same agent started outside any session."""
    logs = [os.path.join(workspace.state.events, name) for name in list_folder(workspace.state.events)]
    if not logs:
        return []
    key = (actor.agent, actor.session, [_stamp(log) for log in logs], [(r.name, r.path) for r in workspace.repos])
    # Sessions share a few entries, so that the cache does not grow with each one.
    name = f"held {zlib.crc32(actor.key.encode('utf-8', 'replace')) % _SLOTS}"
    stored = workspace.cache.get(name, key)
    # The log says who started a task, but an edit by hand can end it, so the files are compared too.
    if isinstance(stored, tuple) and all(_file_state(workspace, repo) == state for repo, state in stored[0].items()):
        return list(stored[1])
    files, held = _look_up(workspace, actor)
    workspace.cache.put(name, key, (files, held))
    return held


def _look_up(workspace: Workspace, actor: Actor) -> tuple[dict[str, object], list[Held]]:
    from workspace_todo.tasks.board import open_board
    from workspace_todo.tasks.claims import claim_on

    board = open_board(workspace)
    claims = list(reversed(board.ledger.claims.items()))
    own = [ref for ref, claim in claims if claim.session == actor.session]
    sessionless = [ref for ref, claim in claims if (claim.agent, claim.session) == (actor.agent, None)]
    # Taken before the tasks are read, so that an edit in between makes the entry a miss.
    files = {repo: _file_state(workspace, repo) for repo in {ref.partition("#")[0] for ref in own + sessionless}}

    def still_held(refs: list[str]) -> list[Held]:
        return [(t.repo, t.ref, t.title) for t in filter(None, map(board.at, refs)) if claim_on(board, t)]

    return files, still_held(own) or still_held(sessionless)


def _file_state(workspace: Workspace, name: str) -> object:
    repo = workspace.find_repo(name)
    return _stamp(repo.todo_file()) if repo else None


def _stamp(path: str) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return path
    # The change time cannot be set back, so this also catches an edit of the same size.
    return path, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
