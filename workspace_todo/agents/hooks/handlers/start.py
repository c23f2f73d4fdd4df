"""A session begins or resumes."""

import time

from workspace_todo.agents.harnesses.event import EventKind, Reply
from workspace_todo.agents.hooks.crashes import settle_crashes
from workspace_todo.agents.hooks.handlers.briefing import give_brief
from workspace_todo.agents.hooks.handlers.checklist import adopt_branch
from workspace_todo.agents.hooks.handlers.registry import Handlers
from workspace_todo.agents.hooks.handlers.speech import inherit_if_forked
from workspace_todo.agents.hooks.hook_call import BRIEF_OWED, RECOVERY_OWED, STARTED, STARTED_BY_PROMPT, HookCall
from workspace_todo.sessions.host import host_process
from workspace_todo.sessions.waiting import end_wait


def on_start(hook: HookCall) -> Reply:
    session, event = hook.session, hook.event
    session.unlatch(BRIEF_OWED)  # at once, or a prompt's hook that runs beside this one gives a second brief
    if hook.may_begin_with_prompt:
        with hook.attempt():
            session.latch(STARTED)
        if session.unlatch(STARTED_BY_PROMPT):
            return Reply()
    if not event.session:
        session.forget()

    host = host_process(event.host)
    crashed = False
    with hook.attempt():
        crashed = settle_crashes(hook, host)
    with hook.attempt():
        _note_as_running(hook, host)
    inherit_if_forked(hook)
    checklist = None
    if hook.harness.forks_checklists:
        with hook.attempt():
            checklist = adopt_branch(hook)

    if event.carries_text:
        return Reply(give_brief(hook, recovery=crashed), checklist=checklist)
    session.latch(BRIEF_OWED)
    if crashed:
        session.latch(RECOVERY_OWED)
    return Reply(checklist=checklist)


def _note_as_running(hook: HookCall, host: int) -> None:
    hook.session.update(
        harness=hook.harness.name,
        agent=hook.context.actor.agent,
        session=hook.event.session,
        began=time.time(),
        running=bool(hook.event.session),
        may_exit=False,
        host=host,
        folder=hook.context.cwd,
    )
    end_wait(hook.session)


HANDLERS: Handlers = {EventKind.START: on_start}
