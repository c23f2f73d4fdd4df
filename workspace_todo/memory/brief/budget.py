"""Fitting a text for a model into a number of characters, by dropping what matters least."""

import math
import re
from bisect import bisect_right
from collections import Counter
from functools import cache
from itertools import accumulate, groupby, takewhile
from typing import NamedTuple

from workspace_todo.memory.brief.ranks import WORTH_SHORTER_QUOTES, Rank
from workspace_todo.quoting import quoted
from workspace_todo.todofile.markdown import UNSAFE

# Tried in turn: the length that quotes are cut to, and down to which rank the facts must then fit.
_CUTS = (
    (600, WORTH_SHORTER_QUOTES),
    (300, WORTH_SHORTER_QUOTES),
    (160, WORTH_SHORTER_QUOTES),
    (160, Rank.FAILED_COMMAND),
    (100, Rank.FAILED_COMMAND),
    (60, Rank.FAILED_COMMAND),
)
_HARDEST_CUT = 30
_MOST_SECTIONS_NAMED = 6


class Quote(NamedTuple):
    """Someone else's words. They are shown in quotes and on one line, so they cannot pass for ours."""

    text: str
    whole: bool = False
    """It is never shortened, as half a path or half a rule would mislead."""


Parts = tuple[str | Quote, ...]


class Fact(NamedTuple):
    section: str
    """Its label. Facts of one section that follow each other share it."""
    parts: Parts
    rank: Rank
    position: int = 0
    """Among facts of one rank, the lowest is kept longest."""
    paragraph: tuple[int, int] | None = None
    """For a sentence: which text it is from, and its place there. Those of one text are shown as one quote."""


class Fitted(NamedTuple):
    text: str
    left_out: dict[str, int]
    """By section."""


def fit(title: str, facts: list[Fact], limit: int, again: str) -> Fitted:
    """`again` is the command that gives the whole, short of its number of characters."""
    whole = _spell(title, facts, None)
    if len(whole) <= limit:
        return Fitted(whole, {})
    command = f"{again} {math.ceil(len(whole) / 500) * 500}"
    by_rank = sorted(range(len(facts)), key=lambda place: (facts[place].rank, facts[place].position))

    # A long session has a thousand facts, and spelling them all for each try would be most of the work.
    lengths = accumulate(_least_length(facts[place]) for place in by_rank)
    most = len(list(takewhile(lambda length: length <= limit, lengths)))
    sections = [fact.section for fact in facts]

    @cache
    def keeping(count: int, cut: int) -> Fitted:
        left_out = Counter(map(sections.__getitem__, sorted(by_rank[count:])))
        shown = _spell(title, [facts[place] for place in sorted(by_rank[:count])], cut)
        return Fitted(shown + _omissions(left_out, command, limit - len(shown)), dict(left_out))

    def fits(cut: int, rank: Rank) -> bool:
        count = sum(fact.rank <= rank for fact in facts)
        return count <= most and len(keeping(count, cut).text) <= limit

    cut = next((cut for cut, rank in _CUTS if fits(cut, rank)), _HARDEST_CUT)
    count = bisect_right(range(1, most + 1), limit, key=lambda count: len(keeping(count, cut).text))
    essentials = [fact for fact in facts if fact.rank is Rank.TASK_AND_REPO]
    # The task and its repo matter more than the title over them.
    bare = _spell("", essentials, cut).lstrip() + f"For all: {command}\n"
    if count < len(essentials) and len(bare) <= limit:
        return Fitted(bare, dict(Counter(fact.section for fact in facts if fact.rank is not Rank.TASK_AND_REPO)))
    return keeping(count, cut)


def _least_length(fact: Fact) -> int:
    """What no shortening can take away."""
    return sum(len("".join(part.text.split())) for part in fact.parts if isinstance(part, Quote) and part.whole)


def _spell(title: str, facts: list[Fact], cut: int | None) -> str:
    lines = [title]
    for section, group in groupby(_in_paragraphs(facts), key=lambda fact: fact.section):
        texts = ["".join(_spell_part(part, cut) for part in fact.parts) for fact in group]
        lines += [f"{section}: {texts[0]}"] if len(texts) == 1 else [f"{section}:", *(f"- {text}" for text in texts)]
    return "\n".join([*lines, ""])


def _in_paragraphs(facts: list[Fact]) -> list[Fact]:
    joined: list[Fact] = []
    for fact in facts:
        last = joined[-1] if joined else None
        if not (last and last.paragraph and fact.paragraph and last.paragraph[0] == fact.paragraph[0]):
            joined.append(fact)
            continue
        earlier, later = last.parts[0], fact.parts[0]
        assert isinstance(earlier, Quote) and isinstance(later, Quote)
        gap = " " if fact.paragraph[1] == last.paragraph[1] + 1 else " … "
        joined[-1] = fact._replace(parts=(earlier._replace(text=earlier.text + gap + later.text), *fact.parts[1:]))
    return joined


def _spell_part(part: str | Quote, cut: int | None) -> str:
    if isinstance(part, str):
        return part if part.isprintable() else re.sub(UNSAFE, " ", part)
    text = part.text
    if cut and len(text) > cut and not part.whole:
        kept, _, broken = text[: cut + 1].rpartition(" ")
        # Half a ref or a path is worse than none. Text without spaces, as in Chinese, is cut where it is.
        text = f"{kept if broken.isascii() or re.search('[/#]', broken) else text[:cut]}…"
    return quoted(text)


def _omissions(left_out: Counter[str], command: str, room: int) -> str:
    if not left_out:
        return f"Shortened at …; for all: {command}\n"
    named = ", ".join(f"{section.partition(',')[0].lower()} ({count})" for section, count in left_out.items())
    line = f"Left out: {named}. For all: {command}\n"
    # Naming every section could cost more than a tight budget's essentials.
    counted = f"Left out: {left_out.total()} lines. For all: {command}\n"
    return counted if len(line) > room and len(left_out) > _MOST_SECTIONS_NAMED else line
