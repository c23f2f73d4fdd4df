"""GitHub Copilot CLI. Given Claude Code's names for events, it sends payloads much like Claude Code's."""

import os

from workspace_todo.agents.harnesses import copilot_transcript
from workspace_todo.agents.harnesses.event import EventKind, HookEvent, Payload, Reply, table_at, text_at
from workspace_todo.agents.harnesses.harness import folder_in, raw_text, utf16_length
from workspace_todo.agents.harnesses.session_option import with_session
from workspace_todo.agents.harnesses.settings_hooks import Hook, SettingsHarness
from workspace_todo.agents.harnesses.transcripts import last_exchange_in
from workspace_todo.errors import WtodoError

_AUTOPILOTS_PROMPT = "You have not yet marked the task as complete using the task_complete tool."


class CopilotCli(SettingsHarness):
    name = "copilot"
    title = "Copilot CLI"
    settings_file = os.path.join("hooks", "wtodo.json")
    required_settings = {"version": 1}
    hooks = {
        "SessionStart": Hook(EventKind.START),
        "UserPromptSubmit": Hook(EventKind.PROMPT),
        "PreToolUse": Hook(EventKind.BEFORE_TOOL, "Edit|Write|Bash"),
        "PostToolUse": Hook(EventKind.AFTER_TOOL),
        "SubagentStart": Hook(EventKind.SUBAGENT),
        "Stop": Hook(EventKind.REPLY),
        # Its PermissionRequest comes before its own rules are asked, and so for tools that the user never sees.
        "Notification": Hook(EventKind.WAITING),
        "PreCompact": Hook(EventKind.COMPACTING),
        "SessionEnd": Hook(EventKind.END),
    }
    session_variables = ("COPILOT_AGENT_SESSION_ID",)
    runs_repeated_hooks = True
    starts_beside_prompt = True
    most_injected = 10_240  # after a tool's result. Its other events take more.

    def size_of(self, text: str) -> int:
        return utf16_length(text)

    def read(self, payload: Payload) -> HookEvent | None:
        # Some events come in its own spelling, and a few with no name.
        payload = {"session_id": payload.get("sessionId")} | payload
        if "agentName" in payload:
            payload.setdefault("hook_event_name", "SubagentStart")
        if "hookName" in payload:
            payload.setdefault("hook_event_name", payload["hookName"])
        event = super().read(payload)
        if not event or event.prompt.startswith(_AUTOPILOTS_PROMPT):
            return None
        event.session = text_at(payload, "parent_agent_id") or event.session
        event.transcript = event.transcript or self._transcript_of(event.session)
        event.may_go_on = payload.get("reason") == "complete"  # as it says both under `-p` and in an editor
        event.failed = _has_failed(table_at(payload, "tool_result"))
        event.error = text_at(table_at(payload, "tool_result"), "text_result_for_llm")
        if payload.get("source") == "resume" or event.kind is EventKind.PROMPT:  # either may be a fork's first event
            event.forked_from, event.forked_at = copilot_transcript.origin_of_fork(event.transcript, event.session)
        if event.tool == "Edit" and (patch := text_at(payload, "tool_input")):
            event.tool, event.arguments = "apply_patch", {"input": patch}
        return event

    def last_exchange(self, event: HookEvent) -> tuple[str, str]:
        if event.kind is EventKind.REPLY:
            copilot_transcript.wait_for_end_of_turn(event.transcript)
        return last_exchange_in(event.transcript, copilot_transcript.said_in)

    def answer(self, payload: Payload, event: HookEvent, reply: Reply) -> Payload | None:
        if reply.context:
            return {"additionalContext": reply.context}
        if reply.enabled and event.subagent and event.kind is EventKind.BEFORE_TOOL and event.tool == "Bash":
            # A subagent's shell is given an id that no event names.
            command = text_at(event.arguments, "command")
            named = with_session(command, event.session)
            if named != command:
                return {"modifiedArgs": event.arguments | {"command": named}}
        return super().answer(payload, event, reply)

    def entry(self, command: str, seconds: int) -> Payload:
        return {"type": "command", "command": command, "timeoutSec": seconds}

    def workspace_folder(self, root: str) -> str:
        return os.path.join(root, ".github")

    def home_folder(self) -> str:
        return folder_in("COPILOT_HOME") or super().home_folder()

    def has_own_hooks(self, cwd: str) -> bool:
        """Whether it runs `wtodo hook copilot` for an agent that started in this folder."""
        folders = (self.home_folder(), self.workspace_folder(folder_in("COPILOT_PROJECT_DIR") or cwd))
        return any(f"hook {self.name}" in raw_text(os.path.join(folder, self.settings_file)) for folder in folders)

    def remark_on_others(self, root: str, installed: list[str]) -> WtodoError | None:
        settings = os.path.join(root, ".claude", "settings.json")
        if self.name in installed or "hook claude" not in raw_text(settings):
            return None
        cause = "Copilot CLI runs these hooks too, but its subagents need hooks of its own to join the session"
        return WtodoError(cause, f"If you use it here, run `wtodo install {self.name}`.", place=settings)

    def _transcript_of(self, session: str) -> str:
        """The path of the session's transcript, which only some events name."""
        is_a_name = session.replace("-", "").isalnum()
        return os.path.join(self.home_folder(), "session-state", session, "events.jsonl") if is_a_name else ""


HARNESS = CopilotCli()


def _has_failed(result: Payload) -> bool:
    """Whether a tool failed. Copilot calls any shell command a success, and gives its exit code in the last line."""
    _, has_code, code = text_at(result, "text_result_for_llm").rpartition(" with exit code ")
    ended_badly = bool(has_code) and code.endswith(">") and code != "0>"
    return ended_badly or result.get("result_type", "success") != "success"
