"""A title with its status beside it, as in `⬜ Release the code`, `[DONE] Themes` or `Themes — SHIPPED`."""

import re

from workspace_todo.formats.core.boxes import NO_LEGEND, Legend
from workspace_todo.formats.core.items import Item, Stated, StatusSpan
from workspace_todo.formats.core.status import after_title, before_title
from workspace_todo.model import UNFINISHED, State

_TICK_AFTER_A_LABEL = r"(?:\*\*[^*]{1,100}+\*\*|[^:]{1,60}+:):? *+(?:[-–—] *+)?[✅✔☑✓]"


def stated_beside(line: str, number: int, start: int, end: int, legend: Legend = NO_LEGEND) -> Stated:
    """For the title that lies between these two offsets."""
    text = line[start:end].rstrip()
    if said := before_title(text, legend):
        span = (start + said.end, start + len(text))
    elif said := after_title(text):
        span = (start, start + said.start)
    else:
        return Stated((start, start + len(text)))
    status = StatusSpan(number, start + said.start, start + said.end)
    return Stated(span, state=said.state, tags=said.tags, status=status)


def read_status(item: Item, legend: Legend = NO_LEGEND) -> bool:
    """Give a bullet or a line what its status says. Returns whether it has one."""
    line = item.head.string
    start = item.stated.span[0] if item.stated else item.head.end()
    stated = stated_beside(line, item.line, start, len(line), legend)
    if not stated.status and not line.isascii() and re.match(_TICK_AFTER_A_LABEL, line[start:]):
        stated.state = State.DONE
    if stated.state:
        item.stated = stated
    return stated.status is not None


def is_ticked(label: str) -> bool:
    """Whether a heading or a label says that what it stands over is done."""
    words = label.replace("**", "").strip(" :")
    return stated_beside(words, 0, 0, len(words)).state == State.DONE


def has_status_in_front(item: Item) -> bool:
    if item.stated is None or item.stated.status is None:
        return False
    status = item.stated.status
    return status.line == item.line and status.end <= item.stated.span[0]


def has_unfinished_status(item: Item) -> bool:
    return item.stated is not None and item.stated.state in UNFINISHED


def written_status(stated: Stated | None, lines: list[str]) -> str:
    if stated is None or stated.status is None:
        return ""
    number, start, end = stated.status
    return lines[number - 1][start:end]
