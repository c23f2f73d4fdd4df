"""Our hooks among the others in a harness's JSON settings."""

import json
from collections.abc import Iterator
from typing import Any

from workspace_todo.agents.harnesses.event import text_at
from workspace_todo.agents.harnesses.install.jsontext import JsonText, Path
from workspace_todo.agents.harnesses.install.program import (
    command_in,
    hook_command,
    program_in,
    runs_our_hook,
    variables_of_our_line,
)
from workspace_todo.agents.harnesses.settings_hooks import SettingsHarness
from workspace_todo.errors import Refused


class HookSettings:
    def __init__(self, path: str, harness: SettingsHarness) -> None:
        self.path = path
        self.harness = harness

    def installed(self, text: str | None) -> str:
        present = self._parse(text or "")
        wanted = self._wanted(present)
        if text and self._ours(present) == wanted:
            return text
        without_ours = self.removed(text) if text else None
        document = self._parse(without_ours or "")
        for key, value in self.harness.required_settings.items():
            if key not in document.value:
                document.append((), value, key)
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
        if not handlers:
            return text
        for path in reversed(handlers):
            document.remove(path)
            # A group that has no handler left goes, and so do an event and the table of hooks with nothing in them.
            if len(path) > 3 and not _at(document.value, path[:4]):
                document.remove(path[:3])
            for container in (path[:2], path[:1]):
                if _at(document.value, container):
                    break
                document.remove(container)
        is_bare = "".join(document.text.split()) in ("{}", '{"version":1}')
        return None if is_bare else document.text

    def programs(self, text: str) -> list[str]:
        return [program_in(line) for _, line in self._handlers(self._parse(text))]

    def is_current(self, text: str) -> bool:
        document, hooks = self._parse(text), self.harness.hooks
        hooked = {path[1] for path, _ in self._calls(document)}
        ours = [(event, entry) for event, entry in self._ours(document) if event in hooks]
        sees_every_tool = all(entry.get("matcher", "") in ("", hooks[event].matcher) for event, entry in ours)
        lines = [line for _, line in self._handlers(document)]
        never_fails = all(line.strip() == self.harness.never_failing(command_in(line)) for line in lines)
        return hooked >= hooks.keys() and sees_every_tool and never_fails

    def lines_by_matcher(self, text: str, event: str) -> dict[str, str]:
        """The lines that run our hook on this event."""
        document = self._parse(text)
        calls = [(_at(document.value, path[:3]), line) for path, line in self._calls(document) if path[1] == event]
        return {text_at(entry, "matcher"): line for entry, line in calls}

    def switched_off_by(self, text: str) -> str | None:
        return self.harness.switched_off_by(self._parse(text).value)

    def _wanted(self, document: JsonText) -> list[tuple[str, Any]]:
        """Our entry for each event. An event gets none if a line of the user's runs the hook there already."""
        calls = [(path[1], variables_of_our_line(line, self.harness.name)) for path, line in self._calls(document)]
        entries, command = [], hook_command(self.harness.name)
        for event, hook in self.harness.hooks.items():
            if (event, None) in calls:
                continue
            kept_variables = dict.fromkeys(variables for on, variables in calls if on == event and variables)
            line = "".join(kept_variables) + command
            entries.append((event, self.harness.entry_for(hook, self.harness.never_failing(line))))
        return entries

    def _ours(self, document: JsonText) -> list[tuple[str, Any]]:
        order = {event: position for position, event in enumerate(self.harness.hooks)}
        entries = [(str(path[1]), _at(document.value, path[:3])) for path, _ in self._handlers(document)]
        return sorted(entries, key=lambda pair: order.get(pair[0], -1))

    def _handlers(self, document: JsonText) -> list[tuple[Path, str]]:
        """Those that are ours to change and remove."""
        return [call for call in self._calls(document) if variables_of_our_line(call[1], self.harness.name) is not None]

    def _calls(self, document: JsonText) -> Iterator[tuple[Path, str]]:
        """Every handler that runs our hook, with its command line."""
        for event, entries in document.value.get("hooks", {}).items():
            if not isinstance(entries, list):
                continue
            for position, entry in enumerate(entries):
                found: list[tuple[Path, Any]] = [(("hooks", event, position), entry)]
                if isinstance(entry, dict) and isinstance(group := entry.get("hooks"), list):
                    found = [(("hooks", event, position, "hooks", n), handler) for n, handler in enumerate(group)]
                for path, handler in found:
                    line = handler.get("command") if isinstance(handler, dict) else None
                    if isinstance(line, str) and runs_our_hook(line, self.harness.name):
                        yield path, line

    def _parse(self, text: str) -> JsonText:
        try:
            document = JsonText(text if text.strip() else "{}\n", comments=self.harness.allows_comments)
        except json.JSONDecodeError as error:
            raise Refused(f"line {error.lineno} is not valid JSON: {error.msg}", "Mend it, and try again.") from None
        except (ValueError, RecursionError):
            raise Refused("it is nested too deeply, or a number is too long", "Mend it, and try again.") from None
        hooks = document.value.get("hooks", {}) if isinstance(document.value, dict) else None
        if not isinstance(hooks, dict) or not all(isinstance(hooks.get(e, []), list) for e in self.harness.hooks):
            raise Refused('it is not an object whose "hooks" has a list for each event', "Mend it, and try again.")
        return document


def _at(value: Any, path: Path) -> Any:
    for key in path:
        value = value[key]
    return value
