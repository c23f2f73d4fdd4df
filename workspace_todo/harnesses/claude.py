"""Claude Code."""

from __future__ import annotations

import os

from workspace_todo.harnesses.common import answer_common, read_common
from workspace_todo.harnesses.event import HookEvent, Payload, Reply, text_at

TYPE_CHECKING = False

KINDS = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before_tool",
    "PostToolUse": "after_tool",
    "Stop": "reply",
    "PreCompact": "compacting",
    "SessionEnd": "end",
}


def read(payload: Payload) -> HookEvent | None:
    if event := read_common(payload, KINDS):
        event.transcript = text_at(payload, "transcript_path")
        if event.kind == "prompt" and payload.get("source") not in (None, "user", "sdk"):
            return None  # a notification or a timer, which is neither an order nor an exchange
    return event


def answer(payload: Payload, event: HookEvent, reply: Reply) -> Payload | None:
    if reply.enabled and event.session and event.kind in ("start", "restore"):
        _export_session(event)
    return answer_common(payload, reply)


def _export_session(event: HookEvent) -> None:
    """Claude Code sources this file before each Bash command."""
    if path := os.environ.get("CLAUDE_ENV_FILE"):
        from shlex import quote

        try:
            with open(path, "a", encoding="utf-8", errors="replace") as file:
                file.write(f"\nexport WTODO_SESSION={quote(event.session)}\n")
        except OSError as error:
            from workspace_todo.harnesses.failures import record_failure

            record_failure(event.harness, event.cwd, error)
