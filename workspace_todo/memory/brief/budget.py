"""Fitting a text for a model into a number of characters, by dropping what matters least."""

import re
from collections import Counter
from typing import NamedTuple

from workspace_todo.todofile.markdown import UNSAFE

ESSENTIAL = 0

# Tried in turn: the length that quotes are cut to, and up to which rank the facts must then fit.
_CLIPS = ((600, 1), (300, 1), (160, 1), (160, 0.3), (100, 0.3), (60, 0.3), (30, 0.3))


class Quote(NamedTuple):
    """Someone else's words. They are shown in quotes and on one line, so they cannot pass for ours."""

    text: str


class Fact(NamedTuple):
    section: str
    """Its label. Facts of one section that follow each other share it."""
    parts: tuple[str | Quote, ...]
    rank: float
    """The lowest is kept longest. Up to 1, long quotes are shortened before anything is dropped."""


class Fitted(NamedTuple):
    text: str
    left_out: dict[str, int]
    """By section."""


def fit(title: str, facts: list[Fact], limit: int, again: str) -> Fitted:
    """`again` is the command that gives the whole, short of its number of characters."""
    whole = _spell(title, facts, None)
    if len(whole) <= limit:
        return Fitted(whole, {})
    command = f"{again} {-(-len(whole) // 500) * 500}"
    by_rank = sorted(range(len(facts)), key=lambda position: facts[position].rank)

    def keeping(count: int, clip: int) -> Fitted:
        left_out = Counter(facts[position].section for position in sorted(by_rank[count:]))
        shown = _spell(title, [facts[position] for position in sorted(by_rank[:count])], clip)
        return Fitted(shown + _omissions(left_out, command, limit - len(shown)), dict(left_out))

    fitting = (clip for clip, rank in _CLIPS if len(keeping(sum(f.rank <= rank for f in facts), clip).text) <= limit)
    clip = next(fitting, _CLIPS[-1][0])
    low, high = 0, len(facts)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if len(keeping(middle, clip).text) <= limit else (low, middle - 1)
    essentials = [fact for fact in facts if fact.rank == ESSENTIAL]
    # The task and its repo matter more than the title over them.
    bare = _spell("", essentials, clip).lstrip() + f"For all: {command}\n"
    if low < len(essentials) and len(bare) <= limit:
        return Fitted(bare, dict(Counter(fact.section for fact in facts if fact.rank != ESSENTIAL)))
    return keeping(low, clip)


def _spell(title: str, facts: list[Fact], clip: int | None) -> str:
    lines = [title]
    for position, fact in enumerate(facts):
        text = "".join(_quoted(part.text, clip) if isinstance(part, Quote) else part for part in fact.parts)
        text = text if text.isprintable() else re.sub(UNSAFE, " ", text)
        follows = position > 0 and facts[position - 1].section == fact.section
        leads = position + 1 < len(facts) and facts[position + 1].section == fact.section
        if leads and not follows:
            lines.append(f"{fact.section}:")
        lines.append(f"- {text}" if leads or follows else f"{fact.section}: {text}")
    return "\n".join([*lines, ""])


def _quoted(text: str, clip: int | None) -> str:
    if clip and len(text) > clip:
        kept, _, broken = text[: clip + 1].rpartition(" ")
        # Half a ref or a path is worse than none. Text without spaces, as in Chinese, is cut where it is.
        text = f"{kept if broken.isascii() or re.search('[/#]', broken) else text[:clip]}…"
    return '"' + " ".join(text.split()).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _omissions(left_out: Counter[str], command: str, room: int) -> str:
    if not left_out:
        return f"Shortened at …; for all: {command}\n"
    named = ", ".join(f"{section.lower()} ({count})" for section, count in left_out.items())
    line = f"Left out: {named}. For all: {command}\n"
    # Naming every section could cost more than a tight budget's essentials.
    brief = f"Left out: {left_out.total()} lines. For all: {command}\n"
    return brief if len(line) > room and len(left_out) > 6 else line
