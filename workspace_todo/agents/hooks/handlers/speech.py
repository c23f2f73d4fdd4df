"""The agent has said something."""

from workspace_todo.agents.harnesses.event import EventKind, Reply
from workspace_todo.agents.hooks.handlers.registry import Handlers
from workspace_todo.agents.hooks.hook_call import HookCall
from workspace_todo.sessions.conversation import record_reply


def on_speech(hook: HookCall) -> Reply:
    if hook.keeps_words:
        record_reply(hook.session, hook.event.reply, is_all=False)
    return Reply()


def on_end_of_turn(hook: HookCall) -> Reply:
    if not hook.keeps_words:
        return Reply()
    if hook.event.reply:
        record_reply(hook.session, hook.event.reply, is_all=False)
    else:
        hook.catch_up_with_the_agent()
    hook.session.update(answering=False)
    return Reply()


HANDLERS: Handlers = {EventKind.SPEECH: on_speech, EventKind.REPLY: on_end_of_turn}
