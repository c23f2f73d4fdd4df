"""A real Gitea. Its pages hold ten items, whatever is asked for."""

import shutil
import tempfile
import time
from pathlib import Path

import pytest

from tests.sources.forges.gitea_server import PASSWORD, GiteaServer
from tests.sources.forges.support import copy_files, finish_on_a_branch, log_in, member_on, shown, states, sync_error
from tests.support import git
from workspace_todo.sources.forges.client import ForgeClient

pytestmark = pytest.mark.interop


@pytest.fixture(scope="module")
def gitea():
    folder = Path(tempfile.mkdtemp(prefix="wtodo-gitea-"))  # only their owner may enter pytest's folders
    server = GiteaServer(folder)
    yield server
    server.kill()
    shutil.rmtree(folder)


class GiteaProject:
    def __init__(self, gitea, name, issues=0, **settings):
        self.gitea, self.name = gitea, name
        self.url = gitea.call("POST", "user/repos", name=name, **settings)["html_url"]
        for number in range(1, issues + 1):
            self.call("POST", "issues", title=f"Issue {number}")

    def call(self, method, path="", **body):
        return self.gitea.call(method, f"repos/sam/{self.name}/{path}".rstrip("/"), **body)

    def depend(self, number, on, project=None):
        self.call("POST", f"issues/{number}/dependencies", owner="sam", repo=(project or self).name, index=on)

    def propose(self, branch):
        self.call("PUT", "collaborators/kim", permission="write")
        self.call("POST", f"contents/{branch}", user="kim", content="aGk=", new_branch=branch)
        return self.call("POST", "pulls", user="kim", title=f"Add {branch}", head=branch, base="main")

    def merge(self, number):
        """Gitea first checks for conflicts, in the background."""
        for _ in range(300):
            if self.gitea.try_to("POST", f"repos/sam/{self.name}/pulls/{number}/merge", Do="merge").is_success:
                return
            time.sleep(0.1)
        raise AssertionError("it never became mergeable")


@pytest.fixture
def with_token(home, gitea):
    log_in(home, gitea.url, "sam", gitea.tokens["sam"])


@pytest.fixture
def on_request(monkeypatch):
    """Calls a function with each request that wtodo is about to send."""

    def watch(function):
        send = ForgeClient._send
        monkeypatch.setattr(ForgeClient, "_send", lambda client, request: function(request) or send(client, request))

    return watch


def test_every_page_of_a_public_project_comes_with_no_login(space, gitea, on_request):
    project = GiteaProject(gitea, "paged", issues=25)
    project.call("PATCH", "issues/3", state="closed")
    member_on(space, "api", project.url)
    space.ok("sync")
    assert states(space) == {f"api#issues/{n}": "done" if n == 3 else "open" for n in range(1, 26)}
    space.ok("sync")  # it may list again what changed in the second in which the first began
    requests = []
    on_request(requests.append)
    space.ok("sync")
    assert len(requests) == 2


def test_an_issues_fields_carry_over(space, gitea):
    project = GiteaProject(gitea, "fields")
    label = project.call("POST", "labels", name="Priority/High", color="#ff0000")
    details = {
        "body": "Since Monday",
        "assignees": ["sam"],
        "labels": [label["id"]],
        "due_date": "2031-02-03T00:00:00Z",
    }
    project.call("POST", "issues", title="Login fails", **details)
    member_on(space, "api", project.url)
    space.ok("sync")
    task = shown(space, "api#issues/1")
    assert {key: task[key] for key in ("title", "notes", "owner", "tags", "priority", "due", "url")} == {
        "title": "Login fails",
        "notes": ["Since Monday"],
        "owner": "sam",
        "tags": ["Priority/High"],
        "priority": 1,
        "due": "2031-02-03",
        "url": f"{project.url}/issues/1",
    }
    assert f"Make the change at {project.url}/issues/1" in space.fails("done", "api#issues/1")["message"]


