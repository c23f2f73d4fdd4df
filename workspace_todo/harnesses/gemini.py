"""Gemini CLI."""

from __future__ import annotations

import re

from workspace_todo.harnesses.common import answer_common, read_common, specific_output
from workspace_todo.harnesses.event import HookEvent, Payload, Reply, table_at, text_at

TYPE_CHECKING = False

KINDS = {
    "SessionStart": "start",
    "BeforeAgent": "prompt",
    "BeforeModel": "request",
    "BeforeTool": "before_tool",
    "AfterTool": "after_tool",
    "AfterAgent": "reply",
    "PreCompress": "compacting",
    "SessionEnd": "end",
}
# Quoted text, an escape, a comment and a here-document are matched so as to be passed over.
_WTODO_COMMAND = r"""(?s)'[^']*+'?|"(?:\\.|[^"\\])*+"?|\\.|(?<!\S)#[^\n]*+|<<.*+|((?:^|[;&|(\n])[ \t]*+wtodo)(?=\s|$)"""


def read(payload: Payload) -> HookEvent | None:
    if event := read_common(payload, KINDS):
        event.reply = text_at(payload, "prompt_response")
        # PreCompress comes before the size is even checked. Only the next request shows whether it went ahead.
        event.certain = payload.get("trigger") != "auto"
        event.summary = _summary(table_at(payload, "llm_request").get("messages"))
    return event


def answer(payload: Payload, event: HookEvent, reply: Reply) -> Payload | None:
    if reply.deny:
        return {"decision": "deny", "reason": reply.deny}
    if reply.enabled and (event.kind, event.tool) == ("before_tool", "run_shell_command"):
        command = text_at(event.arguments, "command")
        if (named := _with_session(command, event.session)) != command:
            return specific_output(payload, tool_input={"command": named})
    return answer_common(payload, reply)


def _summary(messages: object) -> str:
    opening = messages[:4] if isinstance(messages, list) else []
    texts = (text_at(message, "content") for message in opening if isinstance(message, dict))
    return next((text for text in texts if "<state_snapshot>" in text), "")


def _with_session(command: str, session: str) -> str:
    """Gemini tells its shell nothing of the session, so each `wtodo` command is told by an option."""
    if "wtodo" not in command or "--session" in command or not re.fullmatch(r"\w[\w.:-]*", session):
        return command
    return re.sub(_WTODO_COMMAND, lambda found: f"{found[1]} --session {session}" if found[1] else found[0], command)
