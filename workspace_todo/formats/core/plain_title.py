"""Writing a stranger's words as a task's title, so that they are only words."""

import re

from workspace_todo.formats.core.badges import split_badges

_MARKUP_OR_FIELD = r"(?i)<|\]\(|\[\[|~~|%%|^\[.?\]|^[*#>]|\b(?:due|defer|rec|t):\S"


def as_plain_title(text: str) -> str:
    """The text itself, or else a code span around it."""
    if not (split_badges(text).badges or re.search(_MARKUP_OR_FIELD, text)):
        return text
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"`{text}`" if ticks == "`" else f"{ticks} {text} {ticks}"
