"""Deciding whether an event is wtodo's to answer, and handing it to its handler."""

from workspace_todo.agents.harnesses.event import EventKind, HookEvent, Reply
from workspace_todo.agents.harnesses.harness import Harness
from workspace_todo.agents.hooks.handlers.registry import handle
from workspace_todo.agents.hooks.hook_call import HookCall
from workspace_todo.sessions.state import session_behind
from workspace_todo.workspace.context import Context

# A subagent shares its parent's session, and must neither take its brief nor speak for it in a checkpoint.
_ANSWERED_FOR_A_SUBAGENT = (
    EventKind.BEFORE_TOOL,
    EventKind.AFTER_TOOL,
    EventKind.SUBAGENT,
    EventKind.WAITING,
    EventKind.ANSWERED,
)
_MAY_BE_A_SUBAGENTS = (EventKind.AFTER_TOOL, EventKind.WAITING, EventKind.COMPACTING, EventKind.REQUEST)


def respond(context: Context, harness: Harness, event: HookEvent) -> Reply:
    """Do what the event calls for, and return what the harness is to be told."""
    event.tool_kind = harness.kind_of_tool(event.tool)
    event.in_powershell = harness.is_powershell(event.tool)
    if event.subagent and event.session:
        event.session = session_behind(context.workspace, event.session)
        context = context.acting_as(context.actor._replace(session=event.session))
    hook = HookCall(context, harness, event)
    if harness.hides_subagents and event.kind in _MAY_BE_A_SUBAGENTS:
        running = hook.session.subagents()
        event.subagent = running[-1] if running else ""

    is_answered = not event.subagent or event.kind in _ANSWERED_FOR_A_SUBAGENT
    if not (hook.settings["enabled"] and is_answered):
        return Reply(enabled=False)
    if harness.starts_beside_prompt and event.kind in (EventKind.START, EventKind.PROMPT):
        with hook.one_at_a_time():
            return handle(event.kind, hook)
    return handle(event.kind, hook)
