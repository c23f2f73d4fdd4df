"""A forge that is slow, refuses or talks nonsense."""

import time
from threading import Event

import pytest

from tests.sources.forges import github_shapes
from tests.sources.forges.fake_github import Answer, FakeGitHub, error
from tests.sources.forges.support import copy_files, member_on, sync_error
from workspace_todo.sources.forges import client

_SAME_PAGE = ("Link", '<?state=all&page=2>; rel="next"')
_FAULTS = {
    "answered 500": error(500, "Oops"),
    "answered 502": Answer(502, b"<html>Bad gateway</html>"),
    'answered 403 "Needs SAML"': error(403, "Needs SAML"),
    "something other than JSON": Answer(200, b"<html>Welcome to the hotel</html>"),
    "other than JSON": Answer(200, b"[" * 100_000),
    "wrong shape (TypeError)": Answer(200, {"items": []}),
    "wrong shape (KeyError)": Answer(200, [{"number": 9}]),
    "wrong shape (AttributeError)": Answer(200, [None]),
    "broke off": Answer(200, b"[{", (("Content-Length", "999"),)),
    "have no end": Answer(200, [], (_SAME_PAGE,)),
    "the redirects of": Answer(302, b"", (("Location", "?page=2"),)),
}


@pytest.fixture
def synced(space, github, app, waits):
    """A good copy, and two pages of news. Returns the copy's files."""
    github.page_size = 1
    app.add("Bug")
    space.ok("sync")
    app.add("New")
    app.add("Newer")
    return copy_files(space)


def on_the_second_page(github, *answers):
    """The last of them is given again and again. None stands for the usual one."""
    left = list(answers)

    def interfere(request):
        if request.query.get("page") == "2":
            return left.pop(0) if left[1:] else left[0]
        return None

    github.interfere = interfere


@pytest.mark.parametrize("cause", _FAULTS)
def test_a_fault_is_named_and_the_last_good_copy_stays(space, github, synced, cause):
    on_the_second_page(github, _FAULTS[cause])
    message = sync_error(space)
    assert cause in message
    assert message.count(". ") >= 1, "it has no remedy"
    assert copy_files(space) == synced
    on_the_second_page(github, None)
    space.ok("sync")
    assert space.titles("--source", "issues") == ["Bug", "New", "Newer"]


@pytest.mark.parametrize("field", ["number", "title", "state", "body", "labels", "user", "updated_at", "milestone"])
@pytest.mark.parametrize("value", [[7], -1.5])
def test_a_field_of_the_wrong_type_spoils_nothing(space, github, app, synced, field, value):
    on_the_second_page(github, Answer(200, [github_shapes.issue(github.url, app.issues[2]) | {field: value}]))
    assert "wrong shape" in sync_error(space)
    assert copy_files(space) == synced


def test_a_huge_reply_is_refused(space, github, synced, monkeypatch):
    monkeypatch.setattr(client, "MAX_REPLY_BYTES", 1 << 20)
    on_the_second_page(github, Answer(200, b" " * (2 << 20)))
    assert "is over 1 MB" in sync_error(space)


def test_a_gateways_passing_fault_is_tried_again(space, github, synced):
    on_the_second_page(github, error(502, "Bad gateway"), None)
    assert space.ok("sync")["issues"][0]["changed"] == 2


def test_a_silent_server_is_waited_for_once_and_hides_no_other(space, github, app):
    space.configure("[workspace]\ngit_timeout = 1")
    member_on(space, "web", github.project("sam/web").url)
    other, the_end = FakeGitHub(), Event()
    member_on(space, "lib", other.project("sam/lib").url)
    other.projects["sam/lib"].add("Elsewhere")
    github.interfere = lambda request: the_end.wait() and None
    try:
        assert f"{github.host} gave no answer in 3s" in sync_error(space, "web")
    finally:
        the_end.set()
        other.stop()
    assert len(github.requests) == 1
    assert space.titles() == ["Ship it", "Elsewhere"]


def test_one_missing_project_hides_no_other_on_its_server(space, github):
    member_on(space, "gone", f"{github.url}/sam/gone")
    member_on(space, "web", github.project("sam/web").url)
    github.projects["sam/web"].add("Bug")
    assert f"gh auth login --hostname {github.host}" in sync_error(space, "gone")
    assert space.titles() == ["Bug"]


def test_offline_the_index_and_the_report_are_still_made(space, github, synced):
    github.stop()
    (space.root / "TODO.md").unlink()
    assert "cannot be reached" in sync_error(space)
    assert "[api]" in space.text("workspace")
    report = space.ok("report", "--fetch")
    assert [task["ref"] for task in report["added"] if task["url"]] == ["api#issues/1"]
    assert "cannot be reached" in next(one["message"] for one in report["findings"] if one["kind"] == "fetch-failed")


def test_a_short_rate_limit_is_waited_out(space, github, synced, waits):
    on_the_second_page(github, error(403, "You have exceeded a secondary rate limit", retry_after=7), None)
    space.ok("sync")
    assert waits == [7]


def test_a_rate_limit_that_names_no_time_costs_a_minute(space, github, synced, waits):
    on_the_second_page(github, error(429, "Too many requests"), None)
    space.ok("sync")
    assert waits == [60]


def test_a_long_rate_limit_ends_the_sync_and_nothing_is_asked_until_it_is_over(space, github, synced, set_clock):
    member_on(space, "web", github.project("sam/web").url)
    set_clock("2031-05-06T09:00")
    limit = error(403, "API rate limit exceeded", x_ratelimit_remaining=0, x_ratelimit_reset=int(time.time()) + 1790)
    github.requests.clear()
    github.interfere = lambda request: limit
    assert "is used up. Try again after 09:30. With a login, the limit is higher." in sync_error(space)
    assert "is used up" in sync_error(space, "web")
    assert len(github.requests) == 1
    github.interfere = lambda request: None
    set_clock("2031-05-06T09:31")
    assert space.run("sync").code == 0
