"""Codex."""

from __future__ import annotations

import os

from workspace_todo.harnesses.event import EventKind, HookEvent, Payload, ToolKind
from workspace_todo.harnesses.harness import Advice, folder_in, shell_quoted
from workspace_todo.harnesses.settings_hooks import Hook, SettingsHarness


class Codex(SettingsHarness):
    name = "codex"
    title = "Codex"
    settings_file = "hooks.json"
    hooks = {
        "SessionStart": Hook(EventKind.START),
        "UserPromptSubmit": Hook(EventKind.PROMPT),
        "PreToolUse": Hook(EventKind.BEFORE_TOOL, "apply_patch"),
        "PostToolUse": Hook(EventKind.AFTER_TOOL, "apply_patch|Bash|update_plan"),
        "SubagentStart": Hook(EventKind.SUBAGENT),
        "Stop": Hook(EventKind.REPLY),
        "PreCompact": Hook(EventKind.COMPACTING),
        "SessionEnd": Hook(EventKind.END, seconds=3),  # the most that it allows
    }
    tools = {"update_plan": ToolKind.CHECKLIST}
    # A subagent has a thread of its own. Older versions set only the second.
    session_variables = ("CODEX_SESSION_ID", "CODEX_THREAD_ID")
    runs_repeated_hooks = True
    ends_late = True  # its daemon keeps a session for a minute after the user has quit

    def read(self, payload: Payload) -> HookEvent | None:
        event = super().read(payload)
        if event and isinstance(plan := event.arguments.get("plan"), list):
            steps = (step for step in plan if isinstance(step, dict))
            event.arguments = {"todos": [{"content": step.get("step"), "status": step.get("status")} for step in steps]}
        return event

    def never_failing(self, command: str) -> str:
        """On Windows it runs the line in cmd, where `;` does not end a command."""
        return f"{command} || exit 0"

    def home_folder(self) -> str:
        return folder_in("CODEX_HOME") or super().home_folder()

    def agents_md_folder(self) -> str:
        return self.home_folder()

    def from_a_member_repo(self, folder: str) -> list[str]:
        root = shell_quoted(os.path.dirname(folder))
        return [*super().from_a_member_repo(folder), f"codex --add-dir {root}   # or its sandbox stops each change"]

    def consent(self, root: str | None, folder: str) -> list[Advice]:
        return [Advice("Codex skips new hooks until you trust them: run /hooks in Codex.")]


HARNESS = Codex()
