"""Git's conflict markers, of any size and style, and the two texts that they interleave."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from workspace_todo.model import Problem

OURS, BASE, THEIRS, END = "<|=>"
"""The character of the marker that begins each part of a conflict, and of the one that ends it."""
_USUAL_SIZE = 7
# Git always names the base. Without a name, those pipes are an empty row of a table.
_MARKER = r"(?:<{2,}+|>{2,}+)(?= |$)|\|{2,}+(?= [^|]++$)|={2,}+(?=\s*+$)"


class _Marker(NamedTuple):
    line: int
    kind: str


def conflict_at(line: int) -> Problem:
    message = "the file has git conflict markers, so both sides are shown and nothing is written"
    return Problem(line, "conflict", message, "Resolve the conflict.")


def markers_in(lines: Iterable[str]) -> dict[int, str]:
    """The character of each marker, by its line's number.

    Markers of git's usual size count even where someone has removed some. Others count only as a whole conflict.
    """
    markers: list[_Marker] = []
    pending: dict[int, list[_Marker]] = {}
    for number, line in enumerate(lines, 1):
        if line[:2] in ("<<", "||", "==", ">>") and (found := re.match(_MARKER, line.rstrip("\r\n"))):
            size = found.end()
            pending.setdefault(size, []).append(_Marker(number, line[0]))
            if line[0] == END:
                markers += _conflict_among(_take_innermost(pending[size]), size)
    markers += _conflict_among(pending.get(_USUAL_SIZE, []), _USUAL_SIZE)
    return dict(sorted(markers))


def _take_innermost(candidates: list[_Marker]) -> list[_Marker]:
    """Remove and return those from the last opening marker on, or all if there is none."""
    taken = [candidates.pop()]
    while candidates and taken[-1].kind != OURS:
        taken.append(candidates.pop())
    return taken[::-1]


def _conflict_among(candidates: list[_Marker], size: int) -> list[_Marker]:
    """A line of `=` before the conflict underlines a heading."""
    kinds = "".join(candidate.kind for candidate in candidates)
    if OURS in kinds:
        start = kinds.index(OURS)
        return candidates[start:] if size == _USUAL_SIZE or THEIRS in kinds[start:] else []
    return candidates[-2:] if size == _USUAL_SIZE and kinds.endswith(END) else []


def lines_of_side(side: str, markers: dict[int, str], line_count: int) -> list[int]:
    """The numbers of the lines that the file would have if every conflict were resolved for OURS or for THEIRS."""
    last_divider = max((number for number, kind in markers.items() if kind == THEIRS), default=0)
    numbers: list[int] = []
    parts: list[str] = []  # one for each conflict that is open, since a conflict may have been committed
    for number in range(1, line_count + 1):
        kind = markers.get(number)
        if kind is None:
            if not parts or parts[-1] == side:
                numbers.append(number)
        elif kind == END:
            del parts[-1:]
        elif kind == OURS:
            parts.append(BASE if parts[-1:] == [BASE] else OURS)
        elif parts and parts[-2:-1] != [BASE] and number <= last_divider:
            parts[-1] = kind
    return numbers
