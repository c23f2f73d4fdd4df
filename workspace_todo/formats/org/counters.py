"""Org's counters, `[1/3]` and `[33%]`, which say how many of the boxes or the headlines below are done."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.items import indent_of
from workspace_todo.formats.org.reader import COUNTER, HEADLINE, ITEM
from workspace_todo.formats.org.settings import settings_of
from workspace_todo.model import UNFINISHED


class _Count(NamedTuple):
    done: int
    total: int

    def spelled_like(self, counter: re.Match[str]) -> str:
        if "%" in counter[0]:
            return f"[{100 * self.done // max(self.total, 1)}%]"
        return f"[{self.done}/{self.total}]"


@dataclass(eq=False)
class _Counted:
    """A headline, or an item of a list."""

    is_headline: bool
    depth: int
    """A headline's stars, or an item's indent."""
    is_done: bool | None
    """None if it has no keyword and no box."""
    options: str = ""
    """Its headline's COOKIE_DATA, which may say `todo`, `checkbox` and `recursive`."""
    children: list["_Counted"] = field(default_factory=list)

    def count(self, *, headlines: bool) -> _Count:
        if ("checkbox" if headlines else "todo") in self.options:
            return _Count(0, 0)
        states = [node.is_done for node in self._below(headlines, is_recursive="recursive" in self.options)]
        return _Count(states.count(True), len(states) - states.count(None))

    def _below(self, headlines: bool, *, is_recursive: bool) -> Iterator["_Counted"]:
        for child in self.children:
            if child.is_headline == headlines:
                yield child
                if is_recursive:
                    yield from child._below(headlines, is_recursive=True)


def update_counters(draft: Draft) -> None:
    """Rewrite each counter whose tasks the draft has changed. One that was out of date before is left as it is."""
    texts = draft.texts()
    numbers = [number for number, text in enumerate(texts, 1) if "]" in text and re.search(COUNTER, text)]
    if not numbers or draft.document is draft.original:
        return
    before, after = _nodes_of(draft.original_texts), _nodes_of(texts)
    for number in filter(after.__contains__, numbers):
        was = before.get(draft.lines[number - 1].token)
        for headlines in (False, True):
            count = after[number].count(headlines=headlines)
            if count != (was.count(headlines=headlines) if was else _Count(0, 0)):
                draft.replace(number, re.sub(COUNTER, count.spelled_like, texts[number - 1]))


def _nodes_of(lines: Sequence[str]) -> dict[int, _Counted]:
    """By the number of its line."""
    keywords = settings_of(list(lines)).keywords
    nodes: dict[int, _Counted] = {}
    above: list[_Counted] = []
    is_in_a_block = False
    for number, line in enumerate(lines, 1):
        if headline := re.match(HEADLINE, line):
            keyword = keywords.get(headline["rest"].partition(" ")[0])
            node = _Counted(True, len(headline["stars"]), keyword.state not in UNFINISHED if keyword else None)
            while above and not (above[-1].is_headline and above[-1].depth < node.depth):
                above.pop()
            is_in_a_block = False
        elif is_in_a_block or not line.strip():
            is_in_a_block = is_in_a_block and not re.match(r"(?i)\s*+#\+end_", line)
            continue
        else:
            while above and not above[-1].is_headline and above[-1].depth >= indent_of(line):
                above.pop()
            is_in_a_block = re.match(r"(?i)\s*+#\+begin_", line) is not None
            if above and (options := re.match(r"(?i)\s*+:COOKIE_DATA:(.*)", line)):
                above[-1].options = options[1].lower()
            if not (item := re.match(ITEM, line)):
                continue
            node = _Counted(False, indent_of(line), item["box"] == "X" if item["box"] else None)
        if above:
            # Whether boxes count holds for one headline alone, and whether deeper ones count holds for all below it.
            node.options = "recursive" if "recursive" in above[-1].options else ""
            above[-1].children.append(node)
        above.append(node)
        nodes[number] = node
    return nodes
