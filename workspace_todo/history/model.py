"""What history is made of. Times are seconds since the epoch."""

from dataclasses import dataclass, field

from workspace_todo.model import Action, Ref, State, Task

WTODO, GIT, UNCOMMITTED, FILE = "wtodo", "git", "uncommitted", "file"
OUTCOMES = {
    Action.START: State.ACTIVE,
    Action.STOP: State.OPEN,
    Action.REOPEN: State.OPEN,
    Action.DONE: State.DONE,
    Action.CANCEL: State.CANCELLED,
    Action.DELETE: State.DELETED,
}
ENDINGS = (Action.DONE, Action.CANCEL, Action.DELETE)

Name = tuple[Ref, str]
"""A ref and a title. Neither alone is enough: ids are reused, and titles repeat."""


@dataclass(slots=True, eq=False)
class Happening:
    """One thing that was done to one task."""

    time: float
    action: Action
    ref: Ref
    title: str
    """With `ref`, what the task was called afterwards."""
    source: str
    """WTODO for an event. The others were seen in a commit, in the working file, or only in the file's own text."""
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
    def names(self) -> list[Name]:
        return [(self.ref, self.title), (self.old_ref or self.ref, self.old_title or self.title)]


@dataclass(eq=False)
class Thread:
    """The story of one task, through every ref and title that it had."""

    happenings: list[Happening] = field(default_factory=list)
    """Oldest first."""
    task: Task | None = None
    """As it is now, in its TODO file or pruned from it."""
    names: set[Name] = field(default_factory=set)

    @property
    def ref(self) -> Ref:
        return self.task.ref if self.task else self.happenings[-1].ref

    @property
    def title(self) -> str:
        return self.task.title if self.task else self.happenings[-1].title

    @property
    def state(self) -> State:
        """Its present state, or the last one known."""
        if self.task:
            return self.task.state
        told = (happening.state or OUTCOMES.get(happening.action) for happening in reversed(self.happenings))
        return next(filter(None, told), State.OPEN)

    def last(self, *actions: str) -> Happening | None:
        return next((happening for happening in reversed(self.happenings) if happening.action in actions), None)
