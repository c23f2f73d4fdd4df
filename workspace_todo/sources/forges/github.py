"""GitHub, with Enterprise Cloud and Enterprise Server."""

from collections.abc import Iterator
from types import MappingProxyType

from workspace_todo.model import Action
from workspace_todo.sources.forges.client import ForgeReply
from workspace_todo.sources.forges.credentials import from_gh, from_git
from workspace_todo.sources.forges.issue import ISSUES, PULLS, Blocker, Ending, Issue
from workspace_todo.sources.forges.rest import Json, RestForge, logins_in, text_in, web_address

_ENDINGS = {"not_planned": Ending.NOT_PLANNED, "duplicate": Ending.DUPLICATE}
_COMMANDS: dict[str, dict[str, str]] = {
    ISSUES: {
        Action.DONE: "gh issue close {url}",
        Action.CANCEL: "gh issue close {url} --reason 'not planned'",
        Action.REOPEN: "gh issue reopen {url}",
        Action.DELETE: "gh issue delete {url}",
        Action.EDIT: "gh issue edit {url}",
        Action.NOTE: "gh issue comment {url} --body TEXT",
        Action.MOVE: "gh issue transfer {url} OWNER/REPO",
    },
    PULLS: {
        Action.DONE: "gh pr merge {url}",
        Action.CANCEL: "gh pr close {url}",
        Action.REOPEN: "gh pr reopen {url}",
        Action.EDIT: "gh pr edit {url}",
        Action.NOTE: "gh pr comment {url} --body TEXT",
    },
}


class GitHub(RestForge):
    name = "GitHub"
    how_to_log_in = "Log in with `gh auth login --hostname {host}`."
    pages = MappingProxyType({ISSUES: "issues", PULLS: "pull"})
    commands = _COMMANDS
    counts_blockers = True
    page_size = MappingProxyType({"per_page": 100})

    @classmethod
    def public_api_for(cls, host: str) -> str | None:
        return f"https://api.{host}" if host == "github.com" or host.endswith(".ghe.com") else None

    @property
    def api(self) -> str:
        return "" if self.public_api_for(self.remote.host) else f"{self.folder}/api/v3"

    def probe(self) -> ForgeReply | None:
        reply = self.client.try_to_get(f"{self.api}/meta")
        has_its_keys = isinstance(reply.data, dict) and "verifiable_password_authentication" in reply.data
        return reply if has_its_keys or any(name.startswith("x-github-") for name in reply.headers) else None

    def authorization(self, folder: str, timeout: float) -> str:
        credential = from_gh(self.remote, timeout) or from_git(self.remote, folder, timeout)
        return f"Bearer {credential.secret}" if credential else ""

    def closed_issues(self) -> Iterator[list[Issue]]:
        return self.listing(state="closed", sort="updated")

    def blockers(self, issue: Issue) -> list[Blocker]:
        items = self.whole_list(f"{self.repo_api}/issues/{issue.number}/dependencies/blocked_by")
        return [Blocker(web_address(item["html_url"]), item["state"] == "open") for item in items]

    def awaits_review(self, pull: Json, user: str) -> bool:
        if user in logins_in(pull.get("requested_reviewers") or []):
            return True
        asked = {team["id"] for team in pull.get("requested_teams") or []}
        if not asked:
            return False
        parents = [team["parent"] for team in self.own_teams if team.get("parent")]
        return any(team["id"] in asked for team in (*self.own_teams, *parents))

    def read_issue(self, item: Json) -> Issue:
        issue = super().read_issue(item)
        if issue.ending is Ending.COMPLETED:
            issue = issue._replace(ending=_ENDINGS.get(text_in(item.get("state_reason")), Ending.COMPLETED))
        if not (item.get("issue_dependencies_summary") or {}).get("total_blocked_by"):
            issue = issue._replace(blocked_by=())
        if parent := text_in(item.get("parent_issue_url")):
            site = item["html_url"].rsplit("/", 4)[0]
            issue = issue._replace(parent=web_address(f"{site}/{parent.partition('/repos/')[2]}"))
        return issue
