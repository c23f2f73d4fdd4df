import os
from datetime import timedelta

import pytest

from tests.dated import Dated, findings
from tests.support import commit_all, git, put, snapshot, warnings_of
from workspace_todo.system import clock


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
    commit_all(web, "Fix api#1 for good", env=os.environ | {"GIT_AUTHOR_DATE": later})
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


@pytest.mark.parametrize(
    "message",
    [
        "Tidy\n\nThis does **not** close api#1.",
        "Tidy\n\nThis does not\nfix api#1.",
        "Tidy (fixes api#1)",
        "Part of api#1",
        'Add a rule\n\nWrite "Done. Fixes api#1" in a message.',
        "Add a rule\n\n```\n- Fixes api#1\n```",
        'Tidy (#4)\n\n* Fix api#1\n\n* Revert "Fix api#1"\n\nThis reverts commit 0123456789abcdef.',
        'Fix api#1 (#4)\n\n* Add a cache\n\n* Revert "Add a cache"',
        "Tidy (#4)\n\n* Add a cache\n\nFixes api#1\n\n* Revert the caching",
    ],
)
def test_a_mention_is_listed_and_changes_nothing(space, web, message):
    commit_all(web, message)
    answer = space.ok("done", "--from-commits")
    assert (answer["tasks"], "api#1 stays open" in warnings_of(answer)) == ([], True)


@pytest.mark.parametrize(
    ("messages", "refs"),
    [
        (['Tidy (#4)\n\n* Fix api#1\n\n* Fix api#2\n\n* Revert "Fix api#1"'], ["api#2"]),
        (['Tidy (#4)\n\n* Fix api#1\n\n* Revert "Fix api#1"\n\n* Reapply "Fix api#1"'], ["api#1"]),
        (['Tidy (#4)\n\n* Fix api#1\n\n* Revert "Fix api#1"\n\n* Fix api#1 with a lock'], ["api#1"]),
        (["Tidy (#4)\n\n* Fix api#1\n\n* Fix api#2", 'Revert "Fix api#1"'], ["api#2"]),
        (["Tidy (#4)\n\n* Fix api#1\n\n* Fix api#2", 'Revert "Tidy" (#5)'], []),
        (["Cache\n\nFixes api#1", 'Tidy (#4)\n\n* Revert "Cache"\n\n* Fix api#2'], ["api#2"]),
        (["Cache\n\nFixes api#1", 'Revert "Cache"\n\nFixes api#2'], ["api#2"]),
        (["Fix api#1", "Revert the fix for api#1"], []),
        (["Cache. Fixes api#1", "revert: Cache. Fixes api#1"], []),
    ],
)
def test_a_revert_takes_back_its_own_part_of_a_squash(space, web, messages, refs):
    for message in messages:
        commit_all(web, message)
    assert finished(space) == refs


def test_gits_own_squash_is_read_commit_by_commit(space, web):
    git(web, "switch", "-qc", "side")
    for number in (2, 1):
        put(web, {f"file{number}": "text"})
        commit_all(web, f"Mend it\n\nFixes api#{number}")
    git(web, "revert", "--no-edit", "HEAD")
    git(web, "switch", "-q", "main")
    git(web, "merge", "--squash", "side")
    git(web, "commit", "--no-edit")
    assert finished(space) == ["api#2"]


VANE, KEYS = "- [ ] **#2** Fix the vane\n", "- [ ] **#2** Rotate the keys\n"
RENUMBERED = f"{KEYS}- [ ] **#3** Fix the vane\n  - renumbered-from: #2\n"


def commit_at(folder, minutes_ago, message, *, written_minutes_ago=None):
    def time(minutes):
        return (clock.now() - timedelta(minutes=minutes)).isoformat(timespec="seconds")

    dates = {"GIT_COMMITTER_DATE": time(minutes_ago), "GIT_AUTHOR_DATE": time(written_minutes_ago or minutes_ago)}
    commit_all(folder, message, env=os.environ | dates)


@pytest.mark.parametrize(
    ("later", "refs"),
    [
        (RENUMBERED, ["web#3"]),
        (RENUMBERED.replace("[ ]", "[x]", 1), ["web#3"]),
        (f"{KEYS}- [ ] **#3** Fix the vane\n", []),
        (KEYS, []),
        (VANE.replace("the vane", "the wind vane"), ["web#2"]),
    ],
)
def test_a_ref_means_the_task_that_had_it_in_the_commit(space, web, later, refs):
    space.write("web", VANE)
    commit_all(web, "Fixes web#2")
    space.write("web", later)
    commit_all(web)
    assert finished(space) == refs


def test_a_task_that_wtodo_retitled_since_is_the_same_one(space, web):
    commit_all(web, "Fixes web#1")
    space.ok("edit", "web#1", "--title", "Links at the bottom")
    assert finished(space) == ["web#1"]


@pytest.mark.parametrize("where", ["web", "api"])
@pytest.mark.parametrize(("written", "refs"), [(30, []), (10, ["web#2"])])
def test_a_rebased_or_foreign_commit_counts_only_if_written_after_the_renumbering(space, web, where, written, refs):
    space.write("web", RENUMBERED)
    commit_at(web, 20, "Merge")
    commit_at(web.parent / where, 10, "Fixes web#2", written_minutes_ago=written)
    answer = space.ok("done", "--from-commits")
    assert [task["ref"] for task in answer["tasks"]] == refs
    assert ("may have been another task" in warnings_of(answer)) == (not refs)