@pytest.mark.parametrize("kind", ["token", "password"])
def test_a_private_project_needs_a_login_and_stays_out_of_shared_files(space, home, gitea, kind):
    project = GiteaProject(gitea, f"private-{kind}", issues=1, private=True)
    member_on(space, "api", project.url)
    assert "is private and wtodo has no login" in sync_error(space)
    secret = gitea.tokens["sam"] if kind == "token" else PASSWORD
    log_in(home, gitea.url, "sam", secret)
    space.ok("sync")
    space.ok("start", "api#issues/1")
    space.ok("sync")
    files = {path: path.read_bytes() for path in space.root.rglob("*") if path.is_file()}
    assert [path for path, data in files.items() if secret.encode() in data] == []
    assert [path for path, data in files.items() if b"Issue 1" in data and not {"local", "cache"} & {*path.parts}] == []


def test_a_dependency_blocks_until_it_is_closed_in_any_project(space, gitea):
    app, lib = GiteaProject(gitea, "waits", issues=2), GiteaProject(gitea, "awaited", issues=1)
    member_on(space, "api", app.url)
    member_on(space, "lib", lib.url)
    space.ok("sync")
    app.depend(2, on=1)
    app.depend(2, on=1, project=lib)
    space.ok("sync")
    assert set(shown(space, "api#issues/2")["depends_on"]) == {"api#issues/1", "lib#issues/1"}
    app.call("PATCH", "issues/1", state="closed")
    space.ok("sync")
    assert shown(space, "api#issues/2")["blocked"]
    lib.call("PATCH", "issues/1", state="closed")
    space.ok("sync")
    assert not shown(space, "api#issues/2")["blocked"]


def test_dependencies_come_in_pages_too(space, gitea):
    project = GiteaProject(gitea, "many-blockers", issues=13)
    for number in range(2, 14):
        project.depend(1, on=number)
    member_on(space, "api", project.url)
    space.ok("sync")
    assert len(shown(space, "api#issues/1")["depends_on"]) == 12


def test_a_blocker_that_the_user_may_not_see_is_only_noted(space, gitea):
    app, secret = GiteaProject(gitea, "open", issues=1), GiteaProject(gitea, "secret", issues=1, private=True)
    app.depend(1, on=1, project=secret)
    member_on(space, "api", app.url)
    space.ok("sync")
    assert shown(space, "api#issues/1")["notes"] == ["It depends on an issue that you may not see."]


def test_a_pull_request_from_open_to_merged(space, gitea, with_token):
    project = GiteaProject(gitea, "pulled", auto_init=True, default_branch="main")
    pull = project.propose("side")
    project.call("POST", "pulls/1/requested_reviewers", user="kim", reviewers=["sam"])
    folder = member_on(space, "api", project.url, "- [ ] **#1** Release\n- [ ] **#2** Add a side\n")
    finish_on_a_branch(folder, "side", "**#2**")
    space.ok("sync")
    assert shown(space, "api#2")["pulls"] == ["api#pulls/1"]
    space.ok("link", "api#1", "--depends-on", pull["html_url"])
    assert [need["ref"] for need in space.ok("status")["needs_you"]] == ["api#2", "api#pulls/1"]

    project.call("POST", "pulls/1/reviews", event="APPROVED")
    space.ok("sync")
    assert [need["ref"] for need in space.ok("status")["needs_you"]] == ["api#2"]
    assert shown(space, "api#1")["blocked"]

    project.merge(1)
    completed = space.ok("report", "--fetch")["completed"]
    assert [(task["ref"], task["tags"]) for task in completed] == [("api#pulls/1", ["merged"])]
    assert not shown(space, "api#1")["blocked"]
    assert "api#pulls/1 is merged on the forge" in space.run("list").out


