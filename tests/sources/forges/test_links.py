"""Tasks that wait for an issue or a pull request."""

import pytest

from tests.sources.forges.support import member_on, shown
from tests.support import warnings_of


def blocked_by(space, ref="api#1"):
    return [(one["ref"], one["problem"]) for one in space.ok("show", ref)["blocked_by"]]


@pytest.fixture
def linked(space, app):
    def link(issue):
        space.ok("sync")
        space.ok("link", "api#1", "--depends-on", issue.url)
        return issue

    return link


@pytest.mark.parametrize(
    ("typed", "ref"),
    [
        ("api#issues/1", "api#issues/1"),
        ("sam/app#1", "api#issues/1"),
        ("Sam/App#2", "api#pulls/2"),
        ("URL/issues/1", "api#issues/1"),
        ("URL/issues/1#issuecomment-55", "api#issues/1"),
        ("URL/issues/2", "api#pulls/2"),
        ("URL/pull/2/files?w=1", "api#pulls/2"),
    ],
)
def test_each_way_to_name_one_works_in_link_unlink_and_by_hand(space, app, typed, ref):
    app.add("Bug")
    app.add("Patch", branch="side")
    typed = typed.replace("URL", app.url)
    space.ok("sync")
    space.ok("link", "api#1", "--depends-on", typed)
    assert blocked_by(space) == [(ref, None)]
    space.ok("unlink", "api#1", typed)
    assert blocked_by(space) == []
    space.write("api", f"- [ ] **#1** Ship it\n  depends-on: {typed}\n")
    assert blocked_by(space) == [(ref, None)]


@pytest.mark.parametrize(
    ("fields", "ending"), [({}, {}), ({}, {"reason": "not_planned"}), ({"branch": "side"}, {"merged": True})]
)
def test_a_closed_issue_or_a_merged_pull_request_unblocks(space, app, linked, fields, ending):
    linked(app.add("Thing", **fields)).change(state="closed", **ending)
    assert "unblocked  api#1  Ship it" in space.run("sync").out
    assert blocked_by(space) == []


def test_a_pull_request_that_was_closed_unmerged_says_so(space, app, linked):
    linked(app.add("Patch", branch="side")).change(state="closed")
    space.ok("sync")
    assert blocked_by(space) == [("api#pulls/1", "was closed without being merged")]
    assert "was closed without being merged" in space.run("show", "api#1").out


def test_a_deleted_issue_says_so(space, app, linked):
    app.remove(linked(app.add("Bug")))
    space.ok("sync")
    assert blocked_by(space) == [("api#issues/1", "was deleted")]


def test_a_link_follows_a_transfer_to_another_member(space, github, app, linked):
    lib = github.project("sam/lib")
    member_on(space, "lib", lib.url)
    lib.add("Earlier")
    app.remove(linked(app.add("Bug")), to=lib)
    space.ok("sync")
    assert blocked_by(space) == [("lib#issues/2", None)]
    assert warnings_of(space.ok("show", "api#issues/1")) == "api#issues/1 is now lib#issues/2"


def test_a_transfer_out_of_the_workspace_says_where_to(space, github, app, linked):
    app.remove(linked(app.add("Bug")), to=github.project("org/other"))
    space.ok("sync")
    assert blocked_by(space) == [("api#issues/1", f"was transferred to {github.url}/org/other/issues/1")]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("api#issues/7", "api#issues/7 is not in the copy, which was synced"),
        ("sam/app#7", "api#issues/7 is not in the copy, which was synced"),
        ("org/other#1", "is in no project that this workspace has a copy of"),
        ("https://other.example/sam/app/issues/1", "is in no project that this workspace has a copy of"),
        ("web#issues/1", "web lacks `issues = true`"),
    ],
)
def test_one_that_no_copy_has_is_not_found(space, app, typed, cause):
    space.repo("web", "- [ ] See issues 1 and 7\n")
    app.add("Bug")
    space.ok("sync")
    failure = space.fails("link", "api#1", "--depends-on", typed)
    assert failure["code"] == "not_found"
    assert cause in failure["message"]


def test_on_a_machine_that_has_not_synced_a_link_says_what_to_do(space, app):
    space.write("api", "- [ ] **#1** Ship it\n  depends-on: api#issues/1\n")
    assert blocked_by(space) == [("api#issues/1", "is not copied yet, which `wtodo sync` does")]


def test_the_forges_blocker_in_a_project_outside_is_asked_about_until_it_is_closed(space, github, app):
    base = github.project("org/other").add("Base")
    app.add("Step", blocked_by=[base])
    space.ok("sync")
    assert [ref for ref, _ in blocked_by(space, "api#issues/1")] == [base.url]
    assert "dangling-link" not in space.run("--json", "doctor").out
    base.change(state="closed")
    space.ok("sync")
    assert blocked_by(space, "api#issues/1") == []


def test_a_parent_in_another_member_waits_for_its_sub_issue(space, github, app):
    lib = github.project("sam/lib")
    member_on(space, "lib", lib.url)
    lib.add("Step", parent=app.add("Epic"))
    space.ok("sync")
    assert shown(space, "api#issues/1")["depends_on"] == ["lib#issues/1"]


def test_an_issue_can_wait_for_a_task(space, app):
    app.add("Bug")
    space.ok("sync")
    space.ok("link", "sam/app#1", "--depends-on", "api#1")
    assert blocked_by(space, "api#issues/1") == [("api#1", None)]


def test_an_agent_at_work_in_another_repo_may_give_a_url(space, app):
    bug = app.add("Bug")
    space.repo("web", "- [ ] **#1** Restyle\n")
    space.ok("sync")
    space.ok("start", "web#1", "--session", "s")
    space.ok("link", "web#1", "--depends-on", bug.url, "--session", "s")
    assert blocked_by(space, "web#1") == [("api#issues/1", None)]
