"""The `[agent]` settings: defaults, then WORKSPACE.toml, then the environment, then flags. Hooks import this."""

import os
from typing import Any

from workspace_todo.workspace.model import Workspace

_OFF_SWITCHES = ("TODO_DISABLED", "WTODO_DISABLED")


def agent_settings(workspace: Workspace, flags: dict[str, Any] | None = None) -> dict[str, tuple[Any, str]]:
    """Each value, with where it came from. A flag that is None was not given."""
    settings = {
        name: (value, "WORKSPACE.toml" if name in workspace.agent_keys_set else "default")
        for name, value in workspace.agent_settings.items()
    }
    for variable in _OFF_SWITCHES:
        if os.environ.get(variable, "").lower() in ("1", "true", "yes"):
            settings["enabled"] = (False, f"environment ({variable})")
    return settings | {name: (value, "flag") for name, value in (flags or {}).items() if value is not None}
