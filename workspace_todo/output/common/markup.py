"""A cell as a terminal shows it: a title's bold, code and links as such, and no tag or date twice."""

import re
from collections.abc import Iterator

from workspace_todo.formats.core.badges import PRIORITY_EMOJI, Badge, split_badges
from workspace_todo.output.common.page import INFERRED, MAIN_TITLE, QUIET, TAG, TITLE, Span

_TITLE_ROLES = (TITLE, MAIN_TITLE)
_STYLE_OF_ROLE = {TAG: "magenta", INFERRED: QUIET}
_CODE = "bright_blue"
# Less than Markdown has, since `__init__.py`, `src/**/*.py` and `<T>` are meant as they stand.
_MARKUP = (
    r"(?<![`\\])(?P<ticks>`++)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)"
    r"|(?<![A-Za-z0-9*/\\])\*\*(?P<bold>[^\s*/].*?)(?<![\s/])\*\*(?!\*)"
    r"|(?<![A-Za-z0-9_\]\\])!?\[(?P<label>[^\[\]]++)\]\((?P<target>(?:[^\s()]|\([^\s()]*+\))++)\)"
    r"|<(?P<address>https?://[^\s<>]++)>"
)


def styled(spans: list[Span], *, in_colour: bool) -> Iterator[Span]:
    """The spans with a style in place of each role. Only wtodo's own styles come out, whatever the text says."""
    written_in = {text: _written_in(text) for text, role in spans if role in _TITLE_ROLES}
    tags_in_title = {f" #{part.value}" for parts in written_in.values() for part in parts if part.kind == "tag"}
    beside_the_title = "".join(text for text, role in spans if role not in _TITLE_ROLES)
    for text, role in spans:
        if role == TAG and text in tags_in_title:
            continue
        if role not in _TITLE_ROLES:
            yield text, _STYLE_OF_ROLE.get(role, role)
            continue
        repeated = [part for part in written_in[text] if _is_said_in(beside_the_title, part)]
        words = _without(text, repeated)
        if role == MAIN_TITLE:
            yield from _rendered(words, "bold", in_colour, with_targets=True)
        else:
            yield from _rendered(words, "", in_colour, with_targets=False)


def without_due_date(title: str) -> str:
    return _without(title, [part for part in _written_in(title) if part.kind == "due"])


def _written_in(title: str) -> list[Badge]:
    """The tags, dates and priorities that stand among a title's words."""
    return split_badges(title).badges


def _is_said_in(beside: str, part: Badge) -> bool:
    if part.kind == "priority":
        return part.value in PRIORITY_EMOJI and f" p{PRIORITY_EMOJI[part.value]}" in beside
    return part.kind in ("due", "defer", "repeat") and f"{part.value})" in beside


def _without(title: str, parts: list[Badge]) -> str:
    """The title with these parts taken out. It stays whole if nothing else would be left."""
    if not parts:
        return title
    rest = title
    for part in reversed(parts):
        rest = rest[: part.start].rstrip() + rest[part.end :]
    return rest.strip() or title


def _rendered(text: str, style: str, in_colour: bool, with_targets: bool) -> Iterator[Span]:
    position = 0
    for match in re.finditer(_MARKUP, text):
        yield text[position : match.start()], style
        position = match.end()
        if match["code"]:
            # Without colour, only its backticks tell code from words.
            code = match["code"] if in_colour else match[0]
            yield code, f"{style} {_CODE}"
        elif match["bold"]:
            yield from _rendered(match["bold"], f"{style} bold", in_colour, with_targets)
        elif match["label"]:
            yield from _rendered(match["label"], f"{style} underline", in_colour, with_targets)
            if with_targets:
                yield f" ({match['target']})", QUIET
        else:
            yield match["address"], f"{style} underline"
    yield text[position:], style
