"""Counting the exchanges since the agent last saved a checkpoint, and reminding it of one."""

import os
import time

from workspace_todo.agents.hooks.hook_call import HookCall
from workspace_todo.sessions.paths import checkpoint_file
from workspace_todo.sessions.small_talk import is_question, is_small_talk
from workspace_todo.system.text.quoting import counted


def count_exchange(hook: HookCall, words: str) -> str:
    """Note that a prompt has come, and return the reminder if it is due."""
    version = checkpoint_version(hook)
    passed = exchanges_since(hook, version)
    is_due = 0 < hook.settings["checkpoint_reminder"] <= passed
    now = time.time()
    times = {"prompted": now}
    if not (is_small_talk(words) or is_question(words)):
        times["requested"] = now
    exchanges = 1 if is_due else passed + 1
    hook.session.update(running=bool(hook.event.session), checkpoint=version, exchanges=exchanges, saved=False, **times)
    if not is_due:
        return ""
    return (
        f"wtodo: no checkpoint in the last {counted(passed, 'exchange')}. If there is anything to keep, "
        'run `wtodo checkpoint --progress "…" --next "…"`.'
    )


def checkpoint_version(hook: HookCall) -> str:
    """A text that changes whenever the session's checkpoint is saved. It is empty while there is none."""
    hook.session.prepare()
    try:
        status = os.stat(checkpoint_file(hook.context))
    except FileNotFoundError:
        return ""
    return f"{status.st_mtime_ns} {status.st_ino}"


def exchanges_since(hook: HookCall, version: str) -> int:
    """How many exchanges have passed since that version of the checkpoint, or since the last reminder."""
    state = hook.session.read()
    return int(state["exchanges"]) if version == state["checkpoint"] else 0
