"""Which file of this package handles each kind of event. Each such file lists its functions in `HANDLERS`.

A file is loaded only for its own events, since the frequent ones have no time for what the others import.
"""

from collections.abc import Callable
from importlib import import_module

from workspace_todo.agents.harnesses.event import EventKind, Reply
from workspace_todo.agents.hooks.hook_call import HookCall

Handlers = dict[EventKind, Callable[[HookCall], Reply]]

_FILES = {
    EventKind.START: "start",
    EventKind.RESTORE: "briefing",
    EventKind.SUBAGENT: "briefing",
    EventKind.SUBAGENT_END: "briefing",
    EventKind.PROMPT: "prompt",
    EventKind.SPEECH: "speech",
    EventKind.REPLY: "speech",
    EventKind.WAITING: "waiting",
    EventKind.ANSWERED: "waiting",
    EventKind.BEFORE_TOOL: "tools",
    EventKind.AFTER_TOOL: "tools",
    EventKind.CHECKLIST: "checklist",
    EventKind.COMPACTING: "losing_context",
    EventKind.REQUEST: "losing_context",
    EventKind.END: "losing_context",
}


def handle(kind: EventKind, hook: HookCall) -> Reply:
    """Run the handler for that kind. A handler may call this too, as a prompt's does to give a brief that is owed."""
    handlers: Handlers = import_module(f"{__package__}.{_FILES[kind]}").HANDLERS
    return handlers[kind](hook)
