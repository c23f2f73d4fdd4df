"""Cursor. Its shell has the session in CURSOR_CONVERSATION_ID."""

from __future__ import annotations

from workspace_todo.harnesses.event import HookEvent, Payload, Reply, kind_of, table_at, text_at

TYPE_CHECKING = False

KINDS = {
    "sessionStart": "start",
    "beforeSubmitPrompt": "prompt",
    "preToolUse": "before_tool",
    "postToolUse": "after_tool",
    "afterAgentResponse": "reply",
    "preCompact": "compacting",
    "sessionEnd": "end",
}


def read(payload: Payload) -> HookEvent | None:
    if not (kind := kind_of(payload, "hook_event_name", KINDS)):
        return None
    # A hook from the home folder runs in ~/.cursor, and only tool events say where the agent is.
    roots = payload.get("workspace_roots")
    root = roots[0] if isinstance(roots, list) and roots and isinstance(roots[0], str) else ""
    session = text_at(payload, "conversation_id") or text_at(payload, "session_id")
    event = HookEvent(kind, session, text_at(payload, "cwd") or root)
    event.prompt = text_at(payload, "prompt")
    event.reply = text_at(payload, "text")
    event.tool = text_at(payload, "tool_name")
    event.arguments = table_at(payload, "tool_input")
    return event


def answer(payload: Payload, event: HookEvent, reply: Reply) -> Payload | None:
    if reply.deny:
        return {"permission": "deny", "agent_message": reply.deny, "user_message": reply.deny}
    if not reply.context:
        return None
    return {"additional_context": reply.context} | ({"continue": True} if event.kind == "prompt" else {})
