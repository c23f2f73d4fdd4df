"""The tasks that could lead, for a hook, which cannot afford to load the tasks on every tool call."""

import zlib

from workspace_todo.sessions.focus.lead import Candidate
from workspace_todo.workspace.context import Context

_SLOTS = 16


def cached_candidates(context: Context) -> list[Candidate]:
    workspace, actor = context.workspace, context.actor
    # Sessions share a few entries, so that the cache does not grow with each one.
    name = f"candidates {zlib.crc32(actor.key.encode('utf-8', 'replace')) % _SLOTS}"
    key = (*actor, [(repo.name, repo.path, repo.todo) for repo in workspace.repos])
    rows = workspace.cache.get(name, key)
    if rows is None:
        from workspace_todo.sessions.focus.candidates import read_candidates

        candidates, versions = read_candidates(context)
        rows = [tuple(candidate) for candidate in candidates]
        workspace.cache.put(name, key, rows, versions)
    return [Candidate(*row) for row in rows]
