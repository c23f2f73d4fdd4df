import subprocess

import pytest

from tests.dated import Dated, findings, refs, when
from tests.support import git, snapshot, warnings_of
from tests.systems import posix_only
from workspace_todo.history.reports.build import build_report
from workspace_todo.tasks.task_set import TaskSet


@pytest.fixture
def story(space, set_clock):
    return Dated(space, set_clock)


@pytest.fixture
def fortnight(story):
    """Two weeks of work by hand and through wtodo. The report's week begins on 03-08 at noon."""
    story.repo("api", *(f"[ ] **#{n}** Api {n}" for n in range(1, 8)), "[ ] **#8** Renew due:2026-03-10")
    story.repo("web", "[ ] **#1** Web 1", "[ ] **#2** Web 2\n  > depends-on: api#8", "[ ] **#3** Web 3")
    story.repo("ops", "[/] **#1** Ops 1")
    story.repo("doc", "[ ] **#1** Doc 1")
    story.at("03-03 09:00").edit("api", "[ ] **#1**", "[x] **#1**").commit("api", "Bo")
    story.at("03-05 09:00").wtodo("done", "api#2")
    story.at("03-09 09:00").commit("api")
    story.at("03-09 10:00").edit("api", "[ ] **#3**", "[x] **#3**").commit("api", "Bo")
    story.at("03-10 09:00").wtodo("start", "api#4", agent="claw")
    story.at("03-10 11:30").wtodo("done", "api#4", agent="claw")
    story.edit("api", "- [ ] **#5** Api 5\n", "").edit("api", "[ ] **#6**", "[x] **#6**")
    story.at("03-10 12:00").commit("api", "Cy")
    story.at("03-11 09:00").wtodo("reopen", "api#6")
    story.wtodo("cancel", "api#7")
    story.wtodo("add", "Api 9", "--repo", "api")
    story.commit("api")
    story.publish("api")
    story.at("03-12 09:00").wtodo("done", "api#9")
    story.commit("api")
    story.at("03-13 09:00").wtodo("start", "web#1", agent="pi")
    story.at("03-13 10:00").wtodo("note", "web#1", "half way", agent="pi")
    story.at("03-14 09:00").edit("web", "", "- [ ] **#4** Web 4\n").commit("web", "Di")
    story.at("03-15 09:00").edit("web", "[ ] **#3**", "[x] **#3**")
    story.wtodo("add", "Sort me", "--repo", "workspace")
    (story.space.root / "doc" / "draft.md").write_text("words")
    story.space.configure('[[repo]]\nname = "gone"\npath = "gone"')
    return story.at("03-15 12:00")


def test_the_report_equals_a_known_history(fortnight):
    space = fortnight.space
    before = snapshot(space.root)
    report = space.ok("report", "--since", "7d")

    def told(section):
        return [(task["ref"], task["agent"], when(task)) for task in report[section]]

    assert told("completed") == [
        ("api#3", "Bo", "03-09 10:00"),
        ("api#4", "claw", "03-10 11:30"),
        ("api#9", "robin", "03-12 09:00"),
        ("web#3", None, "03-15 09:00"),
    ]
    inbox = space.ref("Sort me")
    assert told("added") == [
        ("api#9", "robin", "03-11 09:00"),
        ("web#4", "Di", "03-14 09:00"),
        (inbox, "robin", "03-15 09:00"),
    ]
    assert told("dropped") == [("api#7", "robin", "03-11 09:00")]
    assert {name: refs(report[name]) for name in ("in_progress", "blocked", "overdue", "stale", "inbox")} == {
        "in_progress": ["web#1", "ops#1"],
        "blocked": ["web#2"],
        "overdue": ["api#8"],
        "stale": ["web#1", "ops#1"],
        "inbox": [inbox],
    }
    # The hour up to the note on web#1, and one more for the silence since.
    hours = (report["completed"][1]["seconds"], report["in_progress"][0]["seconds"], report["seconds"])
    assert [seconds / 3600 for seconds in hours] == [2.5, 2, 4.5]
    assert findings(report) == [
        ("unreadable", "gone"),
        ("removed", "api#5"),
        ("stale-claim", "web#1"),
        ("idle", "ops#1"),
        ("unpushed", "api#9"),
        ("unpushed", "web#3"),
        ("dirty", "doc"),
    ]
    assert space.ok("report", "--since", "7d") == report, "the cache changes nothing"
    assert snapshot(space.root) == before
    assert refs(space.ok("report", "--since", "7d", "--repo", "web")["completed"]) == ["web#3"]


