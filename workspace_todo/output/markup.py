"""A cell as a terminal shows it: a title's bold, code and links as such, and no tag or date twice."""

import re
from collections.abc import Iterator

from workspace_todo.formats.todofile.marks import PRIORITY_EMOJI, Mark, split_marks
from workspace_todo.output.page import INFERRED, MAIN_TITLE, QUIET, TAG, TITLE, Span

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
    """Only wtodo's own styles come out, whatever the text says."""
    marks_of = {text: split_marks(text)[1] for text, role in spans if role in (TITLE, MAIN_TITLE)}
    tags_in_title = {f" #{mark.value}" for marks in marks_of.values() for mark in marks if mark.kind == "tag"}
    beside = "".join(text for text, role in spans if role not in (TITLE, MAIN_TITLE))
    for text, role in spans:
        if role in (TITLE, MAIN_TITLE):
            words = _without(text, [mark for mark in marks_of[text] if _is_said_in(beside, mark)])
            yield from _marked_up(words, "bold" if role == MAIN_TITLE else "", in_colour, role == MAIN_TITLE)
        elif not (role == TAG and text in tags_in_title):
            yield text, _STYLE_OF_ROLE.get(role, role)


def without_due_date(title: str) -> str:
    return _without(title, [mark for mark in split_marks(title)[1] if mark.kind == "due"])


def _is_said_in(beside: str, mark: Mark) -> bool:
    if mark.kind == "priority":
        return mark.value in PRIORITY_EMOJI and f" p{PRIORITY_EMOJI[mark.value]}" in beside
    return mark.kind in ("due", "defer", "repeat") and f"{mark.value})" in beside


def _without(title: str, marks: list[Mark]) -> str:
    rest = title
    for mark in reversed(marks):
        rest = rest[: mark.start].rstrip() + rest[mark.end :]
    return rest.strip() if marks and rest.strip() else title


def _marked_up(text: str, style: str, in_colour: bool, with_targets: bool) -> Iterator[Span]:
    position = 0
    for match in re.finditer(_MARKUP, text):
        yield text[position : match.start()], style
        position = match.end()
        if match["code"]:
            # Without colour, only its backticks tell code from words.
            yield (match["code"] if in_colour else match[0]), f"{style} {_CODE}"
        elif match["bold"]:
            yield from _marked_up(match["bold"], f"{style} bold", in_colour, with_targets)
        elif match["label"]:
            yield from _marked_up(match["label"], f"{style} underline", in_colour, with_targets)
            if with_targets:
                yield f" ({match['target']})", QUIET
        else:
            yield match["address"], f"{style} underline"
    yield text[position:], style
