"""Two checks on a tool call: is it in the right repo, and, in strict mode, is there a plan?"""

import os

from workspace_todo.focus.cached import held_tasks, is_another_running
from workspace_todo.harnesses.event import HookEvent, clipped
from workspace_todo.hooks.touched import is_edit, touched_paths
from workspace_todo.sessions.state import Session
from workspace_todo.storage.files import is_within
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import INBOX, Repo, Workspace

_TITLE_CHARACTERS = 60


def wrong_repo_warning(context: Context, session: Session, event: HookEvent) -> str:
    workspace = context.workspace
    touched = [repo for repo in map(workspace.member_at, touched_paths(event, context.cwd)) if repo]
    # A goal in the meta-TODO spans repos, so no repo is wrong for it.
    held = [task for task in held_tasks(context) if task[0] != INBOX] if touched else []
    if not held:
        return ""
    right = {workspace.repo(name).home for name, _, _ in held}
    name, ref, title = held[0]
    shown = clipped(title, _TITLE_CHARACTERS)
    for repo in touched:
        if repo.home not in right and session.mark(f"told {repo.name} {ref} {event.subagent}"):
            return (
                f'wtodo: that is in {repo.name}, but your active task {ref} "{shown}" is in {name} '
                f"({workspace.repo(name).path}). Work there, unless you mean to be in {repo.name}."
            )
    return ""


def reason_to_hold_back(context: Context, event: HookEvent) -> str:
    """Why strict mode refuses this call; empty if it does not."""
    paths = touched_paths(event, context.cwd) if is_edit(event) else []
    repos = [repo for path in paths if (repo := _repo_worked_on(context.workspace, path))]
    if not repos or held_tasks(context) or _has_plan(context, repos):
        return ""
    return (
        "wtodo: strict mode holds back file edits until there is a plan. Run `wtodo start REF` on the task that this "
        f'is for (`wtodo add "TITLE" --repo {repos[0].name}` makes one), or write your checklist. Then edit again.'
    )


def _repo_worked_on(workspace: Workspace, path: str) -> Repo | None:
    """None for a file outside the workspace, and for those in which plans and notes are made."""
    member = workspace.member_at(path)
    repo = member or (workspace.inbox if is_within(path, workspace.root) else None)
    if repo is None or path == repo.main_path() or os.path.basename(path).lower() == "todo.md":
        return None
    notes = os.path.dirname(workspace.working_file)
    is_note = path == workspace.working_file or (not member and notes != workspace.root and is_within(path, notes))
    return None if is_note else repo


def _has_plan(context: Context, repos: list[Repo]) -> bool:
    """An unfinished checklist, or an active task in the repo being edited that no other session is at work on."""
    from workspace_todo.board.board import open_board
    from workspace_todo.board.claims import claim_on
    from workspace_todo.memory.checklist import read_checklist

    checklist = read_checklist(context)
    if checklist.own and any(item.status != "completed" for item in checklist.items):
        return True
    board = open_board(context)
    claims = (claim_on(board, task) for repo in repos for task in board.main_file(repo).active)
    return any(not (claim and is_another_running(context, claim.session)) for claim in claims)
