"""The harnesses. Each name is a file of this package, which defines `HARNESS`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING

from workspace_todo.errors import UsageError

if TYPE_CHECKING:
    from workspace_todo.agents.harnesses.harness import Harness

NAMES = ("openclaw", "pi", "claude", "codex", "gemini", "cursor", "opencode", "copilot")


def harness_named(name: str) -> Harness:
    """The harness of that name. Only its file is loaded, since a hook has no time for the others."""
    if name not in NAMES:
        raise UsageError(f"there is no harness {name!r}", f"Use one of {', '.join(NAMES)}.")
    harness: Harness = import_module(f"{__package__}.{name}").HARNESS
    return harness


def all_harnesses() -> list[Harness]:
    return [harness_named(name) for name in NAMES]


def session_variables() -> Iterator[str]:
    """The variables in which harnesses tell their shell the session.

    Each begins with its harness's name, so most commands need load no harness to find that none is set.
    Where one harness runs in another's shell, the one that is listed later wins.
    """
    makers = {variable.partition("_")[0].lower() for variable in os.environ}
    for name in reversed(NAMES):
        if name in makers:
            yield from harness_named(name).session_variables
