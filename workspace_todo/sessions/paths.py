"""Where each session's memory is kept. Hooks import this."""

import os

from workspace_todo.sessions.state import Session
from workspace_todo.system.storage.files import is_within
from workspace_todo.system.storage.state import file_name_for
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.locate import user_state_folder
from workspace_todo.workspace.model import Workspace


def checkpoint_file(context: Context) -> str:
    """One for each session and clone, so that neither parallel sessions nor git ever have to merge one."""
    return os.path.join(
        context.workspace.state.checkpoints,
        f"{file_name_for(context.actor.key)}-{context.workspace.state.clone_id()}.json",
    )


def private_file(context: Context) -> str:
    return private_file_of(Session.named(context.workspace, context.actor.key))


def private_file_of(session: Session) -> str:
    """The last exchange, as 1.0 and 1.1 kept it at a compaction. It is read, and no longer written."""
    return os.path.join(session.workspace.state.local, "private", f"{os.path.basename(session.folder)}.json")


def copied_tasks_file(session: Session) -> str:
    """The harness's own checklist, where it tells of one item at a time."""
    return os.path.join(session.folder, "tasks.json")


def checklist_file(context: Context) -> str:
    return os.path.join(context.workspace.state.local, "checklists", f"{file_name_for(context.actor.key)}.json")


def snapshot_folder(workspace: Workspace) -> str:
    """Never inside a member repo, even where the workspace root is one."""
    if any(is_within(workspace.root, repo.home) for repo in workspace.members):
        return os.path.join(user_state_folder(), "snapshots", file_name_for(workspace.root))
    return os.path.join(workspace.state.local, "snapshots")
