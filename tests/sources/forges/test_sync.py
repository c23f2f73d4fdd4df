"""What a sync asks for, and what it notices."""

import json
from datetime import timedelta

import pytest

from tests.sources.forges.fake_github import TOKEN, Answer
from tests.sources.forges.support import copy_files, log_in, member_on, shown, states, sync_error
from tests.support import git, warnings_of
from workspace_todo.sources.forges import stored
from workspace_todo.system import clock


@pytest.fixture
def days_later(set_clock):
    return lambda days: set_clock((clock.now() + timedelta(days=days)).isoformat())


def requests_of_a_sync(space, github):
    github.requests.clear()
    space.ok("sync")
    return github.requests


def test_it_is_off_by_default_and_show_says_how_to_turn_it_on(space, github):
    folder = space.repo("api", "- [ ] Ship\n", git=True)
    assert "issues = true" not in space.run("show", "api").out
    git(folder, "remote", "add", "origin", github.project("sam/app").url)
    assert requests_of_a_sync(space, github) == []
    assert "issues = true" in space.run("show", "api").out


def test_the_workspaces_setting_holds_unless_a_repo_has_its_own(space, github):
    space.configure('[workspace]\nissues = true\ndiscover = ["*"]')
    for name, settings in {"api": {}, "web": {"issues": False}}.items():
        git(space.repo(name, git=True, **settings), "remote", "add", "origin", github.project(f"sam/{name}").url)
    git(space.root, "init", "-q", "found")
    git(space.root / "found", "remote", "add", "origin", github.project("sam/found").url)
    for project in github.projects.values():
        project.add("Bug")
    space.ok("sync")
    assert set(states(space)) == {"api#issues/1", "found#issues/1"}


def test_another_value_is_an_error(space):
    space.repo("api", issues="all")
    assert '`issues` must be true, false or "mine"' in space.fails("list")["message"]


@pytest.mark.parametrize(
    "command", ["list", "status", "next", "show api", "report", "brief", "doctor", "sync --check", "init", "search x"]
)
def test_no_other_command_uses_the_network(space, github, app, command):
    space.run(*command.split())
    assert github.requests == []


def test_upstream_comes_before_origin(space, github, app):
    original = github.project("org/app")
    original.add("Theirs")
    git(space.root / "api", "remote", "add", "upstream", original.url)
    space.ok("sync")
    assert space.titles("--source", "issues") == ["Theirs"]


def test_another_project_replaces_the_copy_with_a_warning(space, github, app):
    app.add("Ours")
    app.add("Ours too")
    space.ok("sync")
    other = github.project("org/app")
    other.add("Theirs")
    git(space.root / "api", "remote", "set-url", "origin", other.url)
    assert f"its issues now come from {other.url}" in warnings_of(space.ok("sync"))
    assert space.titles("--source", "issues", "--all") == ["Theirs"]


def test_two_clones_of_a_project_show_its_issues_once(space, app):
    app.add("Bug")
    member_on(space, "twin", app.url)
    assert space.ok("sync")["issues"][1]["skipped"] == f"api has the issues of {app.url}"
    assert list(states(space, "--source", "issues")) == ["api#issues/1"]


def test_a_repo_with_no_forge_is_skipped_and_fails_nothing(space, github):
    space.repo("local", git=True, issues=True)
    member_on(space, "other", f"{github.url}/sam/app")
    github.interfere = lambda request: Answer(404, b"<html>")
    assert [one["skipped"] for one in space.ok("sync")["issues"]] == [
        "it has no remote on a forge",
        f"{github.host} answers as neither Gitea nor GitHub",
    ]


def test_every_page_is_followed_though_it_is_short(space, github, app):
    github.page_size = 3
    for number in range(10):
        app.add(f"Bug {number}", state="closed" if number % 2 else "open")
    space.ok("sync")
    assert len(states(space, "--source", "issues", "--all")) == 10


