"""The checks on a tool call: is it in the right repo and checkout, and, in strict mode, is there a plan?"""

import os

from workspace_todo.agents.harnesses.event import HookEvent, ToolKind
from workspace_todo.agents.hooks.touched import ToolCall
from workspace_todo.sessions.focus.cached import cached_candidates
from workspace_todo.sessions.focus.lead import Basis, Candidate, Lead, choose_lead, is_available
from workspace_todo.sessions.state import Session
from workspace_todo.system.git.checkouts import linked_worktree
from workspace_todo.system.storage.files import is_within
from workspace_todo.system.text.quoting import name_for_model, quoted, quoted_path, ref_for_model, shortened
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import INBOX, Repo, Workspace
from workspace_todo.workspace.worktrees import counterpart

_TITLE_CHARACTERS = 60
_HOW_IT_CAME_TO_BE_OFFERED = {
    Basis.EARLIER_SESSION: "started in an earlier session",
    Basis.OUTSIDE_START: "started outside this session",
    Basis.MARK: "marked as in progress lately",
}


def wrong_repo_warning(context: Context, session: Session, event: HookEvent, call: ToolCall, lead: Lead | None) -> str:
    """One line for a call that strays from the lead's repos. It is given once for each repo and piece of work."""
    if lead is None or not lead.repos:
        return ""
    workspace = context.workspace
    task = next((task for task in lead.active_tasks if task.repo != INBOX), None)
    # Without a task, looking elsewhere is just looking.
    paths = call.edited + call.read if task else call.edited
    right_homes = {workspace.repo(name).home for name in lead.repos}
    for path in paths:
        repo = workspace.member_at(path)
        if repo is None or repo.home in right_homes:
            continue
        is_first_time = session.latch(f"told {repo.name} {_piece_of_work(lead, task)} {event.subagent}")
        if is_first_time:
            return _warning(repo, task, workspace.repo(lead.repos[0]))
    return ""


def wrong_checkout_warning(
    context: Context, session: Session, event: HookEvent, call: ToolCall, lead: Lead | None
) -> str:
    """One line for an edit in another checkout than the session's. It is given once for each checkout.

    The session's is the worktree that its task was started in, or else the worktree that it stands in.
    """
    workspace = context.workspace
    for path in call.edited:
        repo = workspace.member_at(path)
        if repo is None:
            continue
        own_tasks = [task for task in lead.active_tasks if task.basis == Basis.TASK] if lead else []
        task = next((task for task in own_tasks if task.repo == repo.name and task.worktree), None)
        right = os.path.normpath(os.path.join(workspace.root, task.worktree)) if task else repo.path
        edited = _folder_around(repo, path)
        if edited == right or right == repo.home or not os.path.isdir(right):
            continue
        if session.latch(f"told {edited} {right} {event.subagent}"):
            what = f"your active task {ref_for_model(task.ref)} is" if task else "this session is"
            fact = f"wtodo: that is in another checkout of {name_for_model(repo.name)} ({quoted_path(edited)})"
            return f"{fact}, but {what} in the worktree {quoted_path(right)}. Work there, unless you mean to be here."
    return ""


def reason_to_hold_back(context: Context, event: HookEvent) -> str:
    """Why strict mode refuses this call; empty if it does not."""
    if event.tool_kind is ToolKind.SHELL:
        return ""
    paths = ToolCall(event, context.cwd).edited
    repos = [repo for path in paths if (repo := _repo_worked_on(context.workspace, path))]
    if not repos or _has_a_task(context, repos) or _has_a_checklist(context):
        return ""
    return (
        "wtodo: strict mode holds back file edits until there is a plan. Run `wtodo start REF` on the task that this "
        f'is for (`wtodo add "TITLE" --repo {repos[0].name} --start` makes one), or write your checklist. '
        "Then edit again."
    )


def _folder_around(repo: Repo, path: str) -> str:
    """The repo's folder in the checkout that holds this file of it."""
    worktree = linked_worktree(path)
    there = counterpart(repo, *worktree) if worktree else None
    return there.path if there else repo.home


def _piece_of_work(lead: Lead, task: Candidate | None) -> str:
    """A name for the work. A task that the session starts again gets a new one."""
    if task is None:
        return lead.repo
    started = task.since if task.basis == Basis.TASK else ""
    return f"{task.ref} {started}"


def _warning(strayed_into: Repo, task: Candidate | None, right: Repo) -> str:
    here = name_for_model(strayed_into.name)
    there = f"{name_for_model(right.name)} ({quoted_path(right.path)})"
    if task is None:
        fact = f"wtodo: that is in {here}, but this session has been working in {there}."
        return f"{fact} Go on if you mean to be in {here}."
    named = f"{ref_for_model(task.ref)} {quoted(shortened(task.title, _TITLE_CHARACTERS))}"
    if how := _HOW_IT_CAME_TO_BE_OFFERED.get(Basis(task.basis)):
        return (
            f"wtodo: that is in {here}. The task {named}, {how}, is in {there}. That matters only if it is your work."
        )
    fact = f"wtodo: that is in {here}, but your active task {named} is in {there}."
    return f"{fact} Work there, unless you mean to be in {here}."


def _repo_worked_on(workspace: Workspace, path: str) -> Repo | None:
    """The repo that an edit of this file is work on. None for plans, notes and files outside the workspace."""
    member = workspace.member_at(path)
    if member is None and not is_within(path, workspace.root):
        return None
    repo = member or workspace.inbox
    is_task_file = path == repo.main_path() or os.path.basename(path).lower() == "todo.md"
    notes_folder = os.path.dirname(workspace.working_file)
    is_among_notes = member is None and notes_folder != workspace.root and is_within(path, notes_folder)
    if is_task_file or is_among_notes or path == workspace.working_file:
        return None
    return repo


def _has_a_task(context: Context, repos: list[Repo]) -> bool:
    """Whether a task leads the session, or one is on offer in a repo that is being edited."""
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
