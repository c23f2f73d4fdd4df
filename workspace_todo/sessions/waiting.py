"""Whether a session waits for its user, and for what. Hooks import this.

It has a file of its own, since the hooks that begin and end a wait may run side by side with others.
"""

import os
import time
from enum import StrEnum, auto
from typing import NamedTuple

from workspace_todo.sessions.state import Session


class Awaited(StrEnum):
    """What an agent waits for. The values are stored, and appear in JSON."""

    PROMPT = auto()
    """Its turn is over."""
    PERMISSION = auto()
    ANSWER = auto()


class Wait(NamedTuple):
    awaited: Awaited
    since: float
    subagent: str
    """The subagent that asked, if one did."""


def wait_of(session: Session) -> Wait | None:
    """None while the agent works. A damaged record counts as none."""
    stored = session.load(_file_of(session))
    try:
        return Wait(Awaited(stored["awaited"]), float(stored["since"]), str(stored["subagent"]))
    except (KeyError, ValueError, TypeError):
        return None


def begin_wait(session: Session, awaited: Awaited, subagent: str = "") -> None:
    """A harness may tell of one wait several times. The first telling counts."""
    earlier = wait_of(session)
    if earlier and (earlier.awaited is Awaited.PROMPT) == (awaited is Awaited.PROMPT):
        return
    session.store(_file_of(session), {"awaited": awaited, "since": time.time(), "subagent": subagent})


def end_wait(session: Session) -> None:
    session.gate.remove(_file_of(session))


def note_work(session: Session, subagent: str) -> None:
    """End the wait, if it is that of whoever is now at work. Subagents work on while their parent waits."""
    wait = wait_of(session)
    if wait and wait.subagent == subagent:
        end_wait(session)


def _file_of(session: Session) -> str:
    return os.path.join(session.folder, "waiting.json")
