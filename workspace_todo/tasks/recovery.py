"""Settling a change that a killed process left half done."""

import os
from functools import partial

from workspace_todo.errors import Locked, WtodoError, explain
from workspace_todo.sources.written import is_task_file
from workspace_todo.system.storage.state import JOURNAL_PREFIX
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Workspace


def journal_files(workspace: Workspace) -> list[str]:
    state = workspace.state
    return [
        os.path.join(state.local, name) for name in state.gate.names(state.local) if name.startswith(JOURNAL_PREFIX)
    ]


def recover_under_lock(context: Context) -> None:
    """For a writer, who holds the workspace's lock."""
    workspace = context.workspace
    if not journal_files(workspace):
        return
    from workspace_todo.system.storage.journal import recover  # only a writer, or a reader after a crash, loads it

    if outcome := recover(workspace.state, partial(is_task_file, workspace)):
        context.warn(None, outcome)


def try_to_recover(context: Context) -> str | None:
    """For a reader, who waits for no one and goes on regardless. Returns why it failed, if it did."""
    state = context.workspace.state
    if not journal_files(context.workspace):
        return None
    try:
        context.workspace.require_config()
        with state.gate.lock(state.local, timeout=0):
            recover_under_lock(context)
    except Locked:
        return None  # its writer is alive
    except (OSError, WtodoError) as error:
        return f"an interrupted change could not be finished: {explain(error)}"
    return None