def test_the_chart_equals_the_same_history(fortnight):
    context = fortnight.space.context()
    trend = build_report(TaskSet(context), context.workspace.repos, fortnight.now, with_trend=True).trend
    by_day = {f"{point.day:%m-%d}": (point.open, point.finished) for point in trend}
    expected = {"02-28": (0, 0), "03-01": (13, 0), "03-05": (11, 2), "03-10": (7, 5), "03-11": (8, 4), "03-15": (8, 6)}
    assert {day: by_day[day] for day in expected} == expected


def test_a_finished_task_that_was_tidied_away_still_counts(story):
    story.repo("app", "[ ] **#1** Parse", "[ ] **#2** Print")
    story.at("03-05 09:00").edit("app", "[ ] **#1**", "[x] **#1**").commit("app")
    story.at("03-05 10:00").edit("app", "- [x] **#1** Parse\n", "").commit("app")
    report = story.space.ok("report")
    assert [(task["title"], task["line"]) for task in report["completed"]] == [("Parse", None)]
    assert report["findings"] == []


def test_a_move_is_neither_an_addition_nor_a_loss(story):
    story.repo("a", "[ ] **#1** By hand", "[ ] **#2** By wtodo\n  - [x] **#2.1** Step")
    story.repo("b", "[ ] **#7** Other")
    story.space.ok("report")
    story.at("03-09 09:00").wtodo("move", "a#2", "b")
    story.edit("a", "- [ ] **#1** By hand\n", "").edit("b", "", "- [ ] **#9** By hand\n")
    story.commit("a"), story.commit("b")
    for arguments in (["--since", "last"], [], ["--repo", "a"]):
        report = story.space.ok("report", *arguments)
        assert report["added"] == []
        assert report["completed"] == []
        assert report["findings"] == []


def test_work_on_the_code_excuses_a_quiet_task(story):
    folder = story.repo("app", "[/] **#1** Parse")
    story.at("03-09 09:00")
    assert findings(story.space.ok("report")) == [("idle", "app#1")]
    (folder / "parse.py").write_text("pass\n")
    story.touch(folder / "parse.py")
    report = story.space.ok("report")
    assert findings(report) == []
    assert refs(report["stale"]) == ["app#1"]


def test_a_broken_checkout_is_in_the_report_and_hides_no_other(story):
    story.repo("good", "[ ] **#1** Parse")
    (story.repo("bad", "[ ] **#1** Print") / ".git" / "HEAD").write_text("nonsense")
    report = story.space.ok("report")
    assert refs(report["added"]) == ["good#1"]
    assert findings(report) == [("unreadable", "bad")]


def test_a_second_report_asks_git_only_for_its_status(story, monkeypatch):
    story.repo("app", "[ ] **#1** Parse", "[x] **#2** Print")
    story.publish("app")
    story.edit("app", "[ ] **#1**", "[x] **#1**")
    first = story.space.ok("report")
    calls, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda words, **options: calls.append(words) or popen(words, **options))
    assert story.space.ok("report") == first
    (only_call,) = calls
    assert "status" in only_call


