"""Codex. Its shell has the session in CODEX_THREAD_ID."""

from __future__ import annotations

from workspace_todo.harnesses.claude import KINDS
from workspace_todo.harnesses.common import answer_common, read_common
from workspace_todo.harnesses.event import HookEvent, Payload, Reply

TYPE_CHECKING = False


def read(payload: Payload) -> HookEvent | None:
    return read_common(payload, KINDS)


def answer(payload: Payload, event: HookEvent, reply: Reply) -> Payload | None:
    return answer_common(payload, reply)
