"""What a heading says about the tasks under it."""

import re
from dataclasses import dataclass

from workspace_todo.todofile.fields import PRIORITY_WORDS

LABEL_LEVEL = 7
"""The level given to a line such as `Done:`, which serves as a heading in many plain files."""
SHELVES = ("archive", "deleted")

_KINDS = {
    "archive": "archived?|archived (?:tasks|items)|recently completed|pruned tasks",
    "deleted": "deleted tasks",
    "active": "(?:currently |tasks |work )?in progress|doing|wip|进行中",
    "done": "(?:already |recently )?(?:done|completed?|finished|implemented|shipped|fixed|resolved)"
    "(?: (?:tasks|items|features|work|so far))?|已完成|完了|完成|erledigt",
    "open": "to ?dos?(?: list)?|(?:open |active |pending |remaining )?tasks|open|inbox|backlog|pending|remaining"
    "|next|up next|next up|next steps|planned|not started|待办|未完成",
}
_KIND = re.compile("|".join(f"(?P<{kind}>{phrases})" for kind, phrases in _KINDS.items()))
# "DONE - v0.5", "Phase 1: Setup (complete)": a status may be any one of the parts.
_PARTS = re.compile(r"[():：（）\[\]|]| [-–—]+ ")
_DECORATION = re.compile(r"\bv?[0-9][\w.-]*|[\W_]+")
_WORDS = "|".join(PRIORITY_WORDS)
_PRIORITY = re.compile(rf"\b(?:p|priority:? ?)([0-3])\b(?!\.[0-9])|\b({_WORDS})[ -]priority|priority:? ({_WORDS})\b")


@dataclass(slots=True)
class Heading:
    line: int
    last_line: int
    """The underline of a setext heading, otherwise the same as `line`."""
    level: int
    title: str
    kind: str | None
    """`archive`, `deleted`, `active`, `done` or `open`: its own, or that of the heading it stands under."""
    priority: int | None


def read_heading(line: int, last_line: int, level: int, title: str, outer: Heading | None) -> Heading:
    kind, priority = kind_of(title), _priority_of(title)
    if outer:
        kind = outer.kind if outer.kind in SHELVES and kind not in SHELVES else kind or outer.kind
        priority = outer.priority if priority is None else priority
    return Heading(line, last_line, level, title, kind, priority)


def kind_of(title: str) -> str | None:
    parts = [" ".join(_DECORATION.sub(" ", part).split()) for part in _PARTS.split(title[:200].lower())]
    for position, part in enumerate(filter(None, parts)):
        match = _KIND.fullmatch(part)
        # "Exports: archive" is a topic. Only a heading that leads with the word puts tasks out of sight.
        if match and not (position and match.lastgroup in SHELVES):
            return match.lastgroup
    return None


def _priority_of(title: str) -> int | None:
    match = _PRIORITY.search(title[:200].lower())
    if not match:
        return None
    return int(match[1]) if match[1] else PRIORITY_WORDS[match[2] or match[3]]
