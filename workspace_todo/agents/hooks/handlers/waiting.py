"""The agent waits for its user, or has had the answer."""

from workspace_todo.agents.harnesses.event import EventKind, Reply, ToolKind
from workspace_todo.agents.hooks.handlers.registry import Handlers
from workspace_todo.agents.hooks.hook_call import HookCall
from workspace_todo.sessions.waiting import Awaited, begin_wait, end_wait


def on_waiting(hook: HookCall) -> Reply:
    event = hook.event
    awaited = Awaited.ANSWER if event.tool_kind is ToolKind.QUESTION else event.awaited
    is_an_idle_subagent = bool(event.subagent) and awaited is Awaited.PROMPT
    if event.session and not is_an_idle_subagent:
        begin_wait(hook.session, awaited, event.subagent)
    return Reply()


def on_answered(hook: HookCall) -> Reply:
    end_wait(hook.session)
    return Reply()


HANDLERS: Handlers = {EventKind.WAITING: on_waiting, EventKind.ANSWERED: on_answered}
