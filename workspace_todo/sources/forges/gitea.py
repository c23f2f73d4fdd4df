"""Gitea, and Forgejo, which has the same API."""

from base64 import b64encode
from collections.abc import Iterator
from types import MappingProxyType

from workspace_todo.sources.forges.client import MAX_PAGES, ForgeReply
from workspace_todo.sources.forges.credentials import from_git
from workspace_todo.sources.forges.issue import ISSUES, PULLS, Blocker, Issue, Project
from workspace_todo.sources.forges.rest import Json, RestForge, checked, logins_in, web_address

_ASKS_FOR_A_LOGIN = "Only signed in user is allowed to call APIs"


class Gitea(RestForge):
    name = "Gitea"
    how_to_log_in = "Give git's credential helper a token for {host} that may read the repository, issues and user."
    pages = MappingProxyType({ISSUES: "issues", PULLS: "pulls"})
    page_size = MappingProxyType({"limit": 50})
    _has_a_list = True
    _has_dependencies = True

    @classmethod
    def public_api_for(cls, host: str) -> str | None:
        return f"https://{host}" if host in ("codeberg.org", "gitea.com") else None

    @property
    def api(self) -> str:
        return f"{self.folder}/api/v1"

    def probe(self) -> ForgeReply | None:
        reply = self.client.try_to_get(f"{self.api}/version")
        said = reply.data if isinstance(reply.data, dict) else {}
        return reply if "version" in said or _ASKS_FOR_A_LOGIN in str(said.get("message")) else None

    def authorization(self, folder: str, timeout: float) -> str:
        # In this form it takes a token as well as a password, as it does from git.
        credential = from_git(self.remote, folder, timeout)
        return f"Basic {b64encode(f'{credential.user}:{credential.secret}'.encode()).decode()}" if credential else ""

    def read_project(self, item: Json) -> Project:
        project = super().read_project(item)
        has_issues = item.get("has_issues", True) and not item.get("external_tracker")
        has_pulls = item.get("has_pull_requests", True)
        self._has_a_list = has_issues or has_pulls
        self._has_dependencies = bool((item.get("internal_tracker") or {}).get("enable_issue_dependencies"))
        open_issues = project.open_count if has_issues else 0
        open_pulls = checked(item["open_pr_counter"], int) if has_pulls else 0
        has_a_hidden_owner = item["owner"].get("visibility", "public") != "public"
        return project._replace(
            is_private=project.is_private or has_a_hidden_owner, open_count=open_issues + open_pulls
        )

    def listing(self, **query: str) -> Iterator[list[Issue]]:
        return super().listing(**query) if self._has_a_list else iter(())

    def read_issue(self, item: Json) -> Issue:
        return super().read_issue(item)._replace(blocked_by=None if self._has_dependencies else ())

    def blockers(self, issue: Issue) -> list[Blocker]:
        items = self.whole_list(f"{self.repo_api}/issues/{issue.number}/dependencies")
        # One that the user may not see has the number 0.
        return [Blocker(web_address(one["html_url"]) if one["number"] else "", one["state"] == "open") for one in items]

    def awaits_review(self, pull: Json, user: str) -> bool:
        # Its list of pull requests names no team, and still names whoever has given a verdict.
        owner = pull["base"]["repo"]["owner"]["id"]
        teams = {team["id"] for team in self.own_teams if team["organization"]["id"] == owner}
        if not teams and user not in logins_in(pull.get("requested_reviewers") or []):
            return False
        latest = ""
        for review in self.whole_list(f"{self.repo_api}/pulls/{pull['number']}/reviews"):
            is_own = user in logins_in([review["user"]]) or (review.get("team") or {}).get("id") in teams
            if is_own and review["state"] != "PENDING":
                latest = review["state"]
        return latest == "REQUEST_REVIEW"

    def whole_list(self, path: str) -> list[Json]:
        """Its smaller lists come in pages, but with no link to the next one."""
        items: list[Json] = []
        for number in range(1, MAX_PAGES):
            page = checked(self.client.get(path, {"page": number, **self.page_size}).data, list)
            if not page or page == items[-len(page) :]:
                break
            items += page
        return items
