"""Harnesses that load a JavaScript file of ours from `shims/`. That shim calls `wtodo hook` in wtodo's own terms."""

import os

from workspace_todo.agents.harnesses.event import EventKind, HookEvent, Payload, Reply, event_kind, table_at, text_at
from workspace_todo.agents.harnesses.harness import Harness
from workspace_todo.errors import Refused
from workspace_todo.sessions.waiting import Awaited

PROTOCOL = 1
_KINDS: dict[str, EventKind] = {kind: kind for kind in EventKind if kind is not EventKind.REQUEST}
_AWAITED: dict[str, Awaited] = {awaited: awaited for awaited in Awaited}


class ShimHarness(Harness):
    def shim_folder(self, folder: str) -> str:
        return os.path.join(folder, "extensions", "wtodo")

    def shim_file(self, folder: str) -> str:
        return os.path.join(self.shim_folder(folder), "index.js")

    def manifests(self, about: str) -> dict[str, Payload]:
        """By file name, the JSON that it needs beside the shim. Each must hold `about`, which marks it as ours."""
        return {}

    def read(self, payload: Payload) -> HookEvent | None:
        if not (kind := event_kind(payload, "event", _KINDS)):
            return None
        if payload.get("version", PROTOCOL) != PROTOCOL:
            raise Refused("the extension comes from another version of wtodo", "Run `wtodo install` again.")
        event = HookEvent(kind, text_at(payload, "session_id"), text_at(payload, "cwd"))
        event.host = payload["pid"] if type(payload.get("pid")) is int else 0
        event.subagent = text_at(payload, "subagent")
        event.flags = table_at(payload, "flags")
        event.prompt = text_at(payload, "prompt")
        event.reply = text_at(payload, "reply")
        event.awaited = _AWAITED.get(text_at(payload, "awaited"), Awaited.PROMPT)
        event.tool = text_at(payload, "tool_name")
        event.arguments = table_at(payload, "tool_input")
        event.failed = payload.get("failed") is True
        event.error = text_at(payload, "error")
        event.carries_text = payload.get("carries_text") is not False
        event.holds_brief = payload.get("holds_brief") is True
        event.is_cleared = payload.get("cleared") is True
        event.forked_from = text_at(payload, "forked_from")
        if isinstance(payload.get("forked_at"), int | float):
            event.forked_at = payload["forked_at"]
        event.todos = payload.get("todos")
        return event

    def answer(self, payload: Payload, event: HookEvent, reply: Reply) -> Payload | None:
        fields = {
            "enabled": reply.enabled and event.kind is EventKind.START,
            "context": reply.context,
            "deny": reply.deny,
            "checklist": reply.checklist,
        }
        said = {key: value for key, value in fields.items() if value}
        return {"version": PROTOCOL, **said} if said else None
