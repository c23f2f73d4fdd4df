"""Gemini CLI."""

from __future__ import annotations

import os

from workspace_todo.harnesses.event import (
    BRIEF_TITLE,
    EventKind,
    HookEvent,
    Payload,
    Reply,
    ToolKind,
    table_at,
    text_at,
)
from workspace_todo.harnesses.harness import folder_in
from workspace_todo.harnesses.settings_hooks import Hook, SettingsHarness, specific_output

_START_CONTEXT = "<hook_context>"
_SUBAGENT_TOOL = "invoke_agent"
_SUMMARY_IS_WITHIN = 4


class GeminiCli(SettingsHarness):
    name = "gemini"
    title = "Gemini CLI"
    settings_file = "settings.json"
    allows_comments = True
    hooks = {
        "SessionStart": Hook(EventKind.START),
        "BeforeAgent": Hook(EventKind.PROMPT),
        "BeforeModel": Hook(EventKind.REQUEST),
        "BeforeTool": Hook(EventKind.BEFORE_TOOL, "^(write_file|replace|run_shell_command|invoke_agent)$"),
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
    hides_subagents = True
    one_session_at_a_time = True

    def read(self, payload: Payload) -> HookEvent | None:
        if event := super().read(payload):
            event.reply = text_at(payload, "prompt_response")
            # PreCompress comes before the size is even checked. Only the next request shows whether it went ahead.
            event.certain = payload.get("trigger") != "auto"
            event.carries_text = payload.get("source") != "clear"
            if event.prompt.startswith(_START_CONTEXT):
                # With -p, what the hooks said at the start is put in front of the prompt.
                event.prompt = event.prompt.partition("</hook_context>")[2].lstrip()
            if event.tool == _SUBAGENT_TOOL:
                event.kind = EventKind.SUBAGENT if event.kind is EventKind.BEFORE_TOOL else EventKind.SUBAGENT_END
            if opening := _up_to_summary(payload):
                event.summary = text_at(opening[-1], "content")
                kept = _messages(payload)[len(opening) :]
                event.holds_brief = any(BRIEF_TITLE in text_at(message, "content") for message in kept)
        return event

    def answer(self, payload: Payload, event: HookEvent, reply: Reply) -> Payload | None:
        if reply.deny:
            return {"decision": "deny", "reason": reply.deny}
        if reply.context and event.kind is EventKind.SUBAGENT:
            prompt = f"{reply.context}\n\n{text_at(event.arguments, 'prompt')}"
            return specific_output(payload, tool_input=event.arguments | {"prompt": prompt})
        if reply.context and event.kind is EventKind.REQUEST:
            # Gemini lays these over the first messages of this one request, and leaves the others as they are.
            *before, summary = _up_to_summary(payload)
            summary = summary | {"content": f"{event.summary}\n\n{reply.context}"}
            return specific_output(payload, llm_request={"messages": [*before, summary]})
        command = text_at(event.arguments, "command")
        is_about_to_run = (event.kind, event.tool) == (EventKind.BEFORE_TOOL, "run_shell_command")
        if reply.enabled and is_about_to_run and "wtodo" in command:
            from workspace_todo.harnesses.session_option import with_session

            # What is returned replaces all of the call's arguments.
            if (named := with_session(command, event.session)) != command:
                return specific_output(payload, tool_input=event.arguments | {"command": named})
        return super().answer(payload, event, reply)

    def entry(self, command: str, seconds: int) -> Payload:
        return {"hooks": [{"type": "command", "command": command, "timeout": seconds * 1000, "name": "wtodo"}]}

    def switched_off_by(self, settings: Payload) -> str | None:
        is_off = table_at(settings, "hooksConfig").get("enabled") is False
        return "hooksConfig.enabled" if is_off else super().switched_off_by(settings)

    def home_folder(self) -> str:
        return os.path.join(folder_in("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini")


HARNESS = GeminiCli()


def _messages(payload: Payload) -> list[Payload]:
    messages = table_at(payload, "llm_request").get("messages")
    return [message for message in messages if isinstance(message, dict)] if isinstance(messages, list) else []


def _up_to_summary(payload: Payload) -> list[Payload]:
    """A request's first messages, ending with its summary. Empty if it has none."""
    opening = _messages(payload)[:_SUMMARY_IS_WITHIN]
    for count, message in enumerate(opening, 1):
        if "<state_snapshot>" in text_at(message, "content"):
            return opening[:count]
    return []
