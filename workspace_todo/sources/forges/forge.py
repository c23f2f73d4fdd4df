"""What wtodo asks of a forge. A new one subclasses `Forge` in a file of its own, and is listed in `registry.py`."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from types import MappingProxyType
from typing import ClassVar

from workspace_todo.sources.forges.client import ForgeClient, ForgeReply
from workspace_todo.sources.forges.issue import Blocker, Issue, IssueKey, Project, PullHead
from workspace_todo.sources.forges.remotes import Remote


class Forge(ABC):
    """One project on a forge. A method may raise ForgeFailed, or any of DAMAGE for a reply of the wrong shape."""

    name: ClassVar[str]
    """As people write it."""
    how_to_log_in: ClassVar[str]
    """A sentence, with `{host}` in it."""
    pages: ClassVar[Mapping[str, str]]
    """For each part, what stands between the project's URL and a number."""
    commands: ClassVar[Mapping[str, Mapping[str, str]]] = MappingProxyType({})
    """By part and by action, the forge's own. The URL replaces `{url}`, and the user fills in the capitals."""
    counts_blockers: ClassVar[bool] = False
    """Its lists say which issues have any, and leave `blocked_by` unknown only for those."""

    def __init__(self, client: ForgeClient, remote: Remote) -> None:
        self.client = client
        self.remote = remote

    @classmethod
    def public_api_for(cls, host: str) -> str | None:
        """If this host is known to be such a forge, the origin of its API. Any other host is its own API's origin."""
        return None

    @abstractmethod
    def probe(self) -> ForgeReply | None:
        """Asks an unknown server, with no login, whether it is such a forge. Returns the reply that says so.

        A status other than 200 means that the server shows nothing without a login.
        """

    @abstractmethod
    def authorization(self, folder: str, timeout: float) -> str:
        """That header's value, from the user's login for the host. Empty if there is none."""

    @abstractmethod
    def project(self) -> Project:
        """It is asked first. The later questions use the name that the project has now."""

    @abstractmethod
    def user(self) -> str:
        """The name of whoever is logged in."""

    @abstractmethod
    def open_issues(self) -> Iterator[list[Issue]]:
        """In pages, and with the pull requests, as are the next two."""

    @abstractmethod
    def closed_issues(self) -> Iterator[list[Issue]]:
        """The latest first."""

    @abstractmethod
    def changed_issues(self, since: int) -> Iterator[list[Issue]]:
        """Those that were updated in that second or later."""

    @abstractmethod
    def issue(self, key: IssueKey) -> Issue:
        """It has `moved_to` if it is in another project now. Raises NotThere for one that is gone."""

    @abstractmethod
    def blockers(self, issue: Issue) -> list[Blocker]:
        """For one whose `blocked_by` a list left unknown."""

    @abstractmethod
    def pull_heads(self, numbers: Collection[int], user: str) -> dict[int, PullHead]:
        """For those of these pull requests that are still open."""
