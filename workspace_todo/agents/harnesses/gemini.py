"""Gemini CLI."""

import os

from workspace_todo.agents.harnesses.event import (
    BRIEF_TITLE,
    EventKind,
    HookEvent,
    Payload,
    Reply,
    ToolKind,
    table_at,
    text_at,
)
from workspace_todo.agents.harnesses.harness import folder_in
from workspace_todo.agents.harnesses.session_option import with_session
from workspace_todo.agents.harnesses.settings_hooks import Hook, SettingsHarness, specific_output
from workspace_todo.agents.harnesses.transcripts import Said, last_exchange_in, texts_in
from workspace_todo.sessions.waiting import Awaited

_START_CONTEXT = "<hook_context>"
_MENTIONED_FILES = "\n--- Content from referenced files ---"
_STEERING = "User steering update:\n<user_input>"
_NO_REPLY = "[no response text]"
_IN_THE_USERS_PLACE = (
    "<session_context>",
    "<state_snapshot>",
    "Here is the user's editor context",
    "Here is a summary of changes in the user's editor context",
    "Background execution update:",
)
_IN_THE_AGENTS_PLACE = "Got it. Thanks for the additional context!"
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
        "Notification": Hook(EventKind.WAITING),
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
    starts_beside_prompt = True  # its terminal interface takes a prompt without waiting for the start
    one_session_at_a_time = True

    def read(self, payload: Payload) -> HookEvent | None:
        event = super().read(payload)
        if event is None:
            return None
        event.prompt = _as_typed(event.prompt)
        event.reply = text_at(payload, "prompt_response").removeprefix(_NO_REPLY)
        event.error = _output_in(text_at(event.result, "llmContent"))
        # PreCompress comes before the size is even checked. Only the next request shows whether it went ahead.
        event.certain = payload.get("trigger") != "auto"
        event.carries_text = payload.get("source") != "clear"
        if table_at(payload, "details").get("type") == "ask_user":
            event.awaited = Awaited.ANSWER
        if event.tool == _SUBAGENT_TOOL:
            event.kind = EventKind.SUBAGENT if event.kind is EventKind.BEFORE_TOOL else EventKind.SUBAGENT_END
        if opening := _up_to_summary(payload):
            event.summary = text_at(opening[-1], "content")
            kept = _messages(payload)[len(opening) :]
            event.holds_brief = any(BRIEF_TITLE in text_at(message, "content") for message in kept)
        return event

    def last_exchange(self, event: HookEvent) -> tuple[str, str]:
        if event.kind is EventKind.REPLY and event.reply:
            return event.prompt, event.reply  # it holds the whole turn
        return last_exchange_in(event.transcript, _said_in)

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
        if reply.enabled and event.kind is EventKind.BEFORE_TOOL and event.tool == "run_shell_command":
            command = text_at(event.arguments, "command")
            named = with_session(command, event.session)
            if named != command:
                # What is returned replaces all of the call's arguments.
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


def _as_typed(prompt: str) -> str:
    if prompt.startswith(_START_CONTEXT):
        # With -p, what the hooks said at the start is put in front of the prompt.
        prompt = prompt.partition("</hook_context>")[2].lstrip()
    if prompt.startswith(_STEERING):
        return prompt.removeprefix(_STEERING).rpartition("</user_input>")[0].strip()
    return "" if prompt.startswith(_IN_THE_USERS_PLACE) else prompt.partition(_MENTIONED_FILES)[0]


def _said_in(entry: Payload) -> Said | None:
    """Reads an entry of the transcript. A message stands there again whenever it changes, and after a compaction."""
    text = "".join(texts_in(entry.get("content")))
    if entry.get("type") == "user":
        is_tools_result = isinstance(entry.get("content"), list) and any(map(_is_result, entry["content"]))
        return None if is_tools_result else Said(True, _as_typed(text))
    if entry.get("type") == "gemini" and text != _IN_THE_AGENTS_PLACE:
        return Said(False, text)
    return None


def _is_result(part: object) -> bool:
    return isinstance(part, dict) and "functionResponse" in part


def _output_in(result: str) -> str:
    """A shell command's output and exit code, without what Gemini puts around them."""
    output = result.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    return (output.rpartition("\nProcess Group PGID: ")[0] or output).removeprefix("Output: ")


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
