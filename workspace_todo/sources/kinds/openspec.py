"""OpenSpec: `openspec/changes/NAME/tasks.md`, which `openspec archive` moves to `changes/archive/DATE-NAME/`."""

import re
from collections.abc import Iterable, Iterator
from types import MappingProxyType

from workspace_todo.model import State
from workspace_todo.sources.finder import SourceFinder
from workspace_todo.sources.kinds.common.plan import Plan, plans_below
from workspace_todo.sources.source import Found


class OpenSpecPlan(Plan):
    kind = "openspec"
    tool = "OpenSpec"
    box_states = MappingProxyType({"x": State.DONE, "X": State.DONE})
    any_other_box = State.OPEN

    @classmethod
    def find(cls, finder: SourceFinder) -> Iterable[Found]:
        return [plan for folder in finder.folders("openspec") for plan in _changes_in(finder, f"{folder}/changes")]


def _changes_in(finder: SourceFinder, folder: str) -> Iterator[Found]:
    """An archived change keeps its name, so that links to it hold, unless a later change has taken that."""
    taken = set()
    oldest_first = sorted(plans_below(finder, folder), key=lambda plan: ("/archive/" not in plan.path, plan.path))
    for plan in reversed(oldest_first):
        name = plan.names[0]
        undated = re.sub(r"^[0-9]{4}-[0-9]{2}-[0-9]{2}-(?=.)", "", name) if "/archive/" in plan.path else name
        if undated == name or undated in taken:
            yield plan
        else:
            yield plan._replace(names=(undated, *plan.names))
        taken.add(undated)