def test_a_sync_with_nothing_new_takes_two_requests_and_rewrites_no_issue(space, github, app, as_sam):
    app.add("Step", blocked_by=[app.add("Base")])
    app.add("Patch", branch="side", reviewers=["sam"])
    space.ok("sync")
    times = {path: path.stat().st_mtime_ns for path in copy_files(space) if path.suffix == ".jsonl"}
    assert len(requests_of_a_sync(space, github)) == 2
    assert github.answers[-1].body == []
    assert {path: path.stat().st_mtime_ns for path in times} == times


def test_only_what_has_changed_is_sent_again(space, github, app):
    bug, _ = app.add("Bug"), app.add("Other")
    space.ok("sync")
    bug.change(state="closed")
    (synced,) = space.ok("sync")["issues"]
    assert [item["number"] for item in github.answers[-1].body] == [1]
    assert (synced["changed"], synced["open_issues"]) == (1, 1)
    assert shown(space, "api#issues/1")["state"] == "done"


def test_issues_that_the_forge_counts_and_hides_cost_no_requests_later(space, github, app):
    app.hidden = 2
    app.add("Bug")
    space.ok("sync")
    assert len(requests_of_a_sync(space, github)) == 2


def test_an_issue_that_slips_between_two_pages_is_not_lost(space, github, app):
    github.page_size = 2
    issues = [app.add(f"Bug {number}") for number in range(1, 5)]
    github.interfere = lambda request: issues[3].change(state="closed") if request.query.get("page") == "2" else None
    space.ok("sync")
    assert shown(space, "api#issues/2")["state"] == "open"


def test_a_deleted_issue_is_noticed_though_another_was_opened(space, app):
    spam = app.add("Spam", body="Buy now")
    space.ok("sync")
    app.remove(spam)
    app.add("Bug")
    space.ok("sync")
    assert states(space, "--source", "issues", "--all") == {"api#issues/1": "deleted", "api#issues/2": "open"}
    assert shown(space, "api#issues/1")["notes"] == []


def test_what_touches_no_issues_time_is_noticed_after_a_week(space, app, days_later):
    bug, old, base = app.add("Bug", labels=["old"]), app.add("Old", state="closed"), app.add("Base")
    space.ok("sync")
    bug.labels, bug.blocked_by = ["new"], [base]
    app.remove(old)
    days_later(8)
    space.ok("sync")
    assert shown(space, "api#issues/1")["tags"] == ["new"]
    assert shown(space, "api#issues/1")["blocked"]
    assert shown(space, "api#issues/2")["state"] == "deleted"


def test_a_private_project_is_followed_through_a_rename(space, github, app, as_sam):
    app.private = True
    app.add("Step", parent=app.add("Epic"))
    space.ok("sync")
    app.rename("org/product")
    space.ok("sync")
    step = shown(space, "sam/app#2")
    assert step["url"] == f"{github.url}/org/product/issues/2"
    assert step["parent"] == "api#issues/1"


def test_logging_in_later_brings_what_depends_on_the_user(space, home, github, app):
    app.add("Patch", branch="side", reviewers=["sam"])
    space.ok("sync")
    log_in(home, github.url, "sam", TOKEN)
    space.ok("sync")
    assert [need["ref"] for need in space.ok("status")["needs_you"]] == ["api#pulls/1"]


def test_turning_it_off_hides_the_copy_and_the_next_sync_removes_it(space, app):
    app.add("Bug")
    space.ok("sync")
    space.config.write_text(space.config.read_text().replace("issues = true", "issues = false"))
    assert space.titles() == ["Ship it"]
    space.ok("sync")
    assert copy_files(space) == {}


