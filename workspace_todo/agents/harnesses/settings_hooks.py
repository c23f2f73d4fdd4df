"""Harnesses that run `wtodo hook` from a file of settings. The defaults are Claude Code's, which the others copied."""

import re
import sys
from collections.abc import Mapping
from typing import NamedTuple

from workspace_todo.agents.harnesses.event import EventKind, HookEvent, Payload, Reply, event_kind, table_at, text_at
from workspace_todo.agents.harnesses.harness import Harness
from workspace_todo.sessions.waiting import Awaited

TIMEOUT_SECONDS = 15
_BAD_EXIT_CODE = r'(?m)^(?:Exit [Cc]ode:?|Process exited with code) -?[1-9]|^\{"exitCode": ?-?[1-9]'

_AWAITED_BY_NOTIFICATION = {
    "permission_prompt": Awaited.PERMISSION,
    "ToolPermission": Awaited.PERMISSION,
    "elicitation_dialog": Awaited.ANSWER,
    "idle_prompt": Awaited.PROMPT,
}


class Hook(NamedTuple):
    kind: EventKind
    matcher: str = ""
    """The tools that it is limited to. A session's start has none, so that no kind of start is missed."""
    seconds: int = TIMEOUT_SECONDS


class SettingsHarness(Harness):
    integration = "hooks"
    settings_file: str
    hooks: Mapping[str, Hook]
    """By the harness's name for the event."""
    allows_comments = False
    required_settings: Mapping[str, object] = {}
    """What a new file must hold besides its hooks."""

    def read(self, payload: Payload) -> HookEvent | None:
        if not (kind := self.kind_of_event(payload)):
            return None
        if kind is EventKind.START and payload.get("source") == "compact":
            kind = EventKind.RESTORE
        event = HookEvent(kind, text_at(payload, "session_id"), text_at(payload, "cwd"))
        if kind is EventKind.WAITING:
            if not (awaited := _awaited_in(payload)):
                return None
            event.awaited = awaited
        event.subagent = text_at(payload, "agent_id")
        event.prompt = text_at(payload, "prompt")
        event.reply = text_at(payload, "last_assistant_message")
        event.transcript = text_at(payload, "transcript_path")
        event.tool = text_at(payload, "tool_name")
        event.arguments = table_at(payload, "tool_input")
        event.result = table_at(payload, "tool_response")
        event.failed = reports_failure(payload.get("tool_response"))
        return event

    def answer(self, payload: Payload, event: HookEvent, reply: Reply) -> Payload | None:
        if reply.deny:
            return specific_output(payload, permissionDecision="deny", permissionDecisionReason=reply.deny)
        return specific_output(payload, additionalContext=reply.context) if reply.context else None

    def kind_of_event(self, payload: Payload) -> EventKind | None:
        return event_kind(payload, "hook_event_name", {name: hook.kind for name, hook in self.hooks.items()})

    def never_failing(self, command: str) -> str:
        """A line that runs the command and exits 0 even where wtodo is missing, since a failure may deny a tool call.

        This one suits both sh and PowerShell.
        """
        return f"{command}; exit 0"

    def entry(self, command: str, seconds: int) -> Payload:
        """What stands in the settings for one event, apart from its matcher."""
        return {"hooks": [{"type": "command", "command": command, "timeout": seconds}]}

    def entry_for(self, hook: Hook, line: str) -> Payload:
        matcher = {"matcher": hook.matcher} if hook.matcher else {}
        return matcher | self.entry(line, hook.seconds)

    def switched_off_by(self, settings: Payload) -> str | None:
        """The setting that turns its hooks off, if one does."""
        return "disableAllHooks" if settings.get("disableAllHooks") is True else None


def _awaited_in(payload: Payload) -> Awaited | None:
    """None for a notification that tells of no wait."""
    name = payload["hook_event_name"]
    if name == "Notification":
        return _AWAITED_BY_NOTIFICATION.get(text_at(payload, "notification_type"))
    return Awaited.PERMISSION if name == "PermissionRequest" else Awaited.PROMPT


def as_one_command(commands: str) -> str:
    """The commands as a group of sh, so that all of them see input that is redirected after it.

    On Windows they stay as they are. PowerShell may run them there, and would only print what stands in braces.
    """
    if sys.platform == "win32":
        return commands
    return f"{{ {commands}; }}"


def reports_failure(result: object) -> bool:
    """Whether a tool's result holds an error, or an exit code other than 0, in a field or on a line of its own."""
    if isinstance(result, dict):
        in_a_field = any(result.get(key) for key in ("error", "exit_code", "exitCode"))
        return in_a_field or reports_failure(result.get("llmContent"))
    if not isinstance(result, str):
        return False
    return re.search(_BAD_EXIT_CODE, result) is not None


def specific_output(payload: Payload, **fields: object) -> Payload:
    return {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], **fields}}
