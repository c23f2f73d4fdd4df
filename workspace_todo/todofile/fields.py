"""Notes of the form `name: value`, and ai-todo's relationship rows, which say the same in another place."""

import re
from itertools import takewhile

LINK_KINDS = ("depends-on", "blocks", "related-to", "duplicate-of")
PRIORITY_WORDS = {
    **dict.fromkeys(("critical", "urgent", "highest"), 0),
    **dict.fromkeys(("high", "top"), 1),
    **dict.fromkeys(("medium", "mid", "normal"), 2),
    **dict.fromkeys(("low", "lower", "lowest"), 3),
}
RELATIONSHIPS_START = "<!-- TASK RELATIONSHIPS"
RELATIONSHIP_ROW = re.compile(r"((?:\w++-)?[0-9.]++):([a-z-]++):(.+)")

_PLAIN = ("due", "owner", "priority", "context", "decision", "renumbered-from", *LINK_KINDS)
_NAMES = {name: name for name in _PLAIN} | {"blocked-by": "depends-on", "related": "related-to", "due-date": "due"}
# These two are ordinary words, so they count only as the TASKS.md convention writes them.
_BOLD_NAMES = {"id": "id", "tags": "tags"}
_FIELD = re.compile(r"(\*\*|__)?([A-Za-z][A-Za-z -]{1,15}+)(?:\*\*|__)?:(?:\*\*|__)? *+(.*)")
_NOTHING = {"", "-", "–", "—", "none", "nothing", "n/a", "(none)"}


def read_field(note: str) -> tuple[str, str] | None:
    """The field's canonical name and its value, or None for an ordinary note."""
    match = _FIELD.match(note)
    if not match:
        return None
    spelled = match[2].strip().lower().replace(" ", "-")
    name = _NAMES.get(spelled) or (_BOLD_NAMES.get(spelled) if match[1] else None)
    return (name, match[3].strip()) if name else None


def field_values(notes: tuple[str, ...], name: str) -> list[str]:
    return [field[1] for note in notes if (field := read_field(note)) and field[0] == name]


def is_nothing(value: str) -> bool:
    return value.lower().rstrip(".") in _NOTHING


def read_priority(value: str) -> int | None:
    match = re.search(r"\bp?([0-3])\b|([a-z]{3,})", value.lower())
    if not match:
        return None
    return int(match[1]) if match[1] else PRIORITY_WORDS.get(match[2])


def link_pieces(value: str) -> list[str]:
    """Split at commas, but not at those within a remark in brackets."""
    return re.findall(r"(?:\([^()]*+\)|[^,])++", value)


def link_targets(value: str) -> list[str]:
    """Split `a#1, b#2`, `4 1` or `#4 (the schema)`. Words such as `legal sign-off` stay together as one target."""
    targets = []
    for piece in link_pieces(value):
        words = [word.strip("`*") for word in piece.split()]
        refs = list(takewhile(_is_ref, (word for word in words if word not in ("and", "&"))))
        targets += [
            target.removeprefix("#").rstrip(".") for target in refs or [" ".join(words)] if not is_nothing(target)
        ]
    return [target for target in targets if target]


def is_only_refs(value: str) -> bool:
    """Whether a link says nothing but its targets."""
    return all(_is_ref(word.strip("`")) for word in value.replace(",", " ").split())


def _is_ref(word: str) -> bool:
    return re.fullmatch(r"[\w.+@/-]*+#[\w.-]++|[0-9][0-9.]*+", word) is not None