def test_past_the_limit_the_oldest_closed_ones_go_unless_a_task_links_to_them(space, github, app, monkeypatch):
    monkeypatch.setattr(stored, "MAX_ISSUES", 4)
    github.page_size = 1
    for number in range(1, 7):
        app.add(f"Old {number}", state="closed")
    app.add("Bug")
    space.write("api", "- [ ] Ship\n  depends-on: api#issues/1\n")
    assert space.ok("sync")["issues"][0]["cut"]
    assert space.titles("--source", "issues", "--all") == ["Old 1", "Old 5", "Old 6", "Bug"]
    assert len(requests_of_a_sync(space, github)) == 2


def test_too_many_open_ones_are_refused_before_any_is_listed(space, github, app):
    app.hidden = stored.MAX_ISSUES + 1
    assert "over 20,000 open issues and pull requests" in sync_error(space)
    assert github.requests[-1].path == "/api/v3/repos/sam/app"


def test_old_closed_issues_do_not_use_up_the_last_requests(space, github, app):
    github.page_size, github.headers = 2, {"x-ratelimit-remaining": "30"}
    for number in range(1, 7):
        app.add(f"Bug {number}", state="closed" if number > 3 else "open")
    assert "older closed ones are left out" in space.run("sync").out
    assert space.titles("--source", "issues", "--all") == ["Bug 1", "Bug 2", "Bug 3", "Bug 5", "Bug 6"]


def test_a_small_project_is_whole_though_requests_are_short(space, github, app):
    github.headers = {"x-ratelimit-remaining": "30"}
    app.add("Old", state="closed")
    assert not space.ok("sync")["issues"][0]["cut"]


@pytest.mark.parametrize("damage", [{"urls": []}, {"pages": 7}, {"synced": "today"}, {"more": 1}])
def test_a_damaged_record_loses_no_task_and_a_sync_mends_it(space, app, damage):
    bug = app.add("Bug")
    space.ok("sync")
    (path,) = space.root.rglob("sync.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | damage))
    assert space.titles() == ["Ship it", "Bug"]
    space.ok("sync")
    assert shown(space, "api#issues/1")["url"] == bug.url


@pytest.mark.parametrize("damage", [lambda data: data[: data.rindex(b"{")], lambda data: b"\0", lambda data: b""])
def test_a_damaged_copy_hides_no_other_task_and_a_sync_mends_it(space, app, damage):
    app.add("Bug")
    space.ok("sync")
    (path,) = space.root.rglob("issues.jsonl")
    path.write_bytes(damage(path.read_bytes()))
    answer = space.ok("list")
    assert [task["title"] for task in answer["tasks"]] == ["Ship it"]
    assert "this copy is damaged. `wtodo sync` makes a new one." in warnings_of(answer)
    space.ok("sync")
    assert space.titles() == ["Ship it", "Bug"]


def test_a_copy_from_a_newer_release_is_not_replaced(space, app):
    space.ok("sync")
    (path,) = space.root.rglob("sync.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"v": 2}))
    before = copy_files(space)
    assert "written by a newer wtodo" in sync_error(space)
    assert copy_files(space) == before


def test_views_say_how_old_the_copy_is(space, app, set_clock):
    app.add("Bug")
    assert "No issues are copied yet" in space.run("list").err
    set_clock("2031-05-06T09:00")
    space.ok("sync")
    set_clock("2031-05-06T11:05")
    commands = ["status", "list", "next", "search bug", "show api", "show api#issues/1", "report", "brief api#issues/1"]
    assert [one for one in commands if "synced 2h 05m ago" not in "".join(space.run(*one.split())[1:])] == []
    assert space.ok("show", "api")["repo"]["sources"][1]["synced"].startswith("2031-05-06T09:00")


def test_an_old_copy_gets_a_warning_with_the_reason(space, github, app, days_later):
    app.add("Bug")
    space.ok("sync")
    days_later(3)
    assert "were synced 3d ago. Run `wtodo sync`." in warnings_of(space.ok("list"))
    github.stop()
    sync_error(space)
    assert f"The last try failed: {github.host} cannot be reached" in warnings_of(space.ok("list"))
