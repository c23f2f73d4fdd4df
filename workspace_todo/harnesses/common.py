"""The hook protocol that Claude Code began, as far as Codex and Gemini CLI share it."""

from __future__ import annotations

from workspace_todo.harnesses.event import HookEvent, Payload, Reply, kind_of, table_at, text_at

TYPE_CHECKING = False


def read_common(payload: Payload, kinds: dict[str, str]) -> HookEvent | None:
    if not (kind := kind_of(payload, "hook_event_name", kinds)):
        return None
    if kind == "start" and payload.get("source") == "compact":
        kind = "restore"
    event = HookEvent(kind, text_at(payload, "session_id"), text_at(payload, "cwd"))
    event.subagent = text_at(payload, "agent_id")
    event.prompt = text_at(payload, "prompt")
    event.reply = text_at(payload, "last_assistant_message")
    event.tool = text_at(payload, "tool_name")
    event.arguments = table_at(payload, "tool_input")
    event.result = table_at(payload, "tool_response")
    return event


def specific_output(payload: Payload, **fields: object) -> Payload:
    return {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], **fields}}


def answer_common(payload: Payload, reply: Reply) -> Payload | None:
    if reply.deny:
        return specific_output(payload, permissionDecision="deny", permissionDecisionReason=reply.deny)
    return specific_output(payload, additionalContext=reply.context) if reply.context else None
