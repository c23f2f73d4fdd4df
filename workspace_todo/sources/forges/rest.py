"""What GitHub's REST API shares with Gitea's, which was modelled on it."""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, ClassVar, TypeVar

from workspace_todo.sources.forges.forge import Forge
from workspace_todo.sources.forges.issue import (
    ISSUES,
    LONGEST_BODY,
    PULLS,
    Ending,
    Issue,
    IssueKey,
    LoginRefused,
    NotThere,
    Project,
    PullHead,
)

_LONGEST_NAME = 2_000
_MOST_NAMES = 100
_LATEST_YEAR = 9000

Json = dict[str, Any]
Kind = TypeVar("Kind")


class RestForge(Forge):
    page_size: ClassVar[Mapping[str, int]]
    """The query that asks for the largest pages."""
    _path = ""
    _url = ""

    @property
    @abstractmethod
    def api(self) -> str:
        """The path at which the API starts."""

    @property
    def folder(self) -> str:
        """The path at which the forge is served, which is mostly empty."""
        return "".join(f"/{name}" for name in self.remote.path.split("/")[:-2])

    @property
    def repo_api(self) -> str:
        return f"{self.api}/repos/{self._path or '/'.join(self.remote.path.split('/')[-2:])}"

    def project(self) -> Project:
        project = self.read_project(self.client.get(self.repo_api).data)
        self._path, self._url = project.path, project.url
        return project

    def user(self) -> str:
        return checked(self.client.get(f"{self.api}/user").data["login"], str)

    def open_issues(self) -> Iterator[list[Issue]]:
        return self.listing(state="open")

    def closed_issues(self) -> Iterator[list[Issue]]:
        return self.listing(state="closed")

    def changed_issues(self, since: int) -> Iterator[list[Issue]]:
        # They come newest first, and not by their last change, so a change meanwhile makes none slip between pages.
        return self.listing(state="all", since=f"{datetime.fromtimestamp(since, UTC):%Y-%m-%dT%H:%M:%SZ}")

    def listing(self, **query: str) -> Iterator[list[Issue]]:
        for page in self.client.pages(f"{self.repo_api}/issues", {**query, **self.page_size}):
            yield [self.read_issue(item) for item in page]

    def issue(self, key: IssueKey) -> Issue:
        item = self.client.get(f"{self.repo_api}/issues/{key.number}").data
        url = web_address(item["html_url"])
        return self.read_issue(item)._replace(moved_to="" if url.startswith(f"{self._url}/") else url)

    def whole_list(self, path: str) -> list[Json]:
        return [item for page in self.client.pages(path, self.page_size) for item in page]

    def pull_heads(self, numbers: Collection[int], user: str) -> dict[int, PullHead]:
        heads = {}
        for page in self.client.pages(f"{self.repo_api}/pulls", {"state": "open", **self.page_size}):
            for pull in (pull for pull in page if pull["number"] in numbers):
                head, base = pull["head"], pull["base"]
                is_from_a_fork = (head.get("repo") or {}).get("id") != base["repo"]["id"]
                # A team may be asked about its own member's work, which is for the others to review.
                may_review = bool(user) and user not in logins_in([pull.get("user")])
                awaits_review = may_review and self.awaits_review(pull, user)
                heads[pull["number"]] = PullHead(text_in(head["ref"]), is_from_a_fork, awaits_review)
        return heads

    @abstractmethod
    def awaits_review(self, pull: Json, user: str) -> bool:
        """Whether one is asked of the user, by name or through a team."""

    @cached_property
    def own_teams(self) -> list[Json]:
        """The user's. Empty if the login may not list them."""
        try:
            return self.whole_list(f"{self.api}/user/teams")
        except (LoginRefused, NotThere):
            return []

    def read_project(self, item: Json) -> Project:
        path, url = checked(item["full_name"], str), web_address(item["html_url"])
        is_private = checked(item["private"], bool)
        return Project(checked(item["id"], int), path, url, is_private, checked(item["open_issues_count"], int))

    def read_issue(self, item: Json) -> Issue:
        pull, milestone = item.get("pull_request"), item.get("milestone") or {}
        is_open = {"open": True, "closed": False}[item["state"]]
        ending = Ending.COMPLETED
        if pull is not None:
            ending = Ending.MERGED if pull.get("merged_at") else Ending.UNMERGED
        labels = [label if isinstance(label, str) else label.get("name") for label in item.get("labels") or ()]
        return Issue(
            part=ISSUES if pull is None else PULLS,
            number=checked(item["number"], int),
            title=checked(item["title"], str)[:_LONGEST_NAME],
            created=time_in(item["created_at"]),
            updated=time_in(item["updated_at"]),
            ending=None if is_open else ending,
            ended=0 if is_open else time_in(item.get("closed_at") or item["updated_at"]),
            body=checked(item.get("body") or "", str)[: LONGEST_BODY + 1],
            author=text_in((item.get("user") or {}).get("login")),
            assignees=tuple(logins_in(item.get("assignees") or [item.get("assignee")])),
            labels=tuple(text_in(label) for label in labels[:_MOST_NAMES]),
            milestone=text_in(milestone.get("title")),
            due=text_in(item.get("due_date") or (milestone.get("state") == "open" and milestone.get("due_on")))[:10],
            is_draft=bool(item.get("draft") or (pull or {}).get("draft")),
        )


def checked(value: object, kind: type[Kind]) -> Kind:
    if type(value) is not kind:
        raise TypeError(f"{type(value).__name__} in place of {kind.__name__}")
    return value


def text_in(value: object) -> str:
    return checked(value or "", str)[:_LONGEST_NAME]


def logins_in(users: list[Json | None]) -> list[str]:
    return [text_in(user["login"]) for user in users[:_MOST_NAMES] if user]


def time_in(value: str) -> int:
    moment = datetime.fromisoformat(value)
    if moment.year > _LATEST_YEAR:
        raise ValueError("a time is out of range")
    return max(int(moment.timestamp()), 0)


def web_address(value: object) -> str:
    """It will be shown and linked to, so it must be nothing else."""
    url = text_in(value)
    if not (url.startswith(("https://", "http://")) and url.isprintable() and " " not in url):
        raise ValueError("a URL is no web address")
    return url
