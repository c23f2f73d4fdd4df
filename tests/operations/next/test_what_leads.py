import os
import time
from datetime import date, timedelta

import pytest

from tests.support import commit_all, git, make_checkout, put

GUESSES = "# Todo\n\n## P0: Must have\n\n- Paint the shed\n- Oil the gate\n- Sand the door\n"


def titles(space, *arguments, **options):
    return [task["title"] for task in space.ok("next", "--limit", "9", *arguments, **options)["tasks"]]


def attention(space):
    return [(task["title"], task["reason"]) for task in space.ok("status")["attention"]]


def in_days(days):
    return date.today() + timedelta(days)


@pytest.fixture
def old_repo(space, monkeypatch):
    """Makes a fresh clone of a repo whose last commit is a year old."""

    def make(name, content):
        folder = space.repo(name, content)
        put(folder, {"main.c": "int main;\n"})
        with monkeypatch.context() as patch:
            patch.setenv("GIT_COMMITTER_DATE", f"{in_days(-365)}T12:00:00")
            make_checkout(folder)
        return folder

    return make


def test_a_guessed_task_ranks_below_every_real_one(space):
    space.repo("theirs", GUESSES)
    space.repo("mine", "- [ ] Real #p3\n")
    assert titles(space)[0] == "Real"


def test_a_priority_from_a_heading_ranks_below_a_stated_one_and_above_none(space):
    space.repo("r", "- [ ] None\n- [ ] Stated #p2\n\n## P0\n\n- [ ] By heading\n- [ ] Both #p0\n")
    assert titles(space) == ["Both", "Stated", "By heading", "None"]


def test_no_guess_needs_attention(space):
    space.repo("theirs", GUESSES + "- Pay the rent due:2020-01-01\n")
    space.repo("mine", "## P0\n\n- [ ] By heading\n- [ ] Stated #p0\n")
    assert attention(space) == [("Stated", "priority_0")]


def test_a_guessed_priority_is_not_passed_on_to_what_it_waits_for(space):
    space.repo("a", "- [ ] **#1** Stated #p2\n- [ ] **#2** Awaited\n")
    space.repo("b", "## P0\n\n- [ ] Waits\n  > depends-on: a#2\n")
    assert titles(space) == ["Stated", "Awaited"]


def test_no_repo_takes_more_than_half_while_another_has_ready_work(space):
    space.repo("a", "".join(f"- [ ] a{n} #p1\n" for n in range(9)))
    space.repo("b", "- [ ] b0\n")
    assert titles(space, "--limit", "4") == ["a0", "a1", "a2", "b0"]


def test_equal_repos_take_turns(space):
    for name in "abc":
        space.repo(name, f"- [ ] {name}0\n- [ ] {name}1\n")
    assert titles(space, "--limit", "4") == ["a0", "b0", "c0", "a1"]


def test_the_repo_that_you_stand_in_comes_first(space):
    space.repo("a", "- [ ] Elsewhere #p1\n")
    (pick,) = space.ok("next", cwd=space.repo("b", "- [ ] Here\n"))["tasks"]
    assert pick["title"] == "Here"
    assert pick["reason"] == "you are in b"


def test_what_is_due_within_three_days_outranks_a_priority(space):
    space.repo("r", f"- [ ] High #p1\n- [ ] In four due:{in_days(4)}\n- [ ] In three due:{in_days(3)}\n")
    assert titles(space) == ["In three", "High", "In four"]
    assert attention(space) == [("In three", "due_soon")]


@pytest.fixture
def goal(space):
    space.repo("a", "- [ ] **#1** Unrelated #p1\n- [ ] **#2** Library\n  - [ ] **#2.1** Its step\n")
    space.repo("b", "- [ ] **#1** Caller\n  > depends-on: a#2\n")
    put(space.root, {"TODO.md": "- [ ] **#1** Ship it\n  > depends-on: b#1\n"})
    return "workspace#1"


def test_the_steps_of_a_live_goal_outrank_a_priority(space, goal):
    first = space.ok("next")["tasks"][0]
    assert first["title"] == "Its step"
    assert f"a step of the goal {goal}" in first["reason"]