def test_a_review_that_is_asked_of_your_team_until_you_give_it(space, gitea, with_token):
    gitea.call("POST", "orgs", user="kim", username="acme")
    rights = {"permission": "write", "includes_all_repositories": True, "units": ["repo.code", "repo.pulls"]}
    ours = gitea.call("POST", "orgs/acme/teams", user="kim", name="ours", **rights)
    gitea.call("POST", "orgs/acme/teams", user="kim", name="theirs", **rights)
    gitea.call("PUT", f"teams/{ours['id']}/members/sam", user="kim")
    project = gitea.call("POST", "orgs/acme/repos", user="kim", name="app", auto_init=True, default_branch="main")
    for team in ("ours", "theirs"):
        gitea.call("POST", f"repos/acme/app/contents/{team}", user="kim", content="aGk=", new_branch=team)
        pull = gitea.call("POST", "repos/acme/app/pulls", user="kim", title=team, head=team, base="main")
        asking = f"repos/acme/app/pulls/{pull['number']}/requested_reviewers"
        gitea.call("POST", asking, user="kim", team_reviewers=[team])
    member_on(space, "api", project["html_url"])
    space.ok("sync")
    assert [need["ref"] for need in space.ok("status")["needs_you"]] == ["api#pulls/1"]

    gitea.call("POST", "repos/acme/app/pulls/1/reviews", event="APPROVED")
    space.ok("sync")
    assert space.ok("status")["needs_you"] == []


def test_a_deleted_issue_is_noticed_by_the_next_sync(space, gitea):
    project = GiteaProject(gitea, "deleting", issues=2)
    member_on(space, "api", project.url)
    space.ok("sync")
    project.call("DELETE", "issues/1")
    space.ok("sync")
    assert states(space) == {"api#issues/1": "deleted", "api#issues/2": "open"}


def test_a_private_project_is_followed_through_a_rename(space, gitea, with_token):
    project = GiteaProject(gitea, "before", issues=1, private=True)
    folder = member_on(space, "api", project.url)
    space.ok("sync")
    project.call("PATCH", name="after")
    project.name = "after"
    project.call("POST", "issues", title="Later")
    space.ok("sync")
    assert shown(space, "api#issues/2")["url"] == f"{gitea.url}/sam/after/issues/2"
    git(folder, "remote", "set-url", "origin", f"{gitea.url}/sam/after.git")
    assert space.ok("sync")["warnings"] == []
    assert shown(space, f"{gitea.url}/sam/before/issues/1")["ref"] == shown(space, "sam/after#1")["ref"]


def test_a_project_with_its_issues_and_pull_requests_turned_off_is_empty(space, gitea):
    project = GiteaProject(gitea, "turned-off", issues=1)
    project.call("PATCH", has_issues=False, has_pull_requests=False)
    member_on(space, "api", project.url)
    space.ok("sync")
    assert states(space) == {}


def test_a_server_that_shows_nothing_without_a_login_is_recognised_and_private(space, gitea, with_token):
    member_on(space, "api", GiteaProject(gitea, "walled", issues=1).url)
    with gitea.restarted_with("[service]\nREQUIRE_SIGNIN_VIEW = true\n"):
        space.ok("sync")
    assert "is private" in space.fails("add", "--from", "api#issues/1")["message"]


def test_the_copy_stays_whole_when_the_server_dies_in_mid_sync(space, gitea, on_request):
    project = GiteaProject(gitea, "dying", issues=1)
    member_on(space, "api", project.url)
    space.ok("sync")
    before = copy_files(space)
    for number in range(2, 16):
        project.call("POST", "issues", title=f"Issue {number}")
    deaths = [gitea.kill]
    on_request(lambda request: deaths.pop()() if deaths and request.url.params.get("page") == "2" else None)
    try:
        assert f"127.0.0.1:{gitea.port}" in sync_error(space)
        assert copy_files(space) == before
        assert space.titles() == ["Issue 1"]
    finally:
        if not deaths:
            gitea.start()
    space.ok("sync")
    assert len(space.titles()) == 15
