"""Our hooks among the others in the JSON settings of Claude Code, Codex, Gemini CLI or Cursor."""

import json
from collections.abc import Iterator
from typing import Any

from workspace_todo.errors import Refused
from workspace_todo.harnesses.install.jsontext import JsonText, Path
from workspace_todo.harnesses.install.program import hook_line, program_in, runs_our_hook, variables_of_our_line

_CLAUDE_EDITS = "Edit|MultiEdit|Write|NotebookEdit"
# The events to hook, each with the tools that it is limited to. SessionStart has no matcher, so no source is missed.
EVENTS: dict[str, dict[str, str]] = {
    "claude": {
        "SessionStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": _CLAUDE_EDITS,
        "PostToolUse": f"{_CLAUDE_EDITS}|Read|Grep|Glob|Bash|TodoWrite|TaskCreate|TaskUpdate",
        "Stop": "",
        "PreCompact": "",
        "SessionEnd": "",
    },
    "codex": {
        "SessionStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": "apply_patch",
        "PostToolUse": "apply_patch|Bash",
        "Stop": "",
        "PreCompact": "",
        "SessionEnd": "",
    },
    "gemini": {
        "SessionStart": "",
        "BeforeAgent": "",
        "BeforeModel": "",
        "BeforeTool": "^(write_file|replace|run_shell_command)$",
        "AfterTool": "",
        "AfterAgent": "",
        "PreCompress": "",
        "SessionEnd": "",
    },
    "cursor": {
        "sessionStart": "",
        "beforeSubmitPrompt": "",
        "preToolUse": "Write|Delete",
        "postToolUse": "",
        "afterAgentResponse": "",
        "preCompact": "",
        "sessionEnd": "",
    },
}
_TIMEOUT_SECONDS = 15
_CODEX_END_SECONDS = 3  # the most that it allows


class HookSettings:
    def __init__(self, path: str, harness: str) -> None:
        self.path = path
        self.harness = harness

    def installed(self, text: str | None) -> str:
        present = self._parse(text or "")
        wanted = self._wanted(present)
        if text and self._ours(present) == wanted:
            return text
        document = self._parse((text and self.removed(text)) or "")
        if self.harness == "cursor" and "version" not in document.value:
            document.append((), 1, "version")
        if "hooks" not in document.value:
            document.append((), {}, "hooks")
        for event, entry in wanted:
            if event in document.value["hooks"]:
                document.append(("hooks", event), entry)
            else:
                document.append(("hooks",), [entry], event)
        return document.text

    def removed(self, text: str) -> str | None:
        document = self._parse(text)
        handlers = [path for path, _ in self._handlers(document)]
        for path in reversed(handlers):
            document.remove(path)
            # A group that has no handler left goes, and so do an event and the table of hooks with nothing in them.
            if len(path) > 3 and not _at(document.value, path[:4]):
                document.remove(path[:3])
            for container in (path[:2], path[:1]):
                if _at(document.value, container):
                    break
                document.remove(container)
        bare = "".join(document.text.split()) in ("{}", '{"version":1}')
        return text if not handlers else None if bare else document.text

    def programs(self, text: str) -> list[str]:
        return [program_in(line) for _, line in self._handlers(self._parse(text))]

    def is_current(self, text: str) -> bool:
        hooked = {path[1] for path, _ in self._calls(self._parse(text))}
        return hooked >= EVENTS[self.harness].keys()

    def switched_off_by(self, text: str) -> str | None:
        settings = self._parse(text).value
        if settings.get("disableAllHooks") is True:
            return "disableAllHooks"
        config = settings.get("hooksConfig")
        return "hooksConfig.enabled" if isinstance(config, dict) and config.get("enabled") is False else None

    def _wanted(self, document: JsonText) -> list[tuple[str, Any]]:
        """Nothing for an event on which a line of the user's runs the hook already, or it would run twice."""
        calls = [(path[1], variables_of_our_line(line, self.harness)) for path, line in self._calls(document)]
        entries, command = [], hook_line(self.harness)
        for event, tools in EVENTS[self.harness].items():
            if (event, None) in calls:
                continue
            line = "".join(dict.fromkeys(variables for on, variables in calls if on == event and variables)) + command
            matcher = {"matcher": tools} if tools else {}
            timeout = _CODEX_END_SECONDS if (self.harness, event) == ("codex", "SessionEnd") else _TIMEOUT_SECONDS
            handler = {"type": "command", "command": line, "timeout": timeout}
            if self.harness == "gemini":
                handler |= {"timeout": timeout * 1000, "name": "wtodo"}
            entry = {"command": line, "timeout": timeout} if self.harness == "cursor" else {"hooks": [handler]}
            entries.append((event, matcher | entry))
        return entries

    def _ours(self, document: JsonText) -> list[tuple[str, Any]]:
        order = {event: position for position, event in enumerate(EVENTS[self.harness])}
        entries = [(str(path[1]), _at(document.value, path[:3])) for path, _ in self._handlers(document)]
        return sorted(entries, key=lambda pair: order.get(pair[0], -1))

    def _handlers(self, document: JsonText) -> list[tuple[Path, str]]:
        """Those that are ours to change and remove."""
        return [call for call in self._calls(document) if variables_of_our_line(call[1], self.harness) is not None]

    def _calls(self, document: JsonText) -> Iterator[tuple[Path, str]]:
        """Every handler that runs our hook, with its command line."""
        for event, entries in document.value.get("hooks", {}).items():
            for position, entry in enumerate(entries if isinstance(entries, list) else []):
                found: list[tuple[Path, Any]] = [(("hooks", event, position), entry)]
                if isinstance(entry, dict) and isinstance(group := entry.get("hooks"), list):
                    found = [(("hooks", event, position, "hooks", n), handler) for n, handler in enumerate(group)]
                for path, handler in found:
                    line = handler.get("command") if isinstance(handler, dict) else None
                    if isinstance(line, str) and runs_our_hook(line, self.harness):
                        yield path, line

    def _parse(self, text: str) -> JsonText:
        try:
            document = JsonText(text if text.strip() else "{}\n", comments=self.harness == "gemini")
        except json.JSONDecodeError as error:
            raise Refused(f"line {error.lineno} is not valid JSON: {error.msg}", "Mend it, and try again.") from None
        except (ValueError, RecursionError):
            raise Refused("it is nested too deeply, or a number is too long", "Mend it, and try again.") from None
        hooks = document.value.get("hooks", {}) if isinstance(document.value, dict) else None
        if not isinstance(hooks, dict) or not all(isinstance(hooks.get(e, []), list) for e in EVENTS[self.harness]):
            raise Refused('it is not an object whose "hooks" has a list for each event', "Mend it, and try again.")
        return document


def _at(value: Any, path: Path) -> Any:
    for key in path:
        value = value[key]
    return value
