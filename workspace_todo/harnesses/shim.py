"""The pi extension and the OpenClaw plugin, which are ours and so speak in Events already."""

from __future__ import annotations

from workspace_todo.errors import Refused
from workspace_todo.harnesses.event import HookEvent, Payload, Reply, kind_of, table_at, text_at

TYPE_CHECKING = False

PROTOCOL = 1
_KINDS = ("start", "restore", "prompt", "reply", "before_tool", "after_tool", "checklist", "compacting", "end")


def read(payload: Payload) -> HookEvent | None:
    if not (kind := kind_of(payload, "event", {kind: kind for kind in _KINDS})):
        return None
    if payload.get("version", PROTOCOL) != PROTOCOL:
        raise Refused("the extension comes from another version of wtodo", "Run `wtodo install` again.")
    event = HookEvent(kind, text_at(payload, "session_id"), text_at(payload, "cwd"))
    event.host = payload["pid"] if type(payload.get("pid")) is int else 0
    event.flags = table_at(payload, "flags")
    event.prompt = text_at(payload, "prompt")
    event.reply = text_at(payload, "reply")
    event.tool = text_at(payload, "tool_name")
    event.arguments = table_at(payload, "tool_input")
    event.todos = payload.get("todos")
    return event


def answer(payload: Payload, event: HookEvent, reply: Reply) -> Payload | None:
    fields = {
        "enabled": reply.enabled and event.kind == "start",
        "context": reply.context,
        "deny": reply.deny,
        "checklist": reply.checklist,
    }
    said = {key: value for key, value in fields.items() if value}
    return {"version": PROTOCOL, **said} if said else None
