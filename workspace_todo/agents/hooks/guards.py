"""Two checks on a tool call: is it in the right repo, and, in strict mode, is there a plan?"""

import os

from workspace_todo.agents.harnesses.event import HookEvent, ToolKind, clipped
from workspace_todo.agents.hooks.touched import ToolCall
from workspace_todo.sessions.focus.cached import cached_candidates
from workspace_todo.sessions.focus.lead import Basis, Candidate, Lead, choose_lead, is_available
from workspace_todo.sessions.state import Session
from workspace_todo.system.storage.files import is_within
from workspace_todo.system.text.quoting import name_for_model, quoted, ref_for_model
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import INBOX, Repo, Workspace

_TITLE_CHARACTERS = 60
_HOW_IT_CAME_TO_BE_OFFERED = {
    Basis.EARLIER_SESSION: "started in an earlier session",
    Basis.OUTSIDE_START: "started outside this session",
    Basis.MARK: "marked as in progress lately",
}


def wrong_repo_warning(context: Context, session: Session, event: HookEvent, call: ToolCall, lead: Lead | None) -> str:
    """One line, once for each repo and each piece of work. A task that is started again is a new piece."""
    if lead is None or not lead.repos:
        return ""
    workspace = context.workspace
    task = next((task for task in lead.active_tasks if task.repo != INBOX), None)
    # Without a task, looking elsewhere is just looking.
    paths = call.edited + call.read if task else call.edited
    right = {workspace.repo(name).home for name in lead.repos}
    work = f"{task.ref} {task.since if task.basis == Basis.TASK else ''}" if task else lead.repo
    for repo in filter(None, map(workspace.member_at, paths)):
        if repo.home not in right and session.mark(f"told {repo.name} {work} {event.subagent}"):
            return _warning(repo, task, workspace.repo(lead.repos[0]))
    return ""


def reason_to_hold_back(context: Context, event: HookEvent) -> str:
    """Why strict mode refuses this call; empty if it does not."""
    paths = ToolCall(event, context.cwd).edited if event.tool_kind is not ToolKind.SHELL else []
    repos = [repo for path in paths if (repo := _repo_worked_on(context.workspace, path))]
    if not repos or _has_a_task(context, repos) or _has_a_checklist(context):
        return ""
    return (
        "wtodo: strict mode holds back file edits until there is a plan. Run `wtodo start REF` on the task that this "
        f'is for (`wtodo add "TITLE" --repo {repos[0].name} --start` makes one), or write your checklist. '
        "Then edit again."
    )


def _warning(strayed_into: Repo, task: Candidate | None, right: Repo) -> str:
    here, there = name_for_model(strayed_into.name), f"{name_for_model(right.name)} ({quoted(right.path)})"
    if task is None:
        fact = f"wtodo: that is in {here}, but this session has been working in {there}."
        return f"{fact} Go on if you mean to be in {here}."
    named = f"{ref_for_model(task.ref)} {quoted(clipped(task.title, _TITLE_CHARACTERS))}"
    if how := _HOW_IT_CAME_TO_BE_OFFERED.get(Basis(task.basis)):
        return (
            f"wtodo: that is in {here}. The task {named}, {how}, is in {there}. That matters only if it is your work."
        )
    fact = f"wtodo: that is in {here}, but your active task {named} is in {there}."
    return f"{fact} Work there, unless you mean to be in {here}."


def _repo_worked_on(workspace: Workspace, path: str) -> Repo | None:
    """None for a file outside the workspace, and for those in which plans and notes are made."""
    member = workspace.member_at(path)
    repo = member or (workspace.inbox if is_within(path, workspace.root) else None)
    if repo is None or path == repo.main_path() or os.path.basename(path).lower() == "todo.md":
        return None
    notes = os.path.dirname(workspace.working_file)
    is_note = path == workspace.working_file or (not member and notes != workspace.root and is_within(path, notes))
    return None if is_note else repo


def _has_a_task(context: Context, repos: list[Repo]) -> bool:
    """One that leads, or one on offer in the repo that is being edited."""
    candidates = cached_candidates(context)
    lead = choose_lead(context, candidates)
    if lead and (lead.active_tasks or any(task.repo == INBOX for task in lead.left_open)):
        return True
    names = {repo.name for repo in repos}
    return any(task.is_active and task.repo in names and is_available(context, task) for task in candidates)


def _has_a_checklist(context: Context) -> bool:
    from workspace_todo.operations.memory.checklist import read_checklist

    checklist = read_checklist(context)
    return checklist.own and any(item.status != "completed" for item in checklist.items)
