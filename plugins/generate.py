"""Writes the plugin for Claude Code from its record. `make docs` runs it, and a test fails when it is stale."""

import json
from pathlib import Path

from workspace_todo import __version__
from workspace_todo.agents.harnesses.claude import HARNESS as CLAUDE
from workspace_todo.agents.harnesses.event import Payload
from workspace_todo.agents.harnesses.install.plugin import PLUGIN_NAME
from workspace_todo.agents.harnesses.install.skill import skill_text
from workspace_todo.agents.harnesses.settings_hooks import TIMEOUT_SECONDS

PROJECT = Path(__file__).parent.parent
FOLDER = "plugins/claude"
_ABOUT = "Keeps an agent's tasks and its user's requests in front of it, across repos and after compaction."
_AUTHORS = {"name": "The wtodo authors"}


def plugin_files() -> dict[str, str]:
    """The text of each file, by its path in the project."""
    listing = {"name": PLUGIN_NAME, "source": f"./{FOLDER}", "description": _ABOUT}
    marketplace = {"name": PLUGIN_NAME, "description": _ABOUT, "owner": _AUTHORS, "plugins": [listing]}
    manifest = {
        "name": PLUGIN_NAME,
        "version": __version__,
        "description": _ABOUT,
        "author": _AUTHORS,
        "license": "MIT",
    }
    return {
        ".claude-plugin/marketplace.json": _as_json(marketplace),
        f"{FOLDER}/.claude-plugin/plugin.json": _as_json(manifest),
        f"{FOLDER}/hooks/hooks.json": _as_json({"hooks": _hooks()}),
        f"{FOLDER}/skills/wtodo/SKILL.md": skill_text("Written by `make docs`."),
    }


def _hooks() -> dict[str, list[Payload]]:
    """One file serves every system, so each line suits both sh and PowerShell."""
    line = f"wtodo hook {CLAUDE.name}; exit 0"
    hooks = {event: [CLAUDE.entry_for(hook, line)] for event, hook in CLAUDE.hooks.items()}
    check = 'sh "${CLAUDE_PLUGIN_ROOT}/hooks/say-if-missing.sh"; exit 0'
    hooks["SessionStart"].append(CLAUDE.entry(check, TIMEOUT_SECONDS))
    return hooks


def _as_json(content: Payload) -> str:
    return json.dumps(content, indent=2) + "\n"


if __name__ == "__main__":
    for name, text in plugin_files().items():
        (PROJECT / name).parent.mkdir(parents=True, exist_ok=True)
        (PROJECT / name).write_text(text, "utf-8", newline="\n")
