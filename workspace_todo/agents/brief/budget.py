"""Fitting a text for a model into a number of characters, by dropping what matters least."""

import math
import re
from bisect import bisect_right
from collections import Counter
from functools import cache
from itertools import accumulate, groupby, takewhile
from typing import NamedTuple

from workspace_todo.agents.brief.ranks import WORTH_SHORTER_QUOTES, Rank
from workspace_todo.system.text.quoting import UNSAFE, quoted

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
    advice: str = ""
    """How to read its section. It follows the label, in brackets."""


class Fitted(NamedTuple):
    text: str
    left_out: dict[str, int]
    """By section."""


class Shortfall(NamedTuple):
    """What was cut from the facts before they came to be fitted."""

    characters: int
    """The limit at which nothing would be."""
    left_out: dict[str, int]


def fit(title: str, facts: list[Fact], limit: int, again: str, shortfall: Shortfall | None = None) -> Fitted:
    """The facts within `limit` characters. `again` is the command that gives the whole, short of its number."""
    whole = spelled(title, facts)
    needed = len(whole)
    gone_already: Counter[str] = Counter()
    if shortfall:
        needed = max(needed, shortfall.characters)
        gone_already.update(shortfall.left_out)
    command = f"{again} {math.ceil(needed / 500) * 500}"
    if shortfall:
        whole += _omissions(gone_already, command, limit - len(whole))
    if len(whole) <= limit:
        return Fitted(whole, dict(gone_already))
    by_rank = sorted(range(len(facts)), key=lambda place: (facts[place].rank, facts[place].position))

    # A long session has a thousand facts, and spelling them all for each try would be most of the work.
    lengths = accumulate(_least_length(facts[place]) for place in by_rank)
    most = len(list(takewhile(lambda length: length <= limit, lengths)))
    sections = [fact.section for fact in facts]

    @cache
    def keeping(count: int, cut: int) -> Fitted:
        left_out = Counter(sections[place] for place in sorted(by_rank[count:])) + gone_already
        shown = spelled(title, [facts[place] for place in sorted(by_rank[:count])], cut)
        return Fitted(shown + _omissions(left_out, command, limit - len(shown)), dict(left_out))

    def fits(cut: int, rank: Rank) -> bool:
        count = sum(fact.rank <= rank for fact in facts)
        return count <= most and len(keeping(count, cut).text) <= limit

    cut = next((cut for cut, rank in _CUTS if fits(cut, rank)), _HARDEST_CUT)
    count = bisect_right(range(1, most + 1), limit, key=lambda count: len(keeping(count, cut).text))
    essentials = [fact for fact in facts if fact.rank is Rank.TASK_AND_REPO]
    # The task and its repo matter more than the title over them.
    bare = spelled("", essentials, cut).lstrip() + f"For all: {command}\n"
    if count < len(essentials) and len(bare) <= limit:
        return Fitted(bare, dict(Counter(fact.section for fact in facts if fact.rank is not Rank.TASK_AND_REPO)))
    fitted = keeping(count, cut)
    if len(fitted.text) > limit:
        return fitted._replace(text=f"For all: {command}\n")
    return fitted


def _least_length(fact: Fact) -> int:
    """What no shortening can take away."""
    return sum(len("".join(part.text.split())) for part in fact.parts if isinstance(part, Quote) and part.whole)


def spelled(title: str, facts: list[Fact], cut: int | None = None) -> str:
    """All of the facts, with their quotes cut to `cut` characters."""
    lines = [title]
    for section, same_section in groupby(facts, key=lambda fact: fact.section):
        group = list(same_section)
        texts = ["".join(_spell_part(part, cut) for part in fact.parts) for fact in group]
        advice = group[0].advice
        label = f"{section} ({advice})" if advice else section
        if len(texts) == 1 and not advice:
            lines.append(f"{label}: {texts[0]}")
        else:
            lines += [f"{label}:", *(f"- {text}" for text in texts)]
    return "\n".join([*lines, ""])


def _spell_part(part: str | Quote, cut: int | None) -> str:
    if isinstance(part, str):
        return part if part.isprintable() else re.sub(UNSAFE, " ", part)
    if cut is None or part.whole or len(part.text) <= cut:
        return quoted(part.text)
    return quoted(_cut_to(part.text, cut))


def _cut_to(text: str, length: int) -> str:
    """Its start, up to a whole word. Unlike `shortened`, this never leaves half a ref or path, however long."""
    kept, _, broken_word = text[: length + 1].rpartition(" ")
    is_unspaced_prose = not broken_word.isascii() and not re.search("[/#]", broken_word)  # as Chinese is
    if is_unspaced_prose:
        kept = text[:length]
    return f"{kept}…"


def _omissions(left_out: Counter[str], command: str, room: int) -> str:
    if not left_out:
        return f"Shortened at …; for all: {command}\n"
    names = [f"{section.partition(',')[0].lower()} ({count})" for section, count in left_out.items()]
    line = f"Left out: {', '.join(names)}. For all: {command}\n"
    # Naming every section could cost more than a tight budget's essentials.
    if len(line) > room and len(left_out) > _MOST_SECTIONS_NAMED:
        return f"Left out: {left_out.total()} lines. For all: {command}\n"
    return line
