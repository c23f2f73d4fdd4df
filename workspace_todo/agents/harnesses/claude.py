"""Claude Code."""

import os
import shlex

from workspace_todo.agents.harnesses import claude_transcript
from workspace_todo.agents.harnesses.copilot import HARNESS as COPILOT
from workspace_todo.agents.harnesses.event import EventKind, HookEvent, Payload, Reply, ToolKind, text_at
from workspace_todo.agents.harnesses.failures import record_failure
from workspace_todo.agents.harnesses.harness import Harness, folder_in, raw_text, utf16_length
from workspace_todo.agents.harnesses.settings_hooks import Hook, SettingsHarness, as_one_command
from workspace_todo.agents.harnesses.transcripts import last_exchange_in

_EDITS = "Edit|MultiEdit|Write|NotebookEdit"
_RECORDED = f"{_EDITS}|Read|Grep|Glob|Bash|PowerShell|TodoWrite|TaskCreate|TaskUpdate"
# No event tells that the user has answered. The end of the tool that asked does.
_MAY_ASK = "AskUserQuestion|ExitPlanMode|WebFetch|WebSearch|mcp__.*"


class ClaudeCode(SettingsHarness):
    name = "claude"
    title = "Claude Code"
    settings_file = "settings.json"
    hooks = {
        "SessionStart": Hook(EventKind.START),
        "UserPromptSubmit": Hook(EventKind.PROMPT),
        "PreToolUse": Hook(EventKind.BEFORE_TOOL, f"{_EDITS}|AskUserQuestion"),
        "PostToolUse": Hook(EventKind.AFTER_TOOL, f"{_RECORDED}|{_MAY_ASK}"),
        # A command that fails sends no PostToolUse.
        "PostToolUseFailure": Hook(EventKind.AFTER_TOOL, "Bash|PowerShell"),
        "SubagentStart": Hook(EventKind.SUBAGENT),
        "Stop": Hook(EventKind.REPLY),
        "StopFailure": Hook(EventKind.WAITING),
        "PermissionRequest": Hook(EventKind.WAITING),
        "Notification": Hook(EventKind.WAITING),
        "PreCompact": Hook(EventKind.COMPACTING),
        "SessionEnd": Hook(EventKind.END),
    }
    tools = {
        "askuserquestion": ToolKind.QUESTION,
        "multiedit": ToolKind.EDIT,
        "notebookedit": ToolKind.EDIT,
        "taskcreate": ToolKind.CHECKLIST_ITEM,
        "taskupdate": ToolKind.CHECKLIST_ITEM,
    }
    session_variables = ("CLAUDE_CODE_SESSION_ID",)
    one_session_at_a_time = True
    has_own_skills = True
    has_git_bash = True
    plugin_variable = "CLAUDE_PLUGIN_ROOT"
    most_injected = 10_000

    def size_of(self, text: str) -> int:
        return utf16_length(text)

    def sender_of(self, payload: Payload) -> Harness | None:
        """Copilot CLI runs the hooks in these settings too."""
        if "timestamp" not in payload or not os.environ.get("COPILOT_CLI"):
            return self
        return None if COPILOT.has_own_hooks(text_at(payload, "cwd")) else COPILOT

    def read(self, payload: Payload) -> HookEvent | None:
        event = super().read(payload)
        if event is None:
            return None
        if event.kind is EventKind.PROMPT and payload.get("source") not in (None, "user", "sdk"):
            return None  # a notification or a timer, which is neither an order nor an exchange
        if payload["hook_event_name"] == "PostToolUseFailure":
            event.failed = True
        event.error = text_at(payload, "error")
        if payload.get("source") == "fork":
            event.forked_from = claude_transcript.parent_of_fork(payload)
        return event

    def answer(self, payload: Payload, event: HookEvent, reply: Reply) -> Payload | None:
        if reply.enabled and event.session and event.kind in (EventKind.START, EventKind.RESTORE):
            self._export_session(event)
        return super().answer(payload, event, reply)

    def last_exchange(self, event: HookEvent) -> tuple[str, str]:
        return last_exchange_in(event.transcript, claude_transcript.said_in, before=event.prompt)

    def never_failing(self, command: str) -> str:
        """Cursor runs the hooks in these settings too, and appends the event as a here-document."""
        return as_one_command(super().never_failing(command))

    def home_folder(self) -> str:
        return folder_in("CLAUDE_CONFIG_DIR") or super().home_folder()

    def settings_beside_plugin(self, folder: str | None = None) -> list[str]:
        paths = [os.path.join(self.home_folder(), self.settings_file)]
        if project := folder or folder_in("CLAUDE_PROJECT_DIR"):
            own = self.workspace_folder(project)
            paths += [os.path.join(own, self.settings_file), os.path.join(own, "settings.local.json")]
        return paths

    def from_a_member_repo(self, folder: str) -> list[str]:
        settings = shlex.quote(os.path.join(folder, self.settings_file))
        return [*super().from_a_member_repo(folder), f"claude --settings {settings}   # or this, for one run"]

    def _export_session(self, event: HookEvent) -> None:
        """Put the session's id into the file that Claude Code runs before each Bash command."""
        path = os.environ.get("CLAUDE_ENV_FILE")
        if not path:
            return
        export = f"export WTODO_SESSION={shlex.quote(event.session)}"
        earlier = [line for line in raw_text(path).splitlines() if line.startswith("export WTODO_SESSION=")]
        if earlier and earlier[-1] == export:
            return
        try:
            with open(path, "a", encoding="utf-8", errors="replace") as file:
                file.write(f"\n{export}\n")
        except OSError as error:
            record_failure(self.name, event.cwd, error)


HARNESS = ClaudeCode()
