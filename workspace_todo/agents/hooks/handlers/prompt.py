"""The user has sent a prompt."""

from workspace_todo.agents.harnesses.event import EventKind, Reply
from workspace_todo.agents.hooks.handlers.registry import Handlers, handle
from workspace_todo.agents.hooks.handlers.speech import catch_up_with_the_agent, inherit_if_forked
from workspace_todo.agents.hooks.hook_call import BRIEF_OWED, STARTED, STARTED_BY_PROMPT, HookCall
from workspace_todo.agents.hooks.reminder import count_exchange
from workspace_todo.sessions import conversation
from workspace_todo.sessions.own_words import own_words
from workspace_todo.sessions.steps import count_steps
from workspace_todo.sessions.waiting import end_wait
from workspace_todo.system.text.quoting import counted


def on_prompt(hook: HookCall) -> Reply:
    session = hook.session
    brief = _start_if_skipped(hook)
    with hook.attempt():
        end_wait(session)
        if session.read()["may_exit"]:
            session.update(may_exit=False)
    if hook.harness.hides_subagents:
        with hook.attempt():
            session.drop_subagents(session.subagents())  # one that the user interrupted has sent no end

    inherit_if_forked(hook)
    words = own_words(hook.event.prompt)
    if words and hook.keeps_words:
        with hook.attempt():
            _record(hook, words)
    reminder = ""
    with hook.attempt():
        reminder = count_exchange(hook, words)

    if session.is_latched(BRIEF_OWED) and not _brief_comes_otherwise(hook) and session.unlatch(BRIEF_OWED):
        brief = handle(EventKind.RESTORE, hook).context
    if hook.settings["injection_mode"] == "silent":
        return Reply(brief)
    return Reply(brief, _nudge(hook), reminder)


def _start_if_skipped(hook: HookCall) -> str:
    """Start the session if the harness has not, and return its brief."""
    if not hook.may_begin_with_prompt:
        return ""
    is_first_event = False
    with hook.attempt():
        is_first_event = hook.session.latch(STARTED)
    if not is_first_event:
        return ""
    brief = handle(EventKind.START, hook).context
    hook.session.latch(STARTED_BY_PROMPT)
    return brief


def _record(hook: HookCall, words: str) -> None:
    if hook.session.read()["answering"]:  # the agent was interrupted, so no event has told its last words
        catch_up_with_the_agent(hook)
    conversation.record_prompt(hook.session, words)


def _brief_comes_otherwise(hook: HookCall) -> bool:
    """Whether another hook gives the brief with this prompt: a shim's own call, or the start of a resumed session."""
    if hook.event.holds_brief:
        return True
    if not hook.harness.starts_beside_prompt:
        return False
    from workspace_todo.sessions.host import host_process

    # A start notes its process. So if another one is on record, the start for this one is still to come.
    last_host = hook.session.read()["host"]
    return bool(last_host) and last_host != host_process(hook.event.host)


def _nudge(hook: HookCall) -> str:
    """One line that asks for a plan. It is empty for a prompt of few steps."""
    steps = count_steps(hook.event.prompt)
    if steps < max(hook.settings["multi_step_threshold"], 1):
        return ""
    how = "pipe them as a Markdown list to `wtodo add - --repo REPO`"
    if hook.harness.checklist_tool:
        how = f"put them in {hook.harness.checklist_tool}, or if they will outlast this session, {how}"
    nudge = f"wtodo: this request has {counted(steps, 'step')}. Plan first: {how}. Start and tick each as you go."
    if hook.settings["injection_mode"] == "strict":
        nudge += " File edits wait until then."
    return nudge


HANDLERS: Handlers = {EventKind.PROMPT: on_prompt}
