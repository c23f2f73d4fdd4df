"""The parts of a file that programs keep: the index, and ai-todo's rows and footer. They never conflict."""

import re
from collections.abc import Callable, Hashable

from workspace_todo.formats.core.fields import RELATIONSHIP_ROW
from workspace_todo.merge.order import merge_order
from workspace_todo.merge.trio import clash, numbered, pick
from workspace_todo.system.text.encoding import line_ending, split_lines

_MOMENT = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]++)?")
_INDEX_ROW = re.compile(r"(\| .{1,1000}?) \| ([0-9]{1,9}) \| ([0-9]{1,9}) \| ([0-9]{1,9}) \| (.*)")


def merge_table(kind: str, base: str | None, ours: str | None, theirs: str | None) -> str | None:
    """Row by row. None stands for a version that has no such table."""
    if not clash(base, ours, theirs):
        return pick(base, ours, theirs)
    if not (ours and theirs) and kind != "relationships":
        return None  # the rows are derived, and go with their table
    slot_of, settle = _KINDS[kind]
    old, our, their = (_rows(text, slot_of) for text in (base, ours, theirs))
    merged = {}
    for slot in our | their:
        values = old.get(slot, ""), our.get(slot, ""), their.get(slot, "")
        if not clash(*values):
            merged[slot] = pick(*values)
        elif text := settle(*(value.rstrip("\r\n") for value in values)):
            merged[slot] = text + line_ending(values[1] or values[2])
    kept = {slot for slot, row in merged.items() if row}
    order = merge_order(list(old), list(our), list(their), kept, lambda _, our_run, their_run: our_run + their_run)
    frames = [(lines[0], lines[-1]) if (lines := split_lines(text or "")) else None for text in (base, ours, theirs)]
    first, last = pick(*frames) or frames[1] or frames[2] or ("", "")
    if not order and not (ours and theirs):
        return None
    return first + "".join(merged[slot] for slot in order) + last


def later(_: str | None, ours: str, theirs: str) -> str:
    """The one that holds the later time. A removal stands."""
    if not (ours and theirs):
        return ""
    return max(ours, theirs, key=lambda text: max(_MOMENT.findall(text), default=""))


def _rows(text: str | None, slot_of: Callable[[str], str | None]) -> dict[Hashable, str]:
    lines = split_lines(text or "")[1:-1]
    return dict(zip(numbered(slot_of(line.strip()) or line.strip() for line in lines), lines, strict=True))


def _index_slot(row: str) -> str:
    return row.partition(" | ")[0].partition("](")[0].replace("[", "", 1)  # a repo's name may have no link


def _settle_index(base: str, ours: str, theirs: str) -> str:
    """Each side's change to a count is added up, which is right unless both made the same edit."""
    old, our, their = (_INDEX_ROW.fullmatch(row) for row in (base, ours, theirs))
    if not (old and our and their):
        return theirs and ours
    counts = (str(max(int(our[n]) + int(their[n]) - int(old[n]), 0)) for n in (2, 3, 4))
    return " | ".join([pick(old[1], our[1], their[1]), *counts, pick(old[5], our[5], their[5])])


def _timestamp_slot(row: str) -> str | None:
    task_id, _, times = row.partition(":")
    return f"{task_id}:" if _MOMENT.match(times) else None


def _relationship_slot(row: str) -> str | None:
    match = RELATIONSHIP_ROW.fullmatch(row)
    return f"{match[1]}:{match[2]}:" if match else None


def _settle_relationship(base: str, ours: str, theirs: str) -> str:
    slot = _relationship_slot((ours or theirs).strip())
    if slot is None:
        return ours or theirs
    old, our, their = (dict.fromkeys(row.strip().removeprefix(slot).split()) for row in (base, ours, theirs))
    targets = [target for target in our | their if pick(target in old, target in our, target in their)]
    return slot + " ".join(targets) if targets else ""


_KINDS: dict[str, tuple[Callable[[str], str | None], Callable[[str, str, str], str]]] = {
    "index": (_index_slot, _settle_index),
    "timestamps": (_timestamp_slot, later),
    "relationships": (_relationship_slot, _settle_relationship),
}
