"""Merging two edits of a task's own line: its state, its title, and each tag and date by itself."""

from collections.abc import Hashable
from typing import NamedTuple

from workspace_todo.formats.core.badges import Badge, split_badges
from workspace_todo.formats.core.inline import DONE_SIGNS, STRIKE, normalise
from workspace_todo.formats.markdown.taskline import TaskLine
from workspace_todo.merge.order import merge_order
from workspace_todo.merge.tree import indent_of
from workspace_todo.merge.trio import Side, clash, numbered, pick
from workspace_todo.model import IN_PROGRESS, PRIORITY_TAGS, State, Task

_ENDED = "ended"
_Slot = tuple[Hashable, int]


class _Parts(NamedTuple):
    indent: str
    bullet: str
    box: str | None
    label: str
    struck: bool
    title: str
    badges: dict[_Slot, str]
    block_id: str
    tail: str


def states_clash(base: Task | None, ours: Task, theirs: Task) -> bool:
    """Whether the sides gave it states that exclude each other: done and cancelled, or reopened and archived."""
    was = (base.state, base.archived) if base else (State.OPEN, False)
    if not clash(was, (ours.state, ours.archived), (theirs.state, theirs.archived)) or finisher(base, ours, theirs):
        return False
    if ours.unfinished != theirs.unfinished:
        return True
    return not ours.unfinished and clash(was[0], ours.state, theirs.state)


def finisher(base: Task | None, ours: Task, theirs: Task) -> Side | None:
    """The one side that ended the task. That outranks starting or stopping it."""
    if (base and not base.unfinished) or ours.unfinished == theirs.unfinished:
        return None
    return "theirs" if ours.unfinished else "ours"


def merge_heads(base: str | None, ours: str, theirs: str, ended_by: Side | None) -> str | None:
    """The merged line, or None if both changed the same part. A task that both added was open and bare before."""
    our, their = _parts(ours), _parts(theirs)
    old = _parts(base) if base else our._replace(box=our.box and " ", struck=False, badges={}, block_id="")
    badges = _merge_badges(old.badges, our.badges, their.badges, ended=ended_by is not None)
    if (
        badges is None
        or clash(old.title, our.title, their.title)
        or _boxes_clash(old.box, our.box, their.box, ended_by)
    ):
        return None
    if clash(old.block_id, our.block_id, their.block_id):
        return None
    line = TaskLine(ours.rstrip(" \t\xa0"))
    line.lead = pick(old.indent, our.indent, their.indent) + pick(old.bullet, our.bullet, their.bullet)
    line.box = {"ours": our.box, "theirs": their.box, None: pick(old.box, our.box, their.box)}[ended_by]
    line.label = pick(old.label, our.label, their.label)
    strike = STRIKE if pick(old.struck, our.struck, their.struck) else ""
    line.text = strike + pick(old.title, our.title, their.title) + strike + badges
    line.block_id = pick(old.block_id, our.block_id, their.block_id)
    return f"{line}{pick(old.tail, our.tail, their.tail)}"


def _boxes_clash(base: str | None, ours: str | None, theirs: str | None, ended_by: Side | None) -> bool:
    if base is None or ours is None or theirs is None:
        return (base, ours, theirs) != (None, None, None)
    return not ended_by and clash(*("x" if box.strip() in DONE_SIGNS else box for box in (base, ours, theirs)))


def _parts(text: str) -> _Parts:
    line = TaskLine(text)
    end, every_badge = split_badges(normalise(line.text))
    title = line.text[:end]
    struck = len(title) > 2 * len(STRIKE) and title.startswith(STRIKE) and title.endswith(STRIKE)
    trailing = [badge for badge in every_badge if badge.start >= end]
    badges = {}
    for slot, badge in zip(
        numbered(_slot(badge, line.text[badge.start : badge.end]) for badge in trailing), trailing, strict=True
    ):
        badges[slot], end = line.text[end : badge.end], badge.end
    title = title[len(STRIKE) : -len(STRIKE)] if struck else title
    tail = text[len(text.rstrip(" \t\xa0")) :]
    indent, bullet = indent_of(line.lead), line.lead.lstrip(" \t")
    return _Parts(indent, bullet, line.box, line.label, struck, title, badges, line.block_id, tail)


def _slot(badge: Badge, written: str) -> Hashable:
    if badge.kind in ("stamp", "other"):  # there are many of these, each known by its name or its emoji
        return written.partition("::")[0] if "::" in written else written[0]
    if badge.kind == "tag":
        return "priority" if badge.value in PRIORITY_TAGS else f"#{badge.value}"
    return _ENDED if badge.kind in ("closed", "ended", "deleted") else badge.kind


def _merge_badges(base: dict[_Slot, str], ours: dict[_Slot, str], theirs: dict[_Slot, str], ended: bool) -> str | None:
    merged = {}
    for slot in ours | theirs:
        values = base.get(slot), ours.get(slot), theirs.get(slot)
        # Two spellings of a tag, or two days on which the task was ticked, are no disagreement.
        may_differ = slot[0] in (_ENDED, "check") or str(slot[0]).startswith("#")
        if clash(*values) and not may_differ:
            return None
        if (value := pick(*values)) and not (ended and slot[0] == f"#{IN_PROGRESS}"):
            merged[slot] = value

    def dates_last(_: object, our_run: list[_Slot], their_run: list[_Slot]) -> list[_Slot]:
        return sorted(our_run + their_run, key=lambda slot: ("#" not in merged[slot], slot[0] == _ENDED))

    return "".join(merged[slot] for slot in merge_order(list(base), list(ours), list(theirs), merged, dates_last))
