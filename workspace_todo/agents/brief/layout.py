"""Sharing a brief's room between the conversation and the facts around it."""

from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from workspace_todo.agents.brief.budget import Fact, Fitted, Shortfall, fit, spelled
from workspace_todo.agents.brief.ranks import Rank
from workspace_todo.agents.brief.the_conversation import HISTORY, Telling, ToldConversation
from workspace_todo.workspace.model import Workspace

MIN_CHARS = 200
NEW_SESSION_CHARS = 2000
CONTINUED_SESSION_CHARS = 9000

_AGAIN = "wtodo brief --max-chars"
_SHARE_OF_THE_FACTS = 0.4
_LAST_LINE_CHARS = 200

HasRoom = Callable[[str], bool]
"""Whether a harness would pass a text to the model uncut."""


class Layout(NamedTuple):
    """The parts of a brief, in the order in which they stand. The request follows `lead`, and the history `work`."""

    title: str
    lead: list[Fact]
    work: list[Fact]
    closing: list[Fact]
    telling: Telling | None = None
    on_overflow: Fact | None = None
    """What is added where the history does not fit."""

    def facts(self, excerpt: ToldConversation) -> list[Fact]:
        facts = [*self.lead, *excerpt.request, *self.work, *excerpt.history]
        if self.on_overflow and excerpt.overflows:
            facts.append(self.on_overflow)
        return facts + self.closing


def limit_of(workspace: Workspace, max_chars: int | None, usual: int = NEW_SESSION_CHARS) -> int:
    """The caller's limit, or else the workspace's, or else the usual one."""
    if not max_chars and "brief_chars" in workspace.agent_keys_set:
        max_chars = workspace.agent_settings["brief_chars"]
    return max(max_chars or usual, MIN_CHARS)


def lay_out(layout: Layout, limit: int, has_room: HasRoom | None = None) -> Fitted:
    """The brief within `limit` characters, or fewer where the harness would cut that many."""
    fitted = _within(layout, limit)
    if has_room is None or has_room(fitted.text):
        return fitted
    limits = range(MIN_CHARS, len(fitted.text), 50)
    first_too_long = bisect_left(limits, True, key=lambda tried: not has_room(_within(layout, tried).text))
    return _within(layout, limits[max(first_too_long - 1, 0)])


def _within(layout: Layout, limit: int) -> Fitted:
    if layout.telling is None:
        return fit(layout.title, layout.facts(ToldConversation([], [])), limit, _AGAIN)
    whole = layout.telling.whole()
    whole_text = spelled(layout.title, layout.facts(whole))
    # A limit above the usual one asks for the earlier prompts uncut.
    if limit > CONTINUED_SESSION_CHARS and len(whole_text) <= limit:
        return Fitted(whole_text, {})
    room = limit - _room_for_facts(layout, limit)
    excerpt = layout.telling.within(room)
    if excerpt.overflows and layout.on_overflow:
        excerpt = layout.telling.within(room - len(spelled("", [layout.on_overflow])))
    shortfall = None
    if excerpt != whole:
        left_out = {HISTORY: excerpt.left_out} if excerpt.left_out else {}
        shortfall = Shortfall(max(len(whole_text), CONTINUED_SESSION_CHARS + 1), left_out)
    return fit(layout.title, layout.facts(excerpt), limit, _AGAIN, shortfall)


def _room_for_facts(layout: Layout, limit: int) -> int:
    """What the weightier facts need, up to their share. The others get what the conversation leaves."""
    weighty = [fact for fact in layout.facts(ToldConversation([], [])) if fact.rank <= Rank.COMMANDS]
    needed = len(spelled(layout.title, weighty, 600)) + _LAST_LINE_CHARS
    return min(needed, int(limit * _SHARE_OF_THE_FACTS))
