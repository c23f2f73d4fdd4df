"""The nouns that every layer shares: a task, its ref, its state, and what can be done to it."""

from dataclasses import dataclass
from enum import StrEnum, auto
from itertools import pairwise
from typing import NamedTuple


class State(StrEnum):
    OPEN = auto()
    ACTIVE = auto()
    DONE = auto()
    CANCELLED = auto()
    DELETED = auto()


class Action(StrEnum):
    """What was done to a task. The values are stored in the event log, and appear in JSON."""

    ADD = auto()
    START = auto()
    STOP = auto()
    DONE = auto()
    REOPEN = auto()
    CANCEL = auto()
    DELETE = auto()
    RESTORE = auto()
    EDIT = auto()
    NOTE = auto()
    CONTEXT = auto()
    DECISION = auto()
    ARCHIVE = auto()
    PRUNE = auto()
    CONVERT = auto()
    MOVE = auto()
    LINK = auto()
    UNLINK = auto()
    RENAME = auto()
    """The task got a new key as a side effect, such as a new handle with a new title."""
    RENUMBER = auto()
    HIDE = auto()
    UNHIDE = auto()
    CHECKPOINT = auto()
    ACCEPT = auto()
    UNDO = auto()
    REMOVE = auto()
    """The task left its file. History sees this; wtodo never logs it."""
    UNCHANGED = auto()
    """The task was already as the caller wanted it. A command answers this; wtodo never logs it."""


class Ref(str):
    """`repo#key`: the name of a task, as it is shown, typed and stored. No task need have it any more."""

    __slots__ = ()

    @classmethod
    def of(cls, repo: str, key: str) -> "Ref":
        return cls(f"{repo}#{key}")

    @property
    def repo(self) -> str:
        return self.partition("#")[0]

    @property
    def key(self) -> str:
        """Empty where it names no task, as in an event about a whole repo or a link to "legal sign-off"."""
        return self.partition("#")[2]

    def written_in(self, repo: str, source: str = "") -> str:
        """As a link in that source spells it: the bare key for one of the source's own tasks."""
        if not source:
            return self.removeprefix(f"{repo}#")
        own_key = self.removeprefix(f"{repo}#{source}/")
        return self if "/" in own_key else own_key


MAIN, COMMENTS = "main", "comments"
"""What `--source` calls a repo's main file, and the comments in its code."""
STATES = tuple(State)
UNFINISHED = (State.OPEN, State.ACTIVE)
ACTION_FOR_STATE = {
    State.ACTIVE: Action.START,
    State.DONE: Action.DONE,
    State.CANCELLED: Action.CANCEL,
    State.DELETED: Action.DELETE,
}
BLOCKED, IN_REVIEW, DEFERRED = ("blocked", "review", "deferred")
"""The tags that stand for other trackers' states of an unfinished task."""
NOT_WORK = "not_work"
"""What holds back a record that its tracker never offers, such as a gate. Its subtasks are work."""
IN_PROGRESS, CANCELLED, DELETED = "inprogress", "cancelled", "deleted"
STATE_TAGS = (IN_PROGRESS, CANCELLED, DELETED)
PRIORITY_TAGS = {f"{letter}{level}": level for letter in "pP" for level in range(4)}
TASKS_HEADING = "Tasks"
"""In ai-todo's layout, the tasks stand under it."""
MAX_TITLE = 2_000
MAX_DEPTH = 64
MAX_BYTES = 20 * 1024 * 1024


@dataclass(slots=True, eq=False)
class Task:
    """A span of lines in one file, counted from 1. Two tasks are equal only if they are the same object."""

    repo: str
    key: str
    """What follows `#` in its ref: the id, or a handle when it has none or shares one."""
    id: str | None
    title: str
    state: State
    archived: bool
    inferred: bool
    line: int
    end: int
    """The last line of everything indented under it."""
    section: str | None
    parent: str | None
    """The parent's key."""
    tags: tuple[str, ...] = ()
    priority: int | None = None
    due: str | None = None
    owner: str | None = None
    notes: tuple[str, ...] = ()
    note_lines: tuple[int, ...] = ()
    links: tuple[tuple[str, str], ...] = ()
    """Pairs of kind and target, the target as it is written in the file."""
    closed: str | None = None
    """The date on its line that says when it ended."""
    source: str = ""
    """The name of its source, which its key then starts with. Empty for the repo's main file."""
    file: str = ""
    """Its file's path, where its source has several."""
    unlisted: bool = False
    """It may be no task of ours, like a ticked feature or a criterion. Its ref works, but it is not counted."""
    outer_sections: tuple[str, ...] = ()
    """The headings above `section`, the outermost first."""
    defer: str | None = None
    """The first day on which it is offered."""
    every: str | None = None
    """The rule by which it comes round again, as it is written."""
    held: str | None = None
    """`blocked`, `review` or `deferred`, where its heading or its words say so. A tag may say so too."""
    priority_is_from_heading: bool = False

    @property
    def ref(self) -> Ref:
        return Ref(f"{self.repo}#{self.key}")

    @property
    def planned(self) -> str | None:
        """The day that it is due or, failing that, deferred to. The rounds of a repeating task go by this."""
        return self.due or self.defer

    @property
    def headings(self) -> tuple[str, ...]:
        return (*self.outer_sections, self.section) if self.section else ()

    @property
    def parent_ref(self) -> Ref | None:
        return Ref.of(self.repo, self.parent) if self.parent else None

    @property
    def unfinished(self) -> bool:
        return self.state in UNFINISHED and not self.archived

    @property
    def put_away(self) -> bool:
        return self.archived or self.state == State.DELETED

    @property
    def has_guessed_priority(self) -> bool:
        """A heading such as "P0" may rank features, or name a phase. Only the task's own words are sure."""
        return self.priority_is_from_heading or self.inferred


