"""A pull request shows on the task that its branch finishes."""

import os
import time

import pytest

from tests.sources.forges.support import finish_on_a_branch, shown
from tests.support import commit_all, git, put


def finish(folder, *, hours_ago):
    date = f"{int(time.time()) - hours_ago * 3600} +0000"
    finish_on_a_branch(folder, "side", "**#1**", env=os.environ | {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date})


def pull_on(space, ref="api#1"):
    space.ok("sync")
    task = shown(space, ref)
    assert task["branches"]
    return " ".join(task["pulls"]) or None


def test_it_shows_in_the_list_in_needs_you_and_from_both_ends(space, app):
    app.add("Other work", branch="other")
    pull = app.add("Shipping", branch="side")
    finish(space.root / "api", hours_ago=3)
    assert pull_on(space) == "api#pulls/2"
    assert "Ship it  (done on side, not merged; api#pulls/2)" in space.run("list").out
    assert space.ok("status")["needs_you"][0]["reason"] == "done on side, not merged (api#pulls/2)"
    assert pull.url in space.run("show", "api#1").out
    assert "Finishes\n  api#1 " in space.run("show", "api#pulls/2").out
    assert "Finishes" not in space.run("show", "api#pulls/1").out


@pytest.mark.parametrize(("merged", "words"), [(True, "is merged on the forge"), (False, "was closed unmerged")])
def test_it_says_how_it_ended_until_the_branch_lands_here(space, app, merged, words):
    pull = app.add("Shipping", branch="side")
    finish(space.root / "api", hours_ago=3)
    space.ok("sync")
    pull.change(state="closed", merged=merged)
    space.ok("sync")
    assert f"api#pulls/1 {words}" in space.run("list").out
    git(space.root / "api", "merge", "-q", "side")
    assert shown(space, "api#1")["branches"] == []


def test_an_earlier_one_from_a_branch_of_that_name_does_not_count(space, app):
    pull = app.add("Earlier work", branch="side")
    space.ok("sync")
    pull.change(state="closed", merged=True)
    finish(space.root / "api", hours_ago=0)
    assert pull_on(space) is None


@pytest.mark.parametrize(("author", "expected"), [("sam", "api#pulls/1"), ("kim", None)])
def test_one_from_a_fork_counts_only_if_it_is_yours(space, github, app, as_sam, author, expected):
    app.add("Shipping", branch="side", author=author, fork=github.project(f"{author}/fork"))
    finish(space.root / "api", hours_ago=3)
    assert pull_on(space) == expected


def test_it_shows_on_a_member_that_is_a_folder_of_that_checkout(space, app):
    put(space.root, {"api/web/TODO.md": "- [ ] **#1** Restyle\n"})
    commit_all(space.root / "api")
    space.configure('[[repo]]\nname = "web"\npath = "api/web"')
    app.add("Restyling", branch="side")
    finish(space.root / "api/web", hours_ago=3)
    assert pull_on(space, "web#1") == "api#pulls/1"
