"""Cursor."""

import json

from workspace_todo.agents.harnesses.event import EventKind, HookEvent, Payload, Reply, ToolKind, table_at, text_at
from workspace_todo.agents.harnesses.settings_hooks import Hook, SettingsHarness, as_one_command, reports_failure


class Cursor(SettingsHarness):
    name = "cursor"
    title = "Cursor"
    settings_file = "hooks.json"
    required_settings = {"version": 1}
    hooks = {
        "sessionStart": Hook(EventKind.START),
        "beforeSubmitPrompt": Hook(EventKind.PROMPT),
        "preToolUse": Hook(EventKind.BEFORE_TOOL, "Write|Delete"),
        "postToolUse": Hook(EventKind.AFTER_TOOL),
        "afterAgentResponse": Hook(EventKind.SPEECH),
        "stop": Hook(EventKind.REPLY),
        "preCompact": Hook(EventKind.COMPACTING),
        "sessionEnd": Hook(EventKind.END),
    }
    tools = {"strreplace": ToolKind.EDIT, "delete": ToolKind.EDIT}
    session_variables = ("CURSOR_CONVERSATION_ID",)
    may_skip_start = True  # it does not wait for that hook, and cloud agents never run it
    runs_repeated_hooks = True

    def read(self, payload: Payload) -> HookEvent | None:
        if not (kind := self.kind_of_event(payload)):
            return None
        if kind is EventKind.REPLY and payload.get("status") in ("aborted", "error"):
            kind = EventKind.WAITING  # the turn was cut short, so its request is still unfinished
        # A hook from the home folder runs in ~/.cursor, and only tool events say where the agent is.
        roots = _open_folders(payload)
        session = text_at(payload, "conversation_id") or text_at(payload, "session_id")
        event = HookEvent(kind, session, text_at(payload, "cwd") or next(iter(roots), ""))
        event.other_folders = roots
        event.prompt = text_at(payload, "prompt")
        event.reply = text_at(payload, "text")
        event.tool = text_at(payload, "tool_name")
        event.arguments = table_at(payload, "tool_input")
        event.failed = reports_failure(payload.get("tool_output"))
        event.error = _output_in(text_at(payload, "tool_output")) if event.failed else ""
        return event

    def answer(self, payload: Payload, event: HookEvent, reply: Reply) -> Payload | None:
        if reply.deny:
            return {"permission": "deny", "agent_message": reply.deny, "user_message": reply.deny}
        if not reply.context:
            return None
        if event.kind is EventKind.PROMPT:
            return {"additional_context": reply.context, "continue": True}
        return {"additional_context": reply.context}

    def never_failing(self, command: str) -> str:
        """It appends the event to the line as a here-document, except in PowerShell."""
        return as_one_command(super().never_failing(command))

    def entry(self, command: str, seconds: int) -> Payload:
        return {"command": command, "timeout": seconds}


HARNESS = Cursor()


def _open_folders(payload: Payload) -> list[str]:
    roots = payload.get("workspace_roots")
    if not isinstance(roots, list):
        return []
    return [root for root in roots if isinstance(root, str) and "\0" not in root]


def _output_in(result: str) -> str:
    """A shell command's result is a JSON object, given as a text."""
    try:
        fields = json.loads(result)
    except (ValueError, RecursionError):
        return result
    if not isinstance(fields, dict):
        return result
    return "\n".join(filter(None, (text_at(fields, key).strip() for key in ("output", "stdout", "stderr"))))
