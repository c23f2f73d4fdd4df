"""Codex."""

from __future__ import annotations

from workspace_todo.harnesses.event import EventKind
from workspace_todo.harnesses.harness import Advice, folder_in
from workspace_todo.harnesses.settings_hooks import Hook, SettingsHarness


class Codex(SettingsHarness):
    name = "codex"
    title = "Codex"
    settings_file = "hooks.json"
    hooks = {
        "SessionStart": Hook(EventKind.START),
        "UserPromptSubmit": Hook(EventKind.PROMPT),
        "PreToolUse": Hook(EventKind.BEFORE_TOOL, "apply_patch"),
        "PostToolUse": Hook(EventKind.AFTER_TOOL, "apply_patch|Bash"),
        "Stop": Hook(EventKind.REPLY),
        "PreCompact": Hook(EventKind.COMPACTING),
        "SessionEnd": Hook(EventKind.END, seconds=3),  # the most that it allows
    }
    session_variable = "CODEX_THREAD_ID"
    runs_repeated_hooks = True

    def home_folder(self) -> str:
        return folder_in("CODEX_HOME") or super().home_folder()

    def agents_md_folder(self) -> str:
        return self.home_folder()

    def consent(self, root: str | None, folder: str) -> list[Advice]:
        return [Advice("Codex skips new hooks until you trust them: run /hooks in Codex.")]


HARNESS = Codex()
