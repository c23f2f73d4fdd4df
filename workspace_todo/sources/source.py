"""What every kind of source has in common. A new kind subclasses `Source`, and is listed in `registry.py`."""

from datetime import date
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.model import Action, Problem, Task
from workspace_todo.workspace.model import Repo, Workspace

if TYPE_CHECKING:
    from workspace_todo.storage.journal import Write
    from workspace_todo.todofile.draft import Draft


class Contents(NamedTuple):
    tasks: list[Task]
    problems: list[Problem]
    inferred: bool = False
    """Its tasks rest on a guess."""
    uncounted: int = 0
    """How many things in it look like tasks, and were not taken for any."""


class Source:
    """One file in which a repo keeps tasks. A kind that only says how it is found and read is read-only."""

    actions: ClassVar[frozenset[Action]] = frozenset()
    """What can be done to its tasks."""

    def __init__(self, workspace: Workspace, repo: Repo, path: str, name: str = "", *, is_archive: bool = False):
        self.workspace = workspace
        self.repo = repo
        self.path = path
        self.name = name
        """Its tasks' refs are `repo#name/key`. The main file and its archives have no name."""
        self.is_archive = is_archive
        """It holds tasks that `prune` took out of another source."""

    @classmethod
    def find(cls, workspace: Workspace, repo: Repo) -> list["Source"]:
        """The repo's sources of this kind. Every command calls this for every repo, so it must be quick."""
        raise NotImplementedError

    def read(self, data: bytes) -> Contents:
        """Its tasks, with keys that are unique in it. Raises Refused for bytes that are not of this kind."""
        raise NotImplementedError

    def editor(self, data: bytes) -> "Draft | None":
        return None

    def refusal(self) -> Refused:
        """For a change that it cannot hold. A kind that another tool owns names that tool's command here."""
        return Refused("wtodo cannot make that change in this kind of file", "Edit it by hand.", place=self.path)

    def archives(self) -> list["Source"]:
        """The files that hold its pruned tasks."""
        return []

    def archive_for(self, day: date) -> "Source":
        """Where tasks that are pruned on this day go."""
        raise self.refusal()

    # The rest is for a file that another program writes too, and keeps state about.

    def highest_issued(self) -> int:
        """The highest root number that the other program has given out."""
        return 0

    def is_half_written(self, data: bytes | None) -> bool:
        """Whether the other program may be in the middle of saving it."""
        return False

    def check_accepted(self, data: bytes) -> None:
        """Raises Conflict if the other program would not take these bytes for its own."""

    def companion_writes(self, data: bytes, highest_root: int) -> "list[Write]":
        """What must be written along with these bytes, for the other program to accept them."""
        return []

    def related_paths(self) -> list[str]:
        """The files and folders that go with it, whether or not they exist yet."""
        return []

    def merge_drivers(self) -> dict[str, dict[str, str]]:
        """For `install git`: by path, the patterns below it and the driver for each. The empty one is the path."""
        return {}