def test_fetch_reports_what_was_pushed_even_late_and_touches_no_working_tree(story):
    space = story.space
    folder = story.repo("app", "[ ] **#1** Theirs", "[ ] **#2** Mine")
    git(space.root, "clone", "-q", story.publish("app"), "peer")
    story.at("03-02 09:00").edit("peer", "[ ] **#1**", "[x] **#1**").commit("peer", "Bo")
    story.at("03-05 09:00").wtodo("done", "app#2")
    assert space.ok("report", "--fetch")["completed"] == []
    story.at("03-06 09:00").git("peer", "push", "-q")
    before = snapshot(folder), git(folder, "rev-parse", "HEAD")
    report = space.ok("report", "--fetch", "--since", "last")
    assert [(task["ref"], task["agent"], when(task)) for task in report["completed"]] == [
        ("app#1", "Bo", "03-02 09:00")
    ]
    assert report["findings"] == []
    assert (snapshot(folder), git(folder, "rev-parse", "HEAD")) == before


@posix_only
def test_a_failed_fetch_is_named_and_asks_for_no_password(story, tmp_path, monkeypatch):
    folder = story.repo("app", "[ ] **#1** Parse")
    story.publish("app")
    story.repo("solo", "[ ] **#1** Print")
    # A transport that wants a password, as git's own for HTTP does.
    scripts = {
        "git-remote-locked": "printf 'protocol=locked\\nhost=test\\n\\n' | git credential fill >&2",
        "askpass": f"touch {tmp_path}/asked; echo secret",
    }
    for name, body in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("GIT_ASKPASS", str(tmp_path / "askpass"))
    git(folder, "config", "core.askPass", tmp_path / "askpass")
    git(folder, "remote", "set-url", "origin", "locked::test")
    report = story.space.ok("report", "--fetch")
    assert findings(report) == [("fetch-failed", "app")]
    assert "could not read Username" in report["findings"][0]["message"]
    assert not (tmp_path / "asked").exists()
    assert refs(report["added"]) == ["app#1", "solo#1"]
    assert "no upstream to fetch for solo" in warnings_of(report)


@pytest.mark.parametrize("name", ["todo.md", "TASKS.md", "docs/TODO.md"])
@pytest.mark.parametrize("renamed", [True, False])
def test_fetch_finds_the_file_under_the_name_that_was_pushed(story, name, renamed):
    space = story.space
    story.repo("app", "[ ] **#1** Parse")
    if not renamed:
        space.file("app").unlink()
        story.commit("app")
    git(space.root, "clone", "-q", story.publish("app"), "peer")
    (space.root / "peer/docs").mkdir()
    if renamed:
        story.at("03-05 08:00").git("peer", "mv", "TODO.md", name)
        story.commit("peer")
    with (space.root / "peer" / name).open("a") as file:
        file.write("- [ ] **#2** Print\n")
    story.at("03-05 09:00").commit("peer", "Bo")
    story.git("peer", "push", "-q")
    report = space.ok("report", "--fetch")
    assert [(task["ref"], task["agent"]) for task in report["added"]] == [("app#2", "Bo")]
    assert report["findings"] == []


def test_fetch_keeps_to_a_configured_name(story):
    folder = story.repo("app", "[ ] **#1** Parse", todo="PLAN.md")
    (folder / "PLAN.md").write_text("- [ ] **#7** Plan\n")
    story.commit("app")
    story.publish("app")
    assert refs(story.space.ok("report", "--fetch")["added"]) == ["app#7", "app#todo/1"]


@pytest.mark.parametrize("columns", ["", "\n## In Progress\n\n## Done\n"])
@pytest.mark.parametrize("commits", [False, True])
def test_each_finished_round_of_a_repeating_task_is_completed(story, columns, commits):
    story.repo("r", f"[ ] Water 🔁 every day 📅 2026-03-02\n{columns}")
    for day in ("03-02", "03-03", "03-04", "03-05"):
        story.at(f"{day} 10:00").wtodo("done", "water")
        if commits:
            story.at(f"{day} 11:00").commit("r")
    completed = story.at("03-06 09:00").wtodo("report", "--since", "2026-03-03")["completed"]
    assert [(task["state"], task["due"]) for task in completed] == [("done", f"2026-03-0{day}") for day in (3, 4, 5)]
