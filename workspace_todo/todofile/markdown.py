"""Putting someone's text into Markdown that we write, so that it stays text."""

import re

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SPECIAL = re.compile(r"[\\`*\[\]<>|~&]|(?<![^\W_])_|_(?![^\W_])")
_UNSAFE_IN_LINK = re.compile(r"[\x00-\x20\"#%()<>?\[\\\]|`]")


def escape_text(text: str) -> str:
    """For one line or one table cell: no markup, no HTML and no control character survives."""
    return _SPECIAL.sub(r"\\\g<0>", _CONTROL.sub(" ", text))


def link_target(path: str) -> str:
    return _UNSAFE_IN_LINK.sub(lambda match: f"%{ord(match[0]):02X}", path)
