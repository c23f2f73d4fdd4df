"""A title with its state beside it, as in `⬜ Release the code`, `[DONE] Themes` or `Themes — SHIPPED`."""

from workspace_todo.formats.inferred.status import NO_LEGEND, Legend, after_title, before_title
from workspace_todo.formats.markdown.blocks import ListItem, Stated
from workspace_todo.model import UNFINISHED


def stated_beside(line: str, number: int, start: int, end: int, legend: Legend = NO_LEGEND) -> Stated:
    """For the title that lies between these two offsets."""
    text = line[start:end].rstrip()
    if progress := before_title(text, legend):
        span = (start + progress.end, start + len(text))
    elif progress := after_title(text):
        span = (start, start + progress.start)
    else:
        return Stated((start, start + len(text)))
    return Stated(
        span, state=progress.state, tags=progress.tags, mark=(number, start + progress.start, start + progress.end)
    )


def read_mark(item: ListItem, legend: Legend = NO_LEGEND) -> bool:
    """Give a bullet or a line what its mark says. Returns whether it has one."""
    line = item.head.string
    start = item.stated.span[0] if item.stated else item.head.end()
    stated = stated_beside(line, item.line, start, len(line), legend)
    if stated.mark:
        item.stated = stated
    return stated.mark is not None


def is_marked_in_front(item: ListItem) -> bool:
    if item.stated is None or item.stated.mark is None:
        return False
    number, _, end = item.stated.mark
    return number == item.line and end <= item.stated.span[0]


def is_marked_unfinished(item: ListItem) -> bool:
    return item.stated is not None and item.stated.state in UNFINISHED


def written_mark(stated: Stated | None, lines: list[str]) -> str:
    if stated is None or stated.mark is None:
        return ""
    number, start, end = stated.mark
    return lines[number - 1][start:end]
