"""Giving the agent its brief, and a subagent its hand-off."""

from functools import partial

from workspace_todo.agents.brief.compose import compose_brief
from workspace_todo.agents.brief.subagent import compose_for_subagent
from workspace_todo.agents.harnesses.event import EventKind, Reply
from workspace_todo.agents.harnesses.harness import Harness
from workspace_todo.agents.hooks.crashes import prompt_came_first
from workspace_todo.agents.hooks.handlers.registry import Handlers
from workspace_todo.agents.hooks.handlers.speech import catch_up_with_the_agent
from workspace_todo.agents.hooks.hook_call import ASKED_TO_SAVE_RULES, BRIEF_OWED, RECOVERY_OWED, HookCall
from workspace_todo.sessions.conversation import read_conversation
from workspace_todo.tasks.task_set import open_task_set

_ROOM_FOR_ADVICE = 700


def on_restore(hook: HookCall) -> Reply:
    return Reply(give_brief(hook))


def on_subagent(hook: HookCall) -> Reply:
    with hook.attempt():
        if hook.harness.hides_subagents:
            hook.session.add_subagent()
        elif hook.event.session:
            hook.session.adopt(hook.event.subagent)
    hand_off = compose_for_subagent(open_task_set(hook.context), partial(_has_room, hook.harness))
    return Reply(hand_off.rstrip())


def on_subagent_end(hook: HookCall) -> Reply:
    session = hook.session
    with hook.attempt():
        session.drop_subagents(session.subagents()[:1])
    if not session.subagents() and session.unlatch(BRIEF_OWED):
        return Reply(give_brief(hook))
    return Reply()


def give_brief(hook: HookCall, *, recovery: bool = False) -> str:
    """The brief, which is then no longer owed. It is empty if there is nothing to tell."""
    session = hook.session
    session.unlatch(BRIEF_OWED)
    if session.unlatch(RECOVERY_OWED):
        recovery = True
    comes_with_a_prompt = hook.event.kind is EventKind.PROMPT
    with hook.attempt():
        comes_with_a_prompt = comes_with_a_prompt or prompt_came_first(hook)
        if not comes_with_a_prompt:  # the agent has said nothing yet to a new prompt
            catch_up_with_the_agent(hook)
    brief = compose_brief(
        open_task_set(hook.context),
        recovery=recovery,
        is_new_session=comes_with_a_prompt and _is_at_first_prompt(hook),
        may_ask_to_save=not session.is_latched(ASKED_TO_SAVE_RULES),
        has_room=partial(_has_room, hook.harness),
    )
    if brief.asks_to_save:
        with hook.attempt():
            session.latch(ASKED_TO_SAVE_RULES)
    return brief.text.rstrip() if brief.has_news else ""


def _is_at_first_prompt(hook: HookCall) -> bool:
    said = read_conversation(hook.session)
    return len(said.prompts) == 1 and said.is_answering


def _has_room(harness: Harness, text: str) -> bool:
    """Whether the harness passes this on uncut, with any advice that may follow it."""
    limit = harness.most_injected
    return not limit or harness.size_of(text) + _ROOM_FOR_ADVICE <= limit


HANDLERS: Handlers = {
    EventKind.RESTORE: on_restore,
    EventKind.SUBAGENT: on_subagent,
    EventKind.SUBAGENT_END: on_subagent_end,
}
