"""The conversation is compacted, or the session ends."""

import time
import zlib

from workspace_todo.agents.harnesses.event import EventKind, Reply
from workspace_todo.agents.hooks.handlers.registry import Handlers, handle
from workspace_todo.agents.hooks.handlers.speech import catch_up_with_the_agent
from workspace_todo.agents.hooks.hook_call import BRIEF_OWED, HookCall
from workspace_todo.agents.hooks.reminder import checkpoint_version, exchanges_since
from workspace_todo.sessions.activity import SessionRecord
from workspace_todo.sessions.conversation import clear_conversation
from workspace_todo.sessions.focus.cached import cached_candidates
from workspace_todo.sessions.focus.lead import OFFERS, choose_lead
from workspace_todo.sessions.state import all_sessions

_LATEST_END_SECONDS = 120


def on_compacting(hook: HookCall) -> Reply:
    if hook.event.certain:
        hook.session.latch(BRIEF_OWED)
    _save_checkpoint(hook)
    return Reply()


def on_request(hook: HookCall) -> Reply:
    """Add the brief to the first request that starts with a new summary, which shows that there was a compaction."""
    if not hook.event.summary:
        return Reply()
    checksum = zlib.crc32(hook.event.summary.encode("utf-8", "replace"))
    is_new = hook.session.latch(f"summary {checksum}")
    if not is_new or hook.event.holds_brief:
        return Reply()
    reply = handle(EventKind.RESTORE, hook)
    hook.session.latch(BRIEF_OWED)  # what is added to a request does not stay in the conversation
    return reply


def on_end(hook: HookCall) -> Reply:
    lasts_with_its_process = hook.event.may_go_on and hook.session.read()["host"] > 0
    hook.session.update(running=lasts_with_its_process, may_exit=True)
    if hook.harness.ends_late:
        with hook.attempt():
            _offer_to_successors(hook)
    if hook.event.is_cleared:
        with hook.attempt():
            clear_conversation(hook.session)
    _save_checkpoint(hook)
    return Reply()


def _offer_to_successors(hook: HookCall) -> None:
    """Owe a new brief to each session that began while this one seemed to run, and so was not offered its work."""
    lead = choose_lead(hook.context, cached_candidates(hook.context))
    if lead is None or lead.basis in OFFERS or not lead.repos:
        return
    for other in all_sessions(hook.workspace):
        began_meanwhile = other.is_running() and time.time() - other.read()["began"] < _LATEST_END_SECONDS
        if began_meanwhile and not SessionRecord(other).last_edited():
            other.latch(BRIEF_OWED)


def _save_checkpoint(hook: HookCall) -> None:
    if hook.event.certain:
        with hook.attempt():
            catch_up_with_the_agent(hook)
    elif hook.session.read()["saved"]:
        return  # such a harness asks before every request, and once for each prompt is enough
    from workspace_todo.operations.memory.checkpointing import Notes, save_checkpoint

    passed = exchanges_since(hook, checkpoint_version(hook))
    save_checkpoint(hook.context, Notes(), automatic=True)
    # It holds nothing that the agent wrote, so it does not put off the reminder.
    hook.session.update(checkpoint=checkpoint_version(hook), exchanges=passed, saved=True)


HANDLERS: Handlers = {EventKind.COMPACTING: on_compacting, EventKind.REQUEST: on_request, EventKind.END: on_end}
