"""Telling a session that crashed from one that ended, or that is still running beside this one."""

import os
import subprocess
import sys
import time

from workspace_todo.errors import Refused
from workspace_todo.harnesses.event import HookEvent
from workspace_todo.harnesses.harness import Harness
from workspace_todo.sessions.state import RECOVERY_SECONDS, Session, all_sessions, is_alive

_SHELLS = ("sh", "bash", "dash", "zsh", "ksh", "ash", "fish")


def host_process(event: HookEvent) -> int:
    """The harness's process id: our parent, or the parent of the shell that ran us. 0 where that is unknown."""
    if sys.platform == "win32":
        return 0
    if event.host:
        return event.host
    name, grandparent = _name_and_parent(parent := os.getppid())
    return grandparent if os.path.basename(name).lstrip("-") in _SHELLS else parent


def settle_crashes(own: Session, harness: Harness, host: int, keep_days: int) -> bool:
    """Whether a session broke off within the last day. Each is reported once, and old ones are swept away."""
    crashed = False
    for session in all_sessions(own.workspace):
        try:
            status = own.gate.stat(session.file) or own.gate.stat(session.folder)
            idle = time.time() - status.st_mtime if status else 0
            if keep_days and idle > keep_days * 86400:
                session.forget()
            elif idle <= RECOVERY_SECONDS and _broke_off(session, session.folder == own.folder, harness, host):
                session.update(running=False)
                crashed = True
        except (OSError, Refused):
            continue  # another session's state is no reason to go without a brief
    return crashed


def _broke_off(session: Session, is_own: bool, harness: Harness, host: int) -> bool:
    state = session.read()
    if not state["running"] or not state["host"]:
        return bool(state["running"] and is_own)
    if state["host"] == host:
        return state["harness"] == harness.name and harness.one_session_at_a_time
    return not is_alive(state["host"])


def _name_and_parent(process: int) -> tuple[str, int]:
    try:
        if sys.platform == "linux":
            with open(f"/proc/{process}/stat", errors="replace") as file:
                name, _, rest = file.read().partition("(")[2].rpartition(")")
            return name, int(rest.split()[1])
        listing = subprocess.check_output(
            ["ps", "-o", "ppid=", "-o", "comm=", "-p", str(process)], text=True, timeout=1
        )
        parent, name = listing.split(None, 1)
        return name.strip(), int(parent)
    except (OSError, ValueError, IndexError, subprocess.SubprocessError):
        return "", 0
