"""Codex."""

import os
import shlex
import sys

from workspace_todo.agents.harnesses import codex_transcript
from workspace_todo.agents.harnesses.event import EventKind, HookEvent, Payload, ToolKind, text_at
from workspace_todo.agents.harnesses.harness import Advice, folder_in
from workspace_todo.agents.harnesses.settings_hooks import Hook, SettingsHarness
from workspace_todo.agents.harnesses.transcripts import last_exchange_in

# Its editor extension puts the open files and the selection in front of this line.
_REQUEST_HEADING = "## My request for Codex:"
_MOST_SECONDS_AT_AN_END = 3


class Codex(SettingsHarness):
    name = "codex"
    title = "Codex"
    settings_file = "hooks.json"
    hooks = {
        "SessionStart": Hook(EventKind.START),
        "UserPromptSubmit": Hook(EventKind.PROMPT),
        "PreToolUse": Hook(EventKind.BEFORE_TOOL, "apply_patch|request_user_input"),
        "PostToolUse": Hook(EventKind.AFTER_TOOL, "apply_patch|Bash|update_plan|request_user_input|mcp__.*"),
        "SubagentStart": Hook(EventKind.SUBAGENT),
        "Stop": Hook(EventKind.REPLY),
        "PermissionRequest": Hook(EventKind.WAITING),
        "Interrupt": Hook(EventKind.WAITING, seconds=_MOST_SECONDS_AT_AN_END),
        "PreCompact": Hook(EventKind.COMPACTING),
        "SessionEnd": Hook(EventKind.END, seconds=_MOST_SECONDS_AT_AN_END),
    }
    tools = {"update_plan": ToolKind.CHECKLIST, "request_user_input": ToolKind.QUESTION}
    # A subagent has a thread of its own. Older versions set only the second.
    session_variables = ("CODEX_SESSION_ID", "CODEX_THREAD_ID")
    runs_repeated_hooks = True
    ends_late = True  # its daemon keeps a session for a minute after the user has quit
    most_injected = 10_000  # 2,500 tokens, which it reckons at four bytes each

    def size_of(self, text: str) -> int:
        return len(text.encode("utf-8", "replace"))

    def read(self, payload: Payload) -> HookEvent | None:
        if not (event := super().read(payload)):
            return None
        event.prompt = _as_typed(event.prompt)
        if payload.get("source") == "fork":
            event.forked_from, event.forked_at = codex_transcript.origin_of_fork(event.transcript)
        if event.kind is EventKind.AFTER_TOOL and event.tool == "Bash":
            event.failed |= codex_transcript.has_failed(event.transcript, text_at(payload, "tool_use_id"))
            event.error = text_at(payload, "tool_response")
        if isinstance(plan := event.arguments.get("plan"), list):
            steps = (step for step in plan if isinstance(step, dict))
            event.arguments = {"todos": [{"content": step.get("step"), "status": step.get("status")} for step in steps]}
        return event

    def last_exchange(self, event: HookEvent) -> tuple[str, str]:
        prompt, words = last_exchange_in(event.transcript, codex_transcript.said_in)
        return _as_typed(prompt), words

    def never_failing(self, command: str) -> str:
        """Its user must trust a changed line anew, so this stays as it is. The PowerShell of Windows has no `||`."""
        if sys.platform == "win32":
            return super().never_failing(command)
        return f"{command} || exit 0"

    def home_folder(self) -> str:
        return folder_in("CODEX_HOME") or super().home_folder()

    def agents_md_folder(self) -> str:
        return self.home_folder()

    def from_a_member_repo(self, folder: str) -> list[str]:
        root = shlex.quote(os.path.dirname(folder))
        return [*super().from_a_member_repo(folder), f"codex --add-dir {root}   # or its sandbox stops each change"]

    def consent(self, root: str | None, folder: str) -> list[Advice]:
        return [Advice("Codex skips new hooks until you trust them: run /hooks in Codex.")]


HARNESS = Codex()


def _as_typed(prompt: str) -> str:
    has_editors_context = prompt.lstrip().startswith("#") and _REQUEST_HEADING in prompt
    return prompt.rpartition(_REQUEST_HEADING)[2].strip() if has_editors_context else prompt
