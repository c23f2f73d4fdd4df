"""What every forge tells of a project and its issues. Times are seconds since the epoch, on the forge's clock."""

from enum import StrEnum, auto
from typing import NamedTuple

from workspace_todo.errors import WtodoError

ISSUES, PULLS = "issues", "pulls"
"""The two parts of a copy. Each is a source."""
TRANSFERRED_TO = "It was transferred to "
"""With the new URL, it is the only note of such an issue's task."""
LONGEST_BODY = 4_000
"""One character more is kept, which shows that it was cut."""


class ForgeFailed(WtodoError):
    """A forge could not be reached, refused, or made no sense."""


class LoginRefused(ForgeFailed):
    pass


class NotThere(ForgeFailed):
    """It does not exist, or this user may not see it. A forge does not say which."""


class RateLimited(ForgeFailed):
    until: float = 0.0
    """On our own clock."""


class Ending(StrEnum):
    """Why an issue is no longer open. The values are stored, and shown as tags."""

    COMPLETED = auto()
    NOT_PLANNED = "not-planned"
    DUPLICATE = auto()
    MERGED = auto()
    UNMERGED = auto()
    DELETED = auto()
    TRANSFERRED = auto()


class IssueKey(NamedTuple):
    """Some forges number their issues and their pull requests apart."""

    part: str
    number: int


class Issue(NamedTuple):
    """An issue or a pull request."""

    part: str
    number: int
    title: str
    created: int
    updated: int
    ending: Ending | None = None
    ended: int = 0
    body: str = ""
    author: str = ""
    assignees: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    milestone: str = ""
    due: str = ""
    parent: str = ""
    """Its URL."""
    blocked_by: tuple[str, ...] | None = None
    """Their URLs, and an empty one for each that the user may not see. None until the forge has been asked."""
    moved_to: str = ""
    """Its URL after a transfer."""
    is_draft: bool = False
    branch: str = ""
    """What a pull request would merge."""
    is_from_a_fork: bool = False
    review_asked: int = 0
    """If it awaits the user's review: its `updated` when a sync first saw that."""

    @property
    def key(self) -> IssueKey:
        return IssueKey(self.part, self.number)

    @property
    def is_open(self) -> bool:
        return self.ending is None

    @property
    def is_gone(self) -> bool:
        return self.ending in (Ending.DELETED, Ending.TRANSFERRED)

    def concerns(self, user: str) -> bool:
        """Whether the user opened it, is assigned to it, or is asked to review it."""
        return bool(user) and (bool(self.review_asked) or user == self.author or user in self.assignees)


class Project(NamedTuple):
    """What a forge calls a repo."""

    id: int
    """It stays the same through a rename."""
    path: str
    """Such as `owner/name`."""
    url: str
    is_private: bool
    open_count: int
    """How many issues and pull requests the forge says are open."""


class Blocker(NamedTuple):
    url: str
    is_open: bool


class PullHead(NamedTuple):
    """What a list of issues does not tell of a pull request."""

    branch: str
    is_from_a_fork: bool
    awaits_review: bool
