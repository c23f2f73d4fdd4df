"""Telling a session that crashed from one that ended, or that is still running beside this one."""

import time

from workspace_todo.agents.harnesses.harness import Harness
from workspace_todo.agents.harnesses.settings_hooks import TIMEOUT_SECONDS
from workspace_todo.errors import Refused
from workspace_todo.sessions.paths import private_file_of
from workspace_todo.sessions.state import RECOVERY_SECONDS, Session, all_sessions, is_alive


def settle_crashes(own: Session, harness: Harness, host: int, keep_days: int) -> bool:
    """Whether a session broke off within the last day. Each is reported once, and old ones are swept away."""
    crashed = False
    for session in all_sessions(own.workspace):
        try:
            status = own.gate.stat(session.file) or own.gate.stat(session.folder)
            idle = time.time() - status.st_mtime if status else 0
            if keep_days and idle > keep_days * 86400:
                session.forget()
                session.gate.remove(private_file_of(session))
            elif idle <= RECOVERY_SECONDS and _broke_off(session, session.folder == own.folder, harness, host):
                session.update(running=False)
                crashed = True
        except (OSError, Refused):
            continue  # another session's state is no reason to go without a brief
    return crashed


def _broke_off(session: Session, is_own: bool, harness: Harness, host: int) -> bool:
    state = session.read()
    if is_own and harness.starts_beside_prompt and time.time() - state["prompted"] < TIMEOUT_SECONDS:
        return False  # it was that prompt which marked it as running
    if not state["running"] or not state["host"]:
        return bool(state["running"] and is_own)
    if state["host"] == host:
        return state["harness"] == harness.name and harness.one_session_at_a_time
    return not is_alive(state["host"])
