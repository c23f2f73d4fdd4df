import os
from datetime import timedelta

import pytest

from tests.dated import Dated, findings
from tests.support import commit_all, git, put, snapshot, warnings_of
from workspace_todo import clock


@pytest.fixture
def web(space):
    space.repo("api", "".join(f"- [ ] **#{n}** Task {n}\n" for n in (1, 2, 3)), git=True)
    return space.repo("web", "- [ ] **#1** Footer\n", git=True)


def finished(space, *flags):
    return sorted(task["ref"] for task in space.ok("done", "--from-commits", *flags)["tasks"])


@pytest.mark.parametrize(
    ("message", "refs"),
    [
        ("Fixes api#1.", ["api#1"]),
        ("Tidy\n\nResolved: `api#1`, #2,\napi#3 and web#1", ["api#1", "api#3", "web#1"]),
        ("CLOSES api#2 api#3\n\napi#1 is next", ["api#2", "api#3"]),
        ("Fixes #1, owner/api#1, ap#1 and api#Task", []),
        ("See api#1; prefix api#2; does not fix api#3", []),
        ("wtodo: add web#2 Fix api#1", []),
    ],
)
def test_which_messages_name_a_task(space, web, message, refs):
    commit_all(web, message)
    assert finished(space) == refs


def test_it_is_one_change_with_a_note_and_the_report_tells_of_it_before(space, web):
    commit_all(web, "Fix api#1 and web#1")
    before = snapshot(space.root)
    assert ("fixed", "api#1") in findings(space.ok("report", "-r", "api"))
    assert ("fixed", "web#1") not in findings(space.ok("report", "-r", "api"))
    assert (finished(space, "--dry-run"), snapshot(space.root)) == (["api#1", "web#1"], before)
    assert finished(space) == ["api#1", "web#1"]
    assert git(web, "rev-parse", "--short=7", "HEAD") in space.task("Task 1")["notes"][0]
    assert "fixed" not in dict(findings(space.ok("report")))
    assert finished(space) == []
    space.ok("undo")
    assert snapshot(space.root) == before
    assert finished(space) == ["api#1", "web#1"]


def test_an_old_commit_does_not_count(space, web):
    old = (clock.now() - timedelta(days=31)).isoformat(timespec="seconds")
    commit_all(web, "Fix api#1", env=os.environ | {"GIT_COMMITTER_DATE": old})
    assert finished(space) == []


def test_a_revert_takes_a_commit_back_until_it_is_reverted_itself(space, web):
    put(web, {"a": "1"})
    commit_all(web, "Fix api#1")
    for expected in ([], ["api#1"], []):
        git(web, "revert", "--no-edit", "HEAD")
        assert finished(space, "--dry-run") == expected


def test_a_reverted_merge_takes_its_commits_back(space, web):
    commit_all(web, "Fix api#2")
    git(web, "switch", "-qc", "side")
    put(web, {"a": "1"})
    commit_all(web, "Fix api#1")
    git(web, "switch", "-q", "main")
    git(web, "merge", "--no-ff", "--no-edit", "side")
    git(web, "revert", "--no-edit", "-m", "1", "HEAD")
    assert finished(space) == ["api#2"]


def test_a_reopened_task_stays_open_until_a_later_commit(space, web):
    commit_all(web, "Fix api#1")
    space.ok("done", "api#1")
    space.ok("reopen", "api#1")
    assert finished(space) == []
    later = (clock.now() + timedelta(minutes=1)).isoformat(timespec="seconds")
    commit_all(web, "Really fix api#1", env=os.environ | {"GIT_AUTHOR_DATE": later})
    assert finished(space) == ["api#1"]


@pytest.mark.parametrize("is_committed", [False, True])
def test_so_does_one_that_was_unticked_by_hand(space, web, is_committed):
    space.write("web", "- [x] **#1** Footer\n")
    commit_all(web, "Fix web#1")
    space.write("web", "- [ ] **#1** Footer\n")
    if is_committed:
        commit_all(web)
    assert finished(space) == []


def test_a_moved_task_is_followed(space, web):
    commit_all(web, "Fix api#3")
    space.ok("move", "api#3", "web")
    assert finished(space) == [space.ref("Task 3")]


def test_a_read_only_or_missing_task_stops_nothing(space, web):
    put(web, {".beads/issues.jsonl": '{"id": "w-1", "title": "Bead", "status": "open"}\n'})
    put(web, {"specs/001-a/tasks.md": "- [ ] T001 Step\n"})
    commit_all(web, "Fixes web#beads/w-1, api#9, web#001-a/T001")
    answer = space.ok("done", "--from-commits")
    assert (web / "specs/001-a/tasks.md").read_text().lower() == "- [x] t001 step\n"
    assert "bd close w-1" in warnings_of(answer)
    assert "api#9" in warnings_of(answer)


@pytest.mark.parametrize("columns", ["", "\n## In Progress\n\n## Done\n"])
def test_each_round_of_a_repeating_task_takes_a_commit_of_its_own(space, set_clock, columns):
    story = Dated(space, set_clock)
    story.repo("r", f"[ ] Bump 🔁 every week 📅 2026-03-02\n{columns}")

    def commit_a_fix(ref):
        story.git("r", "commit", "-qam", f"Fixes {ref}", "--allow-empty")

    def open_rounds():
        return [(task["due"], task["ref"]) for task in space.tasks("--state", "open")]

    for day in ("03-02", "03-09", "03-16"):
        ((due, ref),) = open_rounds()
        assert due == f"2026-{day}"
        story.at(f"{day} 10:00")
        commit_a_fix(ref)
        story.at(f"{day} 11:00")
        assert (len(finished(space)), finished(space)) == (2, [])

    ((_, ref),) = open_rounds()
    story.at("03-23 10:00").wtodo("done", ref)
    story.at("03-24 09:00")
    commit_a_fix(ref)
    assert (finished(space), open_rounds()[0][0]) == ([], "2026-03-30")
