"""The folder that makes up a harness's extension or plugin."""

import json
import os
from typing import Any

from workspace_todo.agents.harnesses.install.program import wtodo_command
from workspace_todo.agents.harnesses.shim import ShimHarness
from workspace_todo.errors import Refused

FORMAT = 1
SIGNATURE = "Written by `wtodo install`"
_SHIPPED = os.path.join(os.path.dirname(os.path.dirname(__file__)), "shims")
_ABOUT = f"Keeps the agent's tasks in front of it. {SIGNATURE}."


class OwnFile:
    def __init__(self, path: str, content: str) -> None:
        self.path = path
        self.content = content

    def installed(self, text: str | None) -> str:
        if text and SIGNATURE not in text:
            raise Refused("wtodo did not write it", "Move it away, and try again.")
        return self.content

    def removed(self, text: str) -> str | None:
        return None if SIGNATURE in text else text

    def programs(self, text: str) -> list[str]:
        return []

    def is_current(self, text: str) -> bool:
        return text.splitlines() == self.content.splitlines()


class CommandFile(OwnFile):
    """Tells the shim where wtodo is."""

    def __init__(self, path: str) -> None:
        super().__init__(path, _as_json({"version": FORMAT, "about": f"{SIGNATURE}.", "command": wtodo_command()}))

    def programs(self, text: str) -> list[str]:
        try:
            return [str(json.loads(text)["command"][0])]
        except (ValueError, LookupError, TypeError, RecursionError):
            return []

    def is_current(self, text: str) -> bool:
        return bool(self.programs(text)) and json.loads(text).get("version") == FORMAT


def shim_files(folder: str, harness: ShimHarness) -> list[OwnFile]:
    own = harness.shim_folder(folder)
    manifests = harness.manifests(_ABOUT)
    return [
        CommandFile(os.path.join(own, "wtodo.json")),
        OwnFile(os.path.join(own, "bridge.mjs"), _shipped("bridge.mjs")),
        OwnFile(harness.shim_file(folder), _shipped(f"{harness.name}.js")),
        *(OwnFile(os.path.join(own, name), _as_json(content)) for name, content in manifests.items()),
    ]


def _shipped(name: str) -> str:
    with open(os.path.join(_SHIPPED, name), encoding="utf-8") as file:
        return file.read()


def _as_json(content: Any) -> str:
    return json.dumps(content, indent=2) + "\n"
