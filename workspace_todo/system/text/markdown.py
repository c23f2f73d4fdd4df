"""Putting someone's text into Markdown that we write, so that it stays text."""

import re

from workspace_todo.system.text.encoding import legible
from workspace_todo.system.text.quoting import UNSAFE

_SPECIAL = r"[\\`*\[\]<>|~&]|(?<![^\W_])_|_(?![^\W_])"
_UNSAFE_IN_LINK = r"[\x00-\x20\"#%()<>?\[\\\]|`]"


def escape_text(text: str) -> str:
    """For one line or one table cell: no markup, no HTML and no control character survives."""
    return re.sub(_SPECIAL, r"\\\g<0>", text if text.isprintable() else re.sub(UNSAFE, " ", legible(text)))


def link_target(path: str) -> str:
    return re.sub(_UNSAFE_IN_LINK, lambda match: f"%{ord(match[0]):02X}", path)
