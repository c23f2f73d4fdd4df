"""What a heading says about the tasks under it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from workspace_todo.formats.core.fields import PRIORITY_WORDS
from workspace_todo.model import BLOCKED, DEFERRED, IN_REVIEW

LABEL_LEVEL = 7
"""The level given to a line such as `Done:`, which serves as a heading in many plain files."""
OUT_OF_SIGHT = ("archive", "deleted")

_DONE = [
    f"{before}{word}{after}"
    for before in ("", "already ", "recently ")
    for word in ("done", "complete", "completed", "finished", "implemented", "shipped", "released", "fixed", "resolved")
    for after in ("", " tasks", " items", " features", " work", " so far")
]
_PHRASES = {
    "done": [*_DONE, "已完成", "完了", "完成", "erledigt"],
    "archive": ["archive", "archived", "archived tasks", "archived items", "recently completed", "pruned tasks"],
    "deleted": ["deleted tasks"],
    "active": [*(f"{word}in progress" for word in ("", "currently ", "tasks ", "work ")), "doing", "wip", "进行中"],
    "open": [
        *(f"{word}{after}" for word in ("todo", "todos", "to do", "to dos") for after in ("", " list")),
        *(f"{word}tasks" for word in ("", "open ", "active ", "pending ", "remaining ")),
        *(
            "other tasks",
            "no priority",
            "open",
            "inbox",
            "backlog",
            "pending",
            "remaining",
            "planned",
            "not started",
            "待办",
            "未完成",
        ),
        *("next", "up next", "next up", "next steps"),
    ],
}
_KIND_OF_PHRASE = {phrase: kind for kind, phrases in _PHRASES.items() for phrase in phrases}
_HELD = {
    **dict.fromkeys(("blocked", "blocked tasks", "blocked items", "waiting", "waiting for", "on hold"), BLOCKED),
    **dict.fromkeys(("in review", "under review", "needs review", "awaiting review", "ready for review"), IN_REVIEW),
    **dict.fromkeys(("deferred", "postponed", "parked", "abandoned", "cancelled", "canceled", "rejected"), DEFERRED),
    **dict.fromkeys(("out of scope", "non goals", "not planned", "won t do"), DEFERRED),
}
# "DONE - v0.5", "Phase 1: Setup (complete)": a status may be any one of the parts.
_PARTS = re.compile(r"[():\[\]|]| -+ ")
_PLAIN_PUNCTUATION = str.maketrans("：（）–—", ":()--")
_DECORATION = re.compile(r"\bv?[0-9][\w.-]*|[\W_]+")
_WORDS = "|".join(PRIORITY_WORDS)


@dataclass(slots=True, eq=False, repr=False)
class Heading:
    """A heading, with what it says of the tasks under it."""

    line: int
    last_line: int
    """The underline of a setext heading, otherwise the same as `line`."""
    level: int
    title: str
    kind: str | None
    """`archive`, `deleted`, `active`, `done` or `open`: its own, or that of the heading it stands under."""
    priority: int | None
    held: str | None = None
    """`blocked`, `review` or `deferred`, also from the heading that it stands under."""
    outer: "Heading | None" = None
    outer_titles: tuple[str, ...] = ()
    """Without the title of the document."""

    @property
    def is_a_title(self) -> bool:
        """It names the document, or only says that these are its tasks."""
        names_a_list = re.search(r"(?i)\b(?:to.?dos?|tasks|roadmap|backlog)\b", self.title) is not None
        opens_the_file = self.level == 1 and self.line <= 3
        return self.outer is None and (opens_the_file or (names_a_list and self.line <= 10))


def read_heading(line: int, last_line: int, level: int, title: str, outer: Heading | None) -> Heading:
    """A heading takes from the one that it stands under whatever its own title does not say."""
    held = next((_HELD[phrase] for phrase in phrases_in(title) if phrase in _HELD), None)
    heading = Heading(line, last_line, level, title, kind_of(title), priority_in(title), held, outer)
    if outer is None:
        return heading
    stays_out_of_sight = outer.kind in OUT_OF_SIGHT and heading.kind not in OUT_OF_SIGHT
    if stays_out_of_sight or heading.kind is None:
        heading.kind = outer.kind
    if heading.priority is None:
        heading.priority = outer.priority
    heading.held = heading.held or outer.held
    if not outer.is_a_title:
        heading.outer_titles = (*outer.outer_titles, outer.title)
    return heading


@lru_cache(maxsize=64)
def phrases_in(title: str) -> tuple[str, ...]:
    """Its parts in lower case, without numbers and ornaments."""
    parts = _PARTS.split(title[:200].lower().translate(_PLAIN_PUNCTUATION))
    return tuple(filter(None, (" ".join(_DECORATION.sub(" ", part).split()) for part in parts)))


def is_only_a_kind(title: str) -> bool:
    """Whether the title names a kind and nothing else. `Done` does, but `Done - v0.5` and `Setup (done)` do not."""
    has_a_version = re.search(r"[0-9][.-][0-9]|[vV][0-9]|[0-9]{4}", title) is not None
    return len(phrases_in(title)) == 1 and kind_of(title) is not None and not has_a_version


def kind_of(title: str) -> str | None:
    for position, kind in enumerate(map(_KIND_OF_PHRASE.get, phrases_in(title))):
        # "Exports: archive" is a topic. Only a heading that leads with the word puts tasks out of sight.
        if kind and not (position and kind in OUT_OF_SIGHT):
            return kind
    return None


def priority_in(title: str) -> int | None:
    title = title[:200].lower()
    if number := re.search(r"\b(?:p|priority:? ?)([0-3])\b(?!\.[0-9])", title):
        return int(number[1])
    word = re.search(rf"\b({_WORDS})[ -]priority|priority:? ({_WORDS})\b", title) if "priority" in title else None
    return PRIORITY_WORDS[word[1] or word[2]] if word else None
