"""The agent is about to use a tool, or has used one."""

from workspace_todo.agents.harnesses.event import EventKind, Reply, ToolKind
from workspace_todo.agents.hooks.collisions import collision_warning, edits_by_others
from workspace_todo.agents.hooks.guards import reason_to_hold_back, wrong_checkout_warning, wrong_repo_warning
from workspace_todo.agents.hooks.handlers.registry import Handlers, handle
from workspace_todo.agents.hooks.hook_call import BRIEF_OWED, HookCall
from workspace_todo.agents.hooks.recording import record_tool_call
from workspace_todo.agents.hooks.touched import ToolCall
from workspace_todo.sessions.focus.cached import cached_candidates
from workspace_todo.sessions.focus.lead import OFFERS, Lead, choose_lead
from workspace_todo.sessions.waiting import note_work


def on_before_tool(hook: HookCall) -> Reply:
    if hook.event.tool_kind is ToolKind.QUESTION:
        return handle(EventKind.WAITING, hook)
    if hook.settings["injection_mode"] != "strict":
        return Reply()
    return Reply(deny=reason_to_hold_back(hook.context, hook.event))


def on_after_tool(hook: HookCall) -> Reply:
    event = hook.event
    last_heard_from = None
    with hook.attempt():
        last_heard_from = hook.session.touch()
        note_work(hook.session, event.subagent)
    call = ToolCall(event, hook.context.cwd, last_heard_from)
    if event.tool_kind in (ToolKind.CHECKLIST, ToolKind.CHECKLIST_ITEM) and not event.failed:
        with hook.attempt():
            handle(EventKind.CHECKLIST, hook)
    collision = ""
    if event.session:
        with hook.attempt():
            collision = _collision(hook, call)
    lead = _record_and_find_lead(hook, call)
    brief = ""
    if not event.subagent and hook.session.unlatch(BRIEF_OWED):
        brief = handle(EventKind.RESTORE, hook).context
    astray = wrong_repo_warning(hook.context, hook.session, event, call, lead)
    return Reply(brief, astray or wrong_checkout_warning(hook.context, hook.session, event, call, lead), collision)


def _collision(hook: HookCall, call: ToolCall) -> str:
    """The line about others' edits. A file that only seemed to be written by this call is struck from its edits."""
    others = edits_by_others(hook.session, call.edited)
    not_ours = {edit.path for edit in others if edit.path in call.only_mentioned and edit.was_the_last}
    call.edited = [path for path in call.edited if path not in not_ours]
    return collision_warning(hook.session, [edit for edit in others if edit.path not in not_ours])


def _record_and_find_lead(hook: HookCall, call: ToolCall) -> Lead | None:
    """Put the call on record, and return the lead by which the guard is to judge it."""
    candidates = cached_candidates(hook.context) if call.edited or call.read else []
    # A session's first touch gives it work of its own, so what is on offer is named now or never.
    lead_before = None
    if any(task.basis in OFFERS for task in candidates):
        lead_before = choose_lead(hook.context, candidates)
    if hook.event.session:
        with hook.attempt():
            record_tool_call(hook.context, hook.session, call, hook.event)
    if lead_before and lead_before.basis in OFFERS:
        return lead_before
    if call.edited or candidates:
        return choose_lead(hook.context, candidates)
    return None


HANDLERS: Handlers = {EventKind.BEFORE_TOOL: on_before_tool, EventKind.AFTER_TOOL: on_after_tool}
