"""Kiro: `.kiro/specs/NAME/tasks.md`."""

from collections.abc import Iterable
from types import MappingProxyType

from workspace_todo.model import Action, State
from workspace_todo.sources.finder import SourceFinder
from workspace_todo.sources.kinds.common.plan import Plan, plans_below
from workspace_todo.sources.source import Found


class KiroPlan(Plan):
    kind = "kiro"
    tool = "Kiro"
    actions = Plan.actions | {Action.START, Action.STOP}
    box_states = MappingProxyType({"-": State.ACTIVE, "~": State.OPEN})  # in progress, and queued

    @classmethod
    def find(cls, finder: SourceFinder) -> Iterable[Found]:
        return [plan for folder in finder.folders(".kiro") for plan in plans_below(finder, f"{folder}/specs")]
