"""What history is made of. Times are seconds since the epoch."""

from collections.abc import Container
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from workspace_todo.model import UNFINISHED, Action, Ref, State, Task

OUTCOMES = {
    Action.START: State.ACTIVE,
    Action.STOP: State.OPEN,
    Action.REOPEN: State.OPEN,
    Action.DONE: State.DONE,
    Action.CANCEL: State.CANCELLED,
    Action.DELETE: State.DELETED,
}
ENDINGS = (Action.DONE, Action.CANCEL, Action.DELETE)

NEVER = float("inf")
ALWAYS = float("-inf")
CLOCK_SLACK = 2
"""Git keeps whole seconds, and so do some file systems."""
MOVE_WITHIN = 86400
"""A task that leaves one file, and enters another within so many seconds, was moved by hand."""

Place = tuple[str, str]
"""The names of a repo and of one of its lists of tasks, which is mostly a whole source."""


class Origin(StrEnum):
    """Where an entry was learnt from."""

    WTODO = auto()
    GIT = auto()
    UNCOMMITTED = auto()
    FILE = auto()
    """The file's own text: a date on a line, or a difference from what a report last saw."""
    FORGE = auto()


def list_name_in(ref: Ref) -> str:
    """The name of its source, and after that the name of its list if the source has several. Empty in the main file."""
    return ref.key.rpartition("/")[0]


def source_with(list_name: str, source_names: Container[str]) -> str:
    """The name of the source that has this list. If none of these has, the list is taken for a source."""
    above = list_name.rpartition("/")[0]
    return above if above and above in source_names and list_name not in source_names else list_name


def number_in(ref: Ref) -> str | None:
    """Its task's id, if it has a number for one."""
    key = ref.key.rpartition("/")[2]
    return key if key[:1].isdigit() else None


def place_of(ref: Ref) -> Place:
    return ref.repo, list_name_in(ref)


class TaskName(NamedTuple):
    """Neither part alone is enough: ids are reused, and titles repeat."""

    ref: Ref
    title: str


@dataclass(slots=True, eq=False)
class HistoryEntry:
    """One thing that was done to one task."""

    time: float
    action: Action
    ref: Ref
    title: str
    """With `ref`, what the task was called afterwards."""
    origin: Origin
    agent: str | None = None
    commit: str | None = None
    uncommitted: bool = False
    estimated: bool = False
    """The time is a file's modification time, or the end of a day that the task's line names."""
    old_ref: Ref | None = None
    old_title: str | None = None
    text: str | None = None
    state: State | None = None
    """What it left the task in, where that was seen. For `remove`, the state that the task last had."""
    closed: str | None = None
    recorded: float = 0.0
    """When git last wrote the commit, which a rebase or an amend makes later than `time`."""

    @property
    def repo(self) -> str:
        return self.ref.repo

    @property
    def place(self) -> Place:
        return place_of(self.ref)

    @property
    def is_logged(self) -> bool:
        return self.origin is Origin.WTODO

    @property
    def name(self) -> TaskName:
        return TaskName(self.ref, self.title)

    @property
    def old_name(self) -> TaskName:
        return TaskName(self.old_ref or self.ref, self.old_title or self.title)

    @property
    def removes_unfinished(self) -> bool:
        return self.action is Action.REMOVE and self.state in UNFINISHED

    def may_have_led_to(self, arrival: "HistoryEntry") -> bool:
        """Whether this removal and that addition are far enough apart in place, and near enough in time, for a move."""
        # A file that is moved keeps its time, so the times of two edits on disk say little.
        both_on_disk = self.repo == arrival.repo and self.recorded == arrival.recorded == NEVER
        return self.place != arrival.place and (both_on_disk or abs(self.time - arrival.time) <= MOVE_WITHIN)


@dataclass(eq=False)
class TaskHistory:
    """All that happened to one task, under every ref and title that it had."""

    entries: list[HistoryEntry] = field(default_factory=list)
    """Oldest first."""
    task: Task | None = None
    """As it is now, in its file or pruned from it."""
    names: set[TaskName] = field(default_factory=set)
    source_name: str = ""
    """Of the source that has it, or last had it."""

    @property
    def ref(self) -> Ref:
        return self.task.ref if self.task else self.entries[-1].ref

    @property
    def title(self) -> str:
        return self.task.title if self.task else self.entries[-1].title

    @property
    def state(self) -> State:
        """Its present state, or the last one known."""
        if self.task:
            return self.task.state
        for entry in reversed(self.entries):
            if state := entry.state or OUTCOMES.get(entry.action):
                return state
        return State.OPEN

    def last(self, *actions: Action) -> HistoryEntry | None:
        return next((entry for entry in reversed(self.entries) if entry.action in actions), None)
