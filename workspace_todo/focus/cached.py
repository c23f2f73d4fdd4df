"""The tasks that a session is working on, known without loading a single task."""

from __future__ import annotations

import zlib

from workspace_todo.sessions.paths import checkpoint_file
from workspace_todo.sessions.state import Session
from workspace_todo.storage.versions import Version, version_of
from workspace_todo.workspace.context import Context

TYPE_CHECKING = False

Held = tuple[str, str, str]
"""A repo's name, a ref and a title."""

_SLOTS = 16


def held_tasks(context: Context) -> list[Held]:
    """The session's own, newest first. With none, those that the same agent started outside any session.

    Failing both, the active task that its brief leads with, unless another session is still at work on that.
    """
    workspace, actor = context.workspace, context.actor
    key = (*actor, [(repo.name, repo.path, repo.main_path()) for repo in workspace.repos])
    # Sessions share a few entries, so that the cache does not grow with each one.
    name = f"held tasks {zlib.crc32(actor.key.encode('utf-8', 'replace')) % _SLOTS}"
    stored = workspace.cache.get(name, key)
    if stored is None:
        stored, versions = _look_up(context)
        workspace.cache.put(name, key, stored, versions)
    held, holder = stored
    # A process ends without touching a file, so this is asked every time.
    return [] if is_another_running(context, holder) else list(held)


def is_another_running(context: Context, session: str | None) -> bool:
    return (
        session is not None
        and session != context.actor.session
        and Session.named(context.workspace, session).is_running()
    )


def _look_up(context: Context) -> tuple[tuple[list[Held], str | None], list[Version]]:
    """The tasks and the session that holds them, and the files that this answer rests on."""
    from workspace_todo.board.board import open_board
    from workspace_todo.board.claims import claim_on, claimed_tasks
    from workspace_todo.focus.focus import find_focus

    board, actor = open_board(context), context.actor
    claimed = claimed_tasks(board)
    own = [task for task, claim in claimed if actor.owns(claim.agent, claim.session)]
    sessionless = [task for task, claim in claimed if (claim.agent, claim.session) == (actor.agent, None)]
    if tasks := own or sessionless:
        return ([(task.repo, str(task.ref), task.title) for task in tasks], None), board.versions
    # Checkpoints have a say in the focus. Each is replaced whole, which changes their folder.
    versions = [version_of(path) for path in (context.workspace.state.checkpoints, checkpoint_file(context))]
    focus = find_focus(board)
    claims = {task: claim_on(focus.board, task) for task in focus.active}
    versions += [*board.versions, *focus.board.versions]
    if focus.task is None or focus.task not in claims:
        return ([], None), versions
    holders = {task: (claim.agent, claim.session) if claim else (None, None) for task, claim in claims.items()}
    tasks = list(dict.fromkeys([focus.task, *(task for task in holders if holders[task] == holders[focus.task])]))
    return ([(task.repo, str(task.ref), task.title) for task in tasks], holders[focus.task][1]), versions
