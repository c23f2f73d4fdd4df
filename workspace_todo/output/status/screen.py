"""`status` on one screen. Each section gets a fair share of the lines, and the last line says how to see the rest."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import cycle
from os import terminal_size
from typing import NamedTuple, TypeVar

from workspace_todo.output.common.page import QUIET, Line, Page

T = TypeVar("T")

_LINES_OF_THE_SHELL = 2
"""The command above the page, and the next prompt below it."""


class StatusSection(NamedTuple):
    heading: str
    size: int
    add_first: Callable[[Page, int], object]
    """Adds that many of its items to a page, the most important ones."""


def fits(page: Page, screen: terminal_size, *, more_lines: int = 0) -> bool:
    """Every table of `status` cuts its long cells, so a row is one line."""
    lines = more_lines + _LINES_OF_THE_SHELL
    for block in page.explaining_inferred().blocks:
        if isinstance(block, Line):
            length = block.indent + sum(len(text) for text, _ in block.spans)
            lines += 1 + max(length - 1, 0) // screen.columns
        else:
            lines += len(block.rows) + bool(block.header)
    return lines <= screen.lines


def one_screen(sections: list[StatusSection], last_line: Callable[[int], str], screen: terminal_size) -> Page:
    """The sections take turns to grow by one item. `last_line` is told how many the last section shows."""

    def page_with(shares: list[int]) -> Page:
        page = Page()
        for section, share in zip(sections, shares, strict=True):
            if section.heading and section.size:
                part = f" ({share} of {section.size:,})" if share < section.size else ""
                page.line((section.heading, "bold"), (part, QUIET))
            if share:
                section.add_first(page, share)
        return page.explaining_inferred().line((last_line(shares[-1]), QUIET))

    shares = [0] * len(sections)
    full = {number for number, section in enumerate(sections) if not section.size}
    for number in cycle(range(len(sections))):
        if len(full) == len(sections):
            break
        grown = [*shares[:number], shares[number] + 1, *shares[number + 1 :]]
        if number not in full and grown[number] <= sections[number].size and fits(page_with(grown), screen):
            shares = grown
        else:
            full.add(number)
    return page_with(shares)


def some_of_each_kind(items: Sequence[T], kind_of: Callable[[T], str], number: int) -> list[T]:
    """That many items, in their order. The kinds take turns, so that a heap of one hides no other."""
    seen: Counter[str] = Counter()
    turns = []
    for item in items:
        turns.append(seen[kind_of(item)])
        seen[kind_of(item)] += 1
    chosen = sorted(range(len(items)), key=lambda position: turns[position])[:number]
    return [items[position] for position in sorted(chosen)]
