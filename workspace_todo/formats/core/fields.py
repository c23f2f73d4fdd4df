"""Notes of the form `name: value`, and ai-todo's relationship rows, which say the same in another place."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from workspace_todo.formats.core.fences import fenced

LINK_KINDS = ("depends-on", "blocks", "related-to", "duplicate-of")
PRIORITY_WORDS = {
    **dict.fromkeys(("critical", "urgent", "highest"), 0),
    **dict.fromkeys(("high", "top"), 1),
    **dict.fromkeys(("medium", "mid", "normal"), 2),
    **dict.fromkeys(("low", "lower", "lowest"), 3),
}
RELATIONSHIPS_START = "<!-- TASK RELATIONSHIPS"
RELATIONSHIP_ROW = re.compile(r"((?:\w++-)?[0-9.]++):([a-z-]++):(.+)")

_PLAIN = ("due", "defer", "every", "owner", "priority", "context", "decision", "renumbered-from", *LINK_KINDS)
_NAMES = {name: name for name in _PLAIN} | {"blocked-by": "depends-on", "related": "related-to", "due-date": "due"}
_NAMES |= {"deferred-until": "defer", "defer-until": "defer"}
# These two are ordinary words, so they count only as the TASKS.md convention writes them.
_BOLD_NAMES = ("id", "tags")
_FIELD = re.compile(r"(\*\*|__)?([A-Za-z][A-Za-z -]{1,15}+)(?:\*\*|__)?::?(?:\*\*|__)? *+(.*)")
_NOTHING = {"", "-", "–", "—", "none", "nothing", "n/a", "(none)"}
_PRIORITY = r"(?i)\bp?([0-3])\b|([a-z]{3,})"
# Words that start a remark, where a name or another target might have stood.
_CONNECTIVE = r"(?:because|since|as|so|but|which|who|until|while|when|once|after|before|unless|if|see|per|for)\b(?!-)"
_OWNERS_REMARK = (
    rf" ++(?:[(\[^]|%%|<!--|[-–—|·•]++ |{_CONNECTIVE})|<br>|[;:] |, (?={_CONNECTIVE}|(?:[^ ,]++ ){{2}}[^ ,])"
)


class NoteField(NamedTuple):
    position: int
    """Among the notes."""
    name: str
    value: str


def read_field(note: str) -> tuple[str, str] | None:
    """The field's canonical name and its value, or None for an ordinary note."""
    match = _FIELD.match(note)
    if not match:
        return None
    spelled = match[2].strip().lower().replace(" ", "-")
    is_bold = match[1] is not None
    name = spelled if is_bold and spelled in _BOLD_NAMES else _NAMES.get(spelled)
    return (name, match[3].strip()) if name else None


def fields_in(notes: Sequence[str]) -> list[NoteField]:
    """The fields among these notes. A line of fenced code is none, whatever it looks like."""
    code = fenced(notes)
    found = []
    for position, note in enumerate(notes):
        if ":" in note and position not in code and (field := read_field(note.lstrip())):
            found.append(NoteField(position, *field))
    return found


def field_values(notes: tuple[str, ...], name: str) -> list[str]:
    return [field.value for field in fields_in(notes) if field.name == name]


def is_nothing(value: str) -> bool:
    return value.lower().rstrip(".") in _NOTHING


def read_priority(value: str) -> int | None:
    match = re.search(_PRIORITY, value)
    if not match:
        return None
    return int(match[1]) if match[1] else PRIORITY_WORDS.get(match[2].lower())


def priority_span(value: str) -> tuple[int, int] | None:
    """Where the priority stands among the field's words."""
    match = re.search(_PRIORITY, value)
    return match.span() if match and read_priority(value) is not None else None


def owner_span(value: str) -> tuple[int, int]:
    """Where the name stands in `@sam`, `Sam Lee (until March)` or `sam, who wrote it`."""
    if mention := re.match(r"@([^\s,;:<]++)(?!,? ++(?:and |& )?@)", value):
        is_full_name = re.match(r" [A-Z]", value[mention.end() :])
        if not is_full_name:
            return mention.span(1)
    remark = re.search(_OWNERS_REMARK, value[:200]) if " " in value or "<" in value else None
    start = 1 if value.startswith("@") else 0
    end = remark.start() if remark else len(value)
    return start, end


def read_owner(value: str) -> str:
    return value[slice(*owner_span(value))]


def link_pieces(value: str) -> list[str]:
    """Split at commas, but not at those within a remark, as in `#4 (a, b)` and `#4, because of a, b and c`."""
    pieces: list[list[str]] = []
    in_remark = False
    for part in re.findall(r"(?:\([^()]*+\)|[^,])++", value):
        if leading_refs(part):
            pieces.append([part])
            in_remark = " " in part.strip() and re.search(rf" {_CONNECTIVE}", part) is not None
        elif pieces and (in_remark or re.match(rf" *+{_CONNECTIVE}", part)):
            pieces[-1].append(part)
            in_remark = True
        else:
            pieces.append([part])
    return [",".join(parts) for parts in pieces]


def leading_refs(piece: str) -> list[str]:
    """The refs that a piece of a link starts with, each as it is written."""
    words = (word for word in piece.split() if word not in ("and", "&"))
    return list(takewhile(lambda word: _is_ref(word.strip("`*,;:")), words))


def link_targets(value: str) -> list[str]:
    """Split `a#1, b#2`, `4 1` or `#4 (the schema)`. Words such as `legal sign-off` stay together as one target."""
    targets = []
    for piece in link_pieces(value):
        refs = [ref.strip("`*,;:") for ref in leading_refs(piece)]
        words = " ".join(word.strip("`*") for word in piece.split())
        for target in refs or [words]:
            if not is_nothing(target):
                targets.append(target.removeprefix("#").rstrip("."))
    return [target for target in targets if target]


def is_only_refs(value: str) -> bool:
    """Whether a link says nothing but its targets."""
    return all(_is_ref(word.strip("`")) for word in value.replace(",", " ").split())


def _is_ref(word: str) -> bool:
    return re.fullmatch(r"[\w.+@/-]*+#[\w.-]++(?:/[\w.-]++)*+|[0-9][0-9.]*+", word) is not None