@pytest.mark.parametrize("option", [["--defer", "+1w"], ["--hide"]])
def test_a_goal_that_is_put_off_pulls_nothing_forward(space, goal, option):
    space.ok("edit", goal, *option)
    assert titles(space)[0] == "Unrelated"


def test_next_keeps_to_one_goal(space, goal):
    assert titles(space, "--goal", goal) == ["Its step"]
    assert space.ok("next", "--goal", "b#1", "--start")["tasks"][0]["ref"] == "a#2.1"
    assert space.fails("next", "--goal", "workspace#9")["code"] == "not_found"


@pytest.mark.parametrize(
    ("heading", "numbers", "order"),
    [
        ("## Tasks\n", "321", "123"),
        ("## Tasks\n", "231", "231"),
        ("## Tasks\n", "132", "132"),
        ("", "21", "21"),
        ("", "321", "321"),
    ],
)
def test_the_lines_give_the_order_unless_they_stand_newest_first(space, heading, numbers, order):
    space.repo("r", heading + "".join(f"- [ ] **#{n}** {n}\n" for n in numbers))
    assert titles(space) == list(order)


def test_an_order_made_by_hand_outlasts_finishing_its_first_task(space):
    space.repo("r", "## Tasks\n- [ ] **#2** two\n- [ ] **#3** three\n- [ ] **#1** one\n")
    space.ok("done", "r#2")
    assert titles(space) == ["three", "one"]


def test_a_pick_that_is_not_the_first_line_says_why(space):
    space.repo("r", "## Tasks\n- [ ] **#2** two\n- [ ] **#1** one\n")
    assert space.ok("next")["tasks"][0]["reason"] == "the lowest id"


def test_deleted_steps_are_not_finished_steps(space):
    space.repo("r", "## Tasks\n- [ ] **#1** plan\n  - [ ] **#1.1** step\n")
    space.ok("delete", "r#1.1")
    assert "finished" not in space.ok("next")["tasks"][0]["reason"]


def test_a_dormant_repo_comes_last_and_needs_no_attention(space, old_repo):
    old_repo("old", "- [ ] Forgotten #p0\n")
    space.repo("new", "- [ ] Live #p3\n", git=True)
    assert titles(space) == ["Live", "Forgotten"]
    assert attention(space) == []


def test_a_dormant_task_keeps_its_place_if_it_is_due_or_live_work_waits_for_it(space, old_repo):
    waits_for_3 = "- [ ] **#4** Dormant waiter\n  > depends-on: 3\n"
    old_repo("old", f"- [ ] **#1** Due due:{in_days(1)}\n- [ ] **#2** Awaited\n- [ ] **#3** Other\n{waits_for_3}")
    space.repo("new", "- [ ] Live\n- [ ] Waits\n  > depends-on: old#2\n", git=True)
    assert titles(space) == ["Due", "Awaited", "Live", "Other"]


def commit_on_another_branch(space, folder):
    git(folder, "switch", "-qc", "topic/x")
    put(folder, {"main.c": "int other;\n"})
    commit_all(folder)
    git(folder, "switch", "-q", "-")


def log_an_event(space, folder):
    space.ok("start", space.ref("Forgotten"))
    space.ok("stop", space.ref("Forgotten"))
    git(folder, "checkout", "-q", ".")


@pytest.mark.parametrize(
    "wake", [commit_on_another_branch, log_an_event, lambda _, folder: put(folder, {"main.c": "edited\n"})]
)
def test_a_commit_an_event_or_an_edit_wakes_a_repo(space, old_repo, wake):
    folder = old_repo("old", "- [ ] Forgotten #p1\n")
    space.repo("new", "- [ ] Live\n", git=True)
    assert titles(space)[0] == "Live"
    wake(space, folder)
    assert titles(space)[0] == "Forgotten"


def test_an_old_uncommitted_edit_wakes_nothing_and_a_folder_with_no_git_goes_by_its_file(space, old_repo):
    long_ago = time.time() - 100 * 86400
    folder = old_repo("old", "- [ ] Forgotten #p1\n")
    put(folder, {"main.c": "edited\n"})
    space.repo("plain", "- [ ] Untouched #p1\n")
    space.repo("new", "- [ ] Live\n")
    for path in (folder / "main.c", space.file("plain")):
        os.utime(path, (long_ago, long_ago))
    assert titles(space)[0] == "Live"
