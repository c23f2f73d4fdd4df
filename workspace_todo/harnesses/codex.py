"""Codex. Its shell has the session in CODEX_THREAD_ID."""

from __future__ import annotations

from workspace_todo.harnesses.claude import KINDS
from workspace_todo.harnesses.common import answer_common, read_common
from workspace_todo.harnesses.event import Event, Payload, Reply

TYPE_CHECKING = False


def read(payload: Payload) -> Event | None:
    return read_common(payload, KINDS)


def answer(payload: Payload, event: Event, reply: Reply) -> Payload | None:
    return answer_common(payload, reply)
