"""Gemini CLI."""

from __future__ import annotations

import os
import re

from workspace_todo.harnesses.event import EventKind, HookEvent, Payload, Reply, ToolKind, table_at, text_at
from workspace_todo.harnesses.harness import folder_in
from workspace_todo.harnesses.settings_hooks import Hook, SettingsHarness, specific_output

# Quoted text, an escape, a comment and a here-document are matched so as to be passed over.
_WTODO_COMMAND = r"""(?s)'[^']*+'?|"(?:\\.|[^"\\])*+"?|\\.|(?<!\S)#[^\n]*+|<<.*+|((?:^|[;&|(\n])[ \t]*+wtodo)(?=\s|$)"""


class GeminiCli(SettingsHarness):
    name = "gemini"
    title = "Gemini CLI"
    settings_file = "settings.json"
    allows_comments = True
    hooks = {
        "SessionStart": Hook(EventKind.START),
        "BeforeAgent": Hook(EventKind.PROMPT),
        "BeforeModel": Hook(EventKind.REQUEST),
        "BeforeTool": Hook(EventKind.BEFORE_TOOL, "^(write_file|replace|run_shell_command)$"),
        "AfterTool": Hook(EventKind.AFTER_TOOL),
        "AfterAgent": Hook(EventKind.REPLY),
        "PreCompress": Hook(EventKind.COMPACTING),
        "SessionEnd": Hook(EventKind.END),
    }
    tools = {
        "write_file": ToolKind.EDIT,
        "replace": ToolKind.EDIT,
        "read_file": ToolKind.READ,
        "grep_search": ToolKind.SEARCH,
        "list_directory": ToolKind.SEARCH,
        "run_shell_command": ToolKind.SHELL,
        "write_todos": ToolKind.CHECKLIST,
    }
    checklist_tool = "write_todos"
    one_session_at_a_time = True

    def read(self, payload: Payload) -> HookEvent | None:
        if event := super().read(payload):
            event.reply = text_at(payload, "prompt_response")
            # PreCompress comes before the size is even checked. Only the next request shows whether it went ahead.
            event.certain = payload.get("trigger") != "auto"
            event.summary = _summary(table_at(payload, "llm_request").get("messages"))
        return event

    def answer(self, payload: Payload, event: HookEvent, reply: Reply) -> Payload | None:
        if reply.deny:
            return {"decision": "deny", "reason": reply.deny}
        if reply.enabled and (event.kind, event.tool) == (EventKind.BEFORE_TOOL, "run_shell_command"):
            command = text_at(event.arguments, "command")
            if (named := _with_session(command, event.session)) != command:
                return specific_output(payload, tool_input={"command": named})
        return super().answer(payload, event, reply)

    def entry(self, command: str, seconds: int) -> Payload:
        return {"hooks": [{"type": "command", "command": command, "timeout": seconds * 1000, "name": "wtodo"}]}

    def switched_off_by(self, settings: Payload) -> str | None:
        is_off = table_at(settings, "hooksConfig").get("enabled") is False
        return "hooksConfig.enabled" if is_off else super().switched_off_by(settings)

    def home_folder(self) -> str:
        return os.path.join(folder_in("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini")


HARNESS = GeminiCli()


def _summary(messages: object) -> str:
    opening = messages[:4] if isinstance(messages, list) else []
    texts = (text_at(message, "content") for message in opening if isinstance(message, dict))
    return next((text for text in texts if "<state_snapshot>" in text), "")


def _with_session(command: str, session: str) -> str:
    """Gemini tells its shell nothing of the session, so each `wtodo` command is told by an option."""
    if "wtodo" not in command or "--session" in command or not re.fullmatch(r"\w[\w.:-]*", session):
        return command
    return re.sub(_WTODO_COMMAND, lambda found: f"{found[1]} --session {session}" if found[1] else found[0], command)
