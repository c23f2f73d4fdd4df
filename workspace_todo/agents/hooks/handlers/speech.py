"""The agent has said something."""

from workspace_todo.agents.harnesses.event import EventKind, Reply
from workspace_todo.agents.hooks.handlers.registry import Handlers, handle
from workspace_todo.agents.hooks.hook_call import HookCall
from workspace_todo.sessions.activity import SessionRecord
from workspace_todo.sessions.conversation import inherit, record_prompt, record_reply
from workspace_todo.sessions.own_words import own_words
from workspace_todo.sessions.state import Session


def on_speech(hook: HookCall) -> Reply:
    if hook.keeps_words:
        record_reply(hook.session, hook.event.reply, is_all=False)
    return Reply()


def on_end_of_turn(hook: HookCall) -> Reply:
    with hook.attempt():
        handle(EventKind.WAITING, hook)
    if not hook.keeps_words:
        return Reply()
    if hook.event.reply:
        record_reply(hook.session, hook.event.reply, is_all=False)
    else:
        catch_up_with_the_agent(hook)
    hook.session.update(answering=False)
    return Reply()


def catch_up_with_the_agent(hook: HookCall) -> None:
    """Record what the agent has said in this turn, which most harnesses tell only when they are asked."""
    state = hook.session.read()
    is_up_to_date = state["prompted"] and not state["answering"]
    if not hook.keeps_words or state["forgot"] or is_up_to_date:
        return
    prompt, reply = hook.harness.last_exchange(hook.event)
    words = own_words(prompt)
    if words and not SessionRecord(hook.session).prompts():  # the hooks were installed after it was said
        record_prompt(hook.session, words)
    record_reply(hook.session, reply, is_all=True)


def inherit_if_forked(hook: HookCall) -> None:
    """Give a fork what was said before it. This must come before its own first prompt goes on record."""
    event = hook.event
    if event.session and event.forked_from:
        with hook.attempt():
            inherit(hook.session, Session.named(hook.workspace, event.forked_from), event.forked_at)


HANDLERS: Handlers = {EventKind.SPEECH: on_speech, EventKind.REPLY: on_end_of_turn}