class Problem(NamedTuple):
    line: int
    kind: str
    message: str
    remedy: str
    file: str = ""
    """As a task's `file`."""


def put_in_source(tasks: list[Task], source: str) -> None:
    """Make keys that are unique in one source unique in the repo."""
    if not source:
        return
    for task in tasks:
        task.source = source
        task.key = f"{source}/{task.key}"
        if task.parent:
            task.parent = f"{source}/{task.parent}"


def children_by_parent(tasks: list[Task]) -> dict[str | None, list[Task]]:
    """By the parent's key; the roots are under None."""
    children: dict[str | None, list[Task]] = {}
    for task in tasks:
        children.setdefault(task.parent, []).append(task)
    return children


def family_of(task: Task, children: dict[str | None, list[Task]]) -> list[Task]:
    """The task and its descendants, each after its parent."""
    return [task, *(member for child in children.get(task.key, ()) for member in family_of(child, children))]


def topmost(task: Task, by_key: dict[str, Task]) -> Task:
    """Its highest ancestor, or itself if it has no parent."""
    while task.parent:
        task = by_key[task.parent]
    return task


def last_number(task_id: str | None) -> int | None:
    """7 for `7`, `3.7` and `feature-7`."""
    digits = (task_id or "").rpartition(".")[2].rpartition("-")[2]
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) <= 18 else None


def split_id(task_id: str) -> tuple[str, int] | None:
    """Its series and its number in that: `TD-` and 7 for `TD-007`, `3` and 7 for `3.7`, and no text and 7 for `7`."""
    stem = task_id.rstrip("0123456789")
    digits = task_id[len(stem) :]
    return (stem.removesuffix("."), int(digits)) if 0 < len(digits) <= 18 else None


def in_plan_order(siblings: list[Task]) -> list[Task]:
    """As in the file, unless it lists them newest first: step 1 then comes first, though it stands last."""
    return in_order_of_ids(siblings) if _are_newest_first(siblings) else siblings


def in_order_of_ids(siblings: list[Task]) -> list[Task]:
    """Those with no number come last."""

    def position(task: Task) -> tuple[int, ...]:
        number = last_number(task.id)
        return (1, task.line) if number is None else (0, number)

    return sorted(siblings, key=position)


def _are_newest_first(siblings: list[Task]) -> bool:
    """Whether they stand as ai-todo's layout writes them. One that is out of step was moved there by hand."""
    numbered = [task for task in siblings if last_number(task.id) is not None and not task.put_away]
    is_that_layout = any(task.parent or TASKS_HEADING in task.headings for task in numbered)
    neighbours = [(upper, lower) for upper, lower in pairwise(numbered) if upper.section == lower.section]
    descents = [(last_number(upper.id) or 0) > (last_number(lower.id) or 0) for upper, lower in neighbours]
    return is_that_layout and bool(descents) and all(descents)


def siblings_name(task: Task) -> str:
    """What a task shares with its siblings: the ref of their parent, or else their repo and source."""
    return f"{task.repo}#{task.parent or task.source}"


def is_a_handle(key: str) -> bool:
    """Whether it has the shape of one. A word may have that too."""
    if len(key) not in (6, 12) or not key[0].isalpha():
        return False
    return key.isascii() and key.isalnum() and set("ilou").isdisjoint(key)


def split_written(text: str) -> tuple[str, str]:
    """The repo and the key of a ref as people write it. The repo is empty in `12` and in `#12`."""
    repo, _, key = text.rpartition("#")
    return repo, key
