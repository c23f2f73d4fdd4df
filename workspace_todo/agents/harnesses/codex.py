"""Codex. Its shell has the session in CODEX_THREAD_ID."""

from __future__ import annotations

from workspace_todo.agents.event import Event, Reply
from workspace_todo.agents.harnesses.claude import KINDS
from workspace_todo.agents.harnesses.common import answer_common, read_common

TYPE_CHECKING = False
if TYPE_CHECKING:
    from workspace_todo.agents.event import Payload


def read(payload: Payload) -> Event | None:
    return read_common(payload, KINDS)


def answer(payload: Payload, event: Event, reply: Reply) -> Payload | None:
    return answer_common(payload, reply)
