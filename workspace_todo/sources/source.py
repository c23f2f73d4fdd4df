"""What every kind of source has in common. A new kind subclasses `Source`, and is listed in `registry.py`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Set
from datetime import date
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.model import MAX_BYTES, Action, Problem, Task
from workspace_todo.sources.finder import SourceFinder
from workspace_todo.system.text.encoding import Decoded, decode
from workspace_todo.workspace.model import Repo, Workspace

if TYPE_CHECKING:
    from workspace_todo.formats.core.draft import Draft
    from workspace_todo.system.storage.journal import Write


class Contents(NamedTuple):
    tasks: list[Task]
    problems: list[Problem]
    inferred: bool = False
    """Its tasks rest on a guess."""
    uncounted: int = 0
    """How many things in it look like tasks, and were not taken for any."""
    marks_start: bool = False
    """Whether `start` leaves a mark in it. If not, the event log alone says that a task was started."""
    is_generated: bool = False
    """A program wrote it from something else, so an edit would be lost."""


class Omission(NamedTuple):
    """Why a file that may hold tasks is not counted."""

    reason: str
    """Empty if there is nothing to tell, since it holds nothing unfinished."""
    unfinished: int


class Found(NamedTuple):
    """A source that a kind has found. Its paths are relative to the repo, with forward slashes."""

    path: str
    """Its file, or the folder of its files."""
    names: tuple[str, ...]
    """What refs may call it, the shortest first. It gets the first that no other source wants."""
    parts: tuple[str, ...] = ()
    """For a folder, the files to read."""
    omission: Omission | None = None
    """With one it is in no view, and only its refs work."""

    @property
    def files(self) -> tuple[str, ...]:
        return self.parts or (self.path,)


class Source:
    """A file, or a folder of files, in which a repo keeps tasks.

    A kind that only says how it is found and read is read-only.
    """

    kind: ClassVar[str]
    """Its key in the registry, which JSON gives and `--source` takes."""
    actions: ClassVar[frozenset[Action]] = frozenset()
    """The changes that may be written into it."""
    may_be_main: ClassVar[bool] = False
    """A repo's main file may be of this kind."""
    is_plan: ClassVar[bool] = False
    """It holds the steps of one piece of work, and is left behind when that ends."""
    is_in_order_of_lines: ClassVar[bool] = False
    """People can put its tasks in order by moving lines. Otherwise the ids give the order."""
    is_found_by_content: ClassVar[bool] = False
    """It takes no file and no name that another kind wants."""
    is_copy: ClassVar[bool] = False
    """It is wtodo's copy of what a forge holds. It lies in `.wtodo/`, and in no commit."""
    max_bytes: ClassVar[int] = MAX_BYTES
    """For each of its files."""

    def __init__(
        self,
        workspace: Workspace,
        repo: Repo,
        path: str,
        name: str = "",
        *,
        is_archive: bool = False,
        parts: Sequence[str] = (),
        other_names: Sequence[str] = (),
        real_path: str = "",
        is_selected: bool = False,
    ):
        self.workspace = workspace
        self.repo = repo
        self.path = path
        self.name = name
        """Its tasks' refs are `repo#name/key`. The main file and its archives have no name."""
        self.is_archive = is_archive
        """It holds tasks that `prune` took out of another source."""
        self.parts = parts or (path,)
        """The files that are read."""
        self.other_names = other_names
        """What it may have been called before another source came or went."""
        self.real_path = real_path or path
        """Where it leads, if it is a link."""
        self.is_selected = is_selected
        """The repo's `sources` setting names it."""

    @classmethod
    def find(cls, finder: SourceFinder) -> Iterable[Found]:
        """The repo's sources of this kind. The answer is cached, so it must rest on what `finder` says alone."""
        raise NotImplementedError

    def decode(self, data: bytes) -> Decoded:
        """The text of one of its files."""
        return decode(data, self.repo.encoding)

    def read(self, data: bytes) -> Contents:
        """Its tasks, with keys that are unique in it. Raises Refused for bytes that are not of this kind."""
        raise NotImplementedError

    def read_parts(self, parts: dict[str, bytes]) -> Contents:
        """A kind with several files overrides this in place of `read`, and gives each task and problem its `file`."""
        return self.read(parts[self.path])

    @property
    def is_put_away(self) -> bool:
        """Its tool has archived it, so none of its tasks is live work, whatever their boxes say."""
        return False

    @property
    def promises_tasks(self) -> bool:
        """Its name says that it holds work, so its reader is told if none is recognised."""
        return False

    @property
    def is_read_with_caution(self) -> bool:
        """Its plain bullets are taken for no tasks, until `sources` names it."""
        return False

    def editor(self, data: bytes, unread: Set[int] = frozenset()) -> Draft | None:
        return None

    def refusal(self, action: Action, task: Task | None = None) -> Refused:
        """For a change that is not among its `actions`. A kind that another tool owns names that tool's command."""
        return Refused("wtodo cannot make that change in this kind of file", "Edit it by hand.", place=self.path)

    def refusal_of_edits(self, task: Task, edits: Mapping[str, Sequence[str]]) -> Refused | None:
        """For a kind whose tool has a command for edits: a refusal that names it, with these very values.

        `edits` has the new values of `title`, `tags`, `untags`, `priority`, `due`, `defer`, `every` and `owner`, as
        far as they were asked for. An empty text takes a value away.
        """
        return None

    def url_of(self, task: Task) -> str | None:
        """For a task whose real home is a page on the web."""
        return None

    def complete_notes(self, data: bytes, tasks: Iterable[Task]) -> None:
        """For a copy, whose tasks are read with only the start of a long text: gives these the whole."""

    def is_current(self) -> bool:
        """For a plan: whether its tool says that this is the one being worked on."""
        return False

    def former_keys(self, data: bytes, tasks: list[Task]) -> dict[str, Task]:
        """Its tasks, by the keys that they had in another source or in an earlier release. It may be slow."""
        return {}

    def archives(self) -> list[Source]:
        """The files that hold its pruned tasks."""
        return []

    def archive_for(self, day: date) -> Source:
        """Where tasks that are pruned on this day go."""
        raise self.refusal(Action.PRUNE)

    def bookkeeping_paths(self) -> list[str]:
        """The files and folders in which a change only keeps track of tasks, and is no work on the repo."""
        return [self.path, self.real_path, *self.related_paths()]

    # The rest is for a file that another program writes too, and keeps state about.

    def highest_issued(self) -> int:
        """The highest root number that the other program has given out."""
        return 0

    def is_half_written(self, data: bytes | None) -> bool:
        """Whether the other program may be in the middle of saving it."""
        return False

    def check_accepted(self, data: bytes) -> None:
        """Raises Conflict if the other program would not take these bytes for its own."""

    def companion_writes(self, data: bytes, highest_root: int) -> list[Write]:
        """What must be written along with these bytes, for the other program to accept them."""
        return []

    def related_paths(self) -> list[str]:
        """The files and folders that go with it, whether or not they exist yet."""
        return []

    def merge_drivers(self) -> dict[str, dict[str, str]]:
        """For `install git`: by path, the patterns below it and the driver for each. The empty one is the path."""
        return {}


def owners_among(sources: Iterable[Source]) -> dict[str, Source]:
    """By real path. A file that several members link to counts for the one that has it, or else for the first."""
    owners: dict[str, Source] = {}
    for source in sources:
        if source.real_path == source.path or source.real_path not in owners:
            owners[source.real_path] = source
    return owners
