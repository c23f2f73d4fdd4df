"""Merging two edits of a task's own line: its state, its title, and each tag and date by itself."""

from collections.abc import Hashable
from typing import NamedTuple

from workspace_todo.formats.core.badges import Mark, split_marks
from workspace_todo.formats.core.inline import STRIKE, normalise
from workspace_todo.formats.core.item_reader import DONE_MARKS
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
    marks: dict[_Slot, str]
    block_id: str
    tail: str


def states_clash(base: Task | None, ours: Task, theirs: Task) -> bool:
    """Done against cancelled, or reopened against archived."""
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
    """None if both changed the same part. A task that both added counts as having been open and bare."""
    our, their = _parts(ours), _parts(theirs)
    old = _parts(base) if base else our._replace(box=our.box and " ", struck=False, marks={}, block_id="")
    marks = _merge_marks(old.marks, our.marks, their.marks, ended=ended_by is not None)
    if marks is None or clash(old.title, our.title, their.title) or _boxes_clash(old.box, our.box, their.box, ended_by):
        return None
    if clash(old.block_id, our.block_id, their.block_id):
        return None
    line = TaskLine(ours.rstrip(" \t\xa0"))
    line.lead = pick(old.indent, our.indent, their.indent) + pick(old.bullet, our.bullet, their.bullet)
    line.box = {"ours": our.box, "theirs": their.box, None: pick(old.box, our.box, their.box)}[ended_by]
    line.label = pick(old.label, our.label, their.label)
    strike = STRIKE * pick(old.struck, our.struck, their.struck)
    line.text = strike + pick(old.title, our.title, their.title) + strike + marks
    line.block_id = pick(old.block_id, our.block_id, their.block_id)
    return f"{line}{pick(old.tail, our.tail, their.tail)}"


def _boxes_clash(base: str | None, ours: str | None, theirs: str | None, ended_by: Side | None) -> bool:
    if base is None or ours is None or theirs is None:
        return (base, ours, theirs) != (None, None, None)
    return not ended_by and clash(*("x" if box.strip() in DONE_MARKS else box for box in (base, ours, theirs)))


def _parts(text: str) -> _Parts:
    line = TaskLine(text)
    end, every_mark = split_marks(normalise(line.text))
    title = line.text[:end]
    struck = len(title) > 2 * len(STRIKE) and title.startswith(STRIKE) and title.endswith(STRIKE)
    trailing = [mark for mark in every_mark if mark.start >= end]
    marks = {}
    for slot, mark in zip(
        numbered(_slot(mark, line.text[mark.start : mark.end]) for mark in trailing), trailing, strict=True
    ):
        marks[slot], end = line.text[end : mark.end], mark.end
    title = title[len(STRIKE) : -len(STRIKE)] if struck else title
    tail = text[len(text.rstrip(" \t\xa0")) :]
    indent, bullet = indent_of(line.lead), line.lead.lstrip(" \t")
    return _Parts(indent, bullet, line.box, line.label, struck, title, marks, line.block_id, tail)


def _slot(mark: Mark, written: str) -> Hashable:
    if mark.kind in ("stamp", "other"):  # there are many of these, each known by its name or its emoji
        return written.partition("::")[0] if "::" in written else written[0]
    if mark.kind == "tag":
        return "priority" if mark.value in PRIORITY_TAGS else f"#{mark.value}"
    return _ENDED if mark.kind in ("closed", "ended", "deleted") else mark.kind


def _merge_marks(base: dict[_Slot, str], ours: dict[_Slot, str], theirs: dict[_Slot, str], ended: bool) -> str | None:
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
