"""wtodo as a plugin that the harness installs by itself. `plugins/generate.py` writes that plugin."""

import json
import re

from workspace_todo.agents.harnesses.event import Payload, table_at, text_at
from workspace_todo.agents.harnesses.harness import Harness, raw_text
from workspace_todo.agents.harnesses.install.hook_settings import HookSettings
from workspace_todo.agents.harnesses.install.program import can_run, program_in
from workspace_todo.agents.harnesses.settings_hooks import SettingsHarness
from workspace_todo.errors import Refused

PLUGIN_NAME = "wtodo"


def is_enabled(harness: Harness, folder: str | None) -> bool:
    """Whether the plugin is on for an agent that starts in this folder."""
    choices: Payload = {}
    for path in harness.settings_beside_plugin(folder):
        try:
            settings = json.loads(raw_text(path).lstrip("\ufeff"))
        except (ValueError, RecursionError):
            continue
        if isinstance(settings, dict):
            choices |= table_at(settings, "enabledPlugins")
    return any(is_on is True for name, is_on in choices.items() if name.startswith(f"{PLUGIN_NAME}@"))


def settings_answer_too(harness: Harness, path: str, payload: Payload) -> bool:
    """Whether a hook in this file gets the same event, and can run. The plugin's hook then leaves it to that one."""
    assert isinstance(harness, SettingsHarness)  # only those have a plugin
    event, tool = text_at(payload, "hook_event_name"), text_at(payload, "tool_name")
    try:
        lines = HookSettings(path, harness).lines_by_matcher(raw_text(path).lstrip("\ufeff"), event)
    except Refused:
        return False
    return any(_lets_through(matcher, tool) and can_run(program_in(line)) for matcher, line in lines.items())


def _lets_through(matcher: str, tool: str) -> bool:
    if not tool or matcher in ("", "*"):
        return True
    try:
        return re.fullmatch(matcher, tool) is not None
    except re.error:
        return False
