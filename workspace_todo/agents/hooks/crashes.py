"""Telling a session that crashed from one that ended, or that is still running beside this one."""

import time

from workspace_todo.agents.harnesses.event import EventKind
from workspace_todo.agents.harnesses.settings_hooks import TIMEOUT_SECONDS
from workspace_todo.agents.hooks.hook_call import HookCall
from workspace_todo.errors import Refused
from workspace_todo.sessions.host import is_alive
from workspace_todo.sessions.paths import private_file_of
from workspace_todo.sessions.state import RECOVERY_SECONDS, Session, all_sessions

_DAY_SECONDS = 86400


def settle_crashes(hook: HookCall, host: int) -> bool:
    """Whether a session broke off within the last day. Each is reported once, and old ones are swept away."""
    keep_days = hook.settings["prune_snapshots_days"]
    crashed = False
    for session in all_sessions(hook.workspace):
        try:
            status = session.gate.stat(session.file) or session.gate.stat(session.folder)
            idle = time.time() - status.st_mtime if status else 0
            if keep_days and idle > keep_days * _DAY_SECONDS:
                session.forget()
                session.gate.remove(private_file_of(session))
            elif idle <= RECOVERY_SECONDS and _broke_off(session, hook, host):
                session.update(running=False)
                crashed = True
        except (OSError, Refused):
            continue  # another session's state is no reason to go without a brief
    return crashed


def prompt_came_first(hook: HookCall) -> bool:
    """Whether this is a start that was overtaken by the hook of its own first prompt."""
    if not (hook.event.kind is EventKind.START and hook.harness.starts_beside_prompt):
        return False
    return bool(time.time() - hook.session.read()["prompted"] < TIMEOUT_SECONDS)


def _broke_off(session: Session, hook: HookCall, host: int) -> bool:
    state = session.read()
    if not state["running"] or state["may_exit"]:
        return False
    is_own = session.folder == hook.session.folder
    if is_own and prompt_came_first(hook):
        return False  # it was that prompt which noted it as running
    if not state["host"]:
        return is_own
    if state["host"] == host:
        return state["harness"] == hook.harness.name and hook.harness.one_session_at_a_time
    return not is_alive(state["host"])
