"""Which pull requests await the user's review."""

import pytest

from tests.sources.forges.fake_github import error


def awaited(answer):
    return [need["ref"] for need in answer["needs_you"]]


@pytest.mark.parametrize(
    ("asked", "is_awaited"),
    [
        pytest.param({"teams": [2]}, True, id="your team"),
        pytest.param({"teams": [1]}, True, id="its parent"),
        pytest.param({"teams": [3]}, False, id="another team"),
        pytest.param({"teams": [2], "author": "sam"}, False, id="your own work"),
    ],
)
def test_one_that_is_asked_of_a_team(space, app, as_sam, asked, is_awaited):
    app.add("Patch", branch="side", **asked)
    space.ok("sync")
    assert awaited(space.ok("status")) == (["api#pulls/1"] if is_awaited else [])


def test_a_login_that_may_not_list_teams_still_gets_its_own(space, github, app, as_sam):
    github.interfere = lambda request: error(403, "Forbidden") if request.path.endswith("/teams") else None
    app.add("For the team", branch="a", teams=[2])
    app.add("For sam", branch="b", reviewers=["sam"])
    space.ok("sync")
    assert awaited(space.ok("status")) == ["api#pulls/2"]


def test_a_report_that_fetches_has_what_was_asked_just_now(space, app, as_sam):
    app.add("Patch", branch="side", reviewers=["sam"])
    assert awaited(space.ok("report", "--fetch")) == ["api#pulls/1"]
