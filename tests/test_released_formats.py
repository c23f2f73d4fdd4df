"""What a release stored must open whole in every later one. Never edit `released/`: add a folder for a new format."""

import shutil
from datetime import datetime

import pytest

from tests.support import PROJECT, Space


def stored_by(release, folder):
    root = shutil.copytree(PROJECT / "tests/released" / release, folder / "old")
    (root / "state").rename(root / ".wtodo")
    return Space(root, config=None)


@pytest.fixture
def old(tmp_path, set_clock):
    set_clock("2026-12-25T09:00+00:00")
    return stored_by("1.0", tmp_path)


@pytest.fixture
def of_1_1(tmp_path, set_clock, monkeypatch):
    moment = "2026-12-25T19:00+00:00"
    set_clock(moment)
    monkeypatch.setattr("time.time", datetime.fromisoformat(moment).timestamp)
    return stored_by("1.1", tmp_path)


def test_the_tasks_log_checkpoint_and_checklist_of_1_0(old):
    answer = old.ok("brief", "--session", "s1", "--strict")
    expected = ['api#1 "Serve exports" (started 1h', "Write the header", "Half way", "Use CSV", "Run the tests"]
    assert all(part in answer["text"] for part in [*expected, '"Fix the login"'])
    assert old.ok("show", "api#3")["tasks"][0]["repo"] == "web"
    assert old.ok("report", "--since", "last")["added"] == []
    assert old.ok("report")["added"] != []
    assert old.run("sync", "--check").code == old.run("verify").code == 0


def test_the_undo_record_archive_and_working_file_of_1_0(old):
    old.ok("undo", "--session", "s1")
    assert "To be undone" not in old.text("api")
    assert old.ok("restore", "api#2")["tasks"][0]["title"] == "Old work"
    assert old.ok("add", "New", "--repo", "api")["tasks"][0]["id"] == "4"
    old.ok("checkpoint", "--next", "Something else", "--session", "s1")
    assert "Write the header" not in (old.root / "memory/working.md").read_text()


def test_the_session_record_claim_and_checkpoint_of_1_1(of_1_1):
    text = of_1_1.ok("brief", "--session", "s1", "--strict")["text"]
    said = ["Serve the exports as CSV.", "Never rename a column."]
    done = ["export.py", "make test", "Write the header", "Use CSV", "Run the tests"]
    assert [part for part in ["api#001-export/T002", *said, *done] if part not in text] == []
    assert of_1_1.task("Stream the rows")["state"] == "active"


def test_the_dates_order_forwards_and_links_of_1_1(of_1_1):
    assert (of_1_1.task("Test the backups")["due"], of_1_1.task("Test the backups")["every"]) == (
        "2027-01-11",
        "week",
    )
    assert of_1_1.task("Renew the domain")["defer"] == "2027-06-01"
    offered = [
        task["title"] for task in of_1_1.ok("next", "--repo", "api", "--source", "main", "--limit", "9")["tasks"]
    ]
    assert offered == ["Test the backups", "Page the results", "Serve exports"]
    assert of_1_1.ok("show", "api#3")["tasks"][0]["repo"] == "web"
    assert of_1_1.task("Ship exports")["blocked"]
    of_1_1.write("web", of_1_1.text("web").replace("download button", "download link"))
    of_1_1.ok("doctor", "--fix")
    assert of_1_1.task("Ship exports")["depends_on"] == [of_1_1.ref("Add a download link to the export page")]


def test_the_index_of_1_1_gains_the_sources_that_it_left_out(of_1_1):
    of_1_1.ok("sync")
    assert "[001-export](api/specs/001-export/tasks.md)" in of_1_1.text("workspace")
    assert "| [web](web/TODO.md) | 4 | 0 | 0 |  |\n" in of_1_1.text("workspace")


def test_the_undo_record_archive_and_report_mark_of_1_1(of_1_1):
    assert of_1_1.run("verify").code == 0
    assert of_1_1.ok("report", "--since", "last")["added"] == []
    of_1_1.ok("undo", "--session", "s1")
    assert "To be undone" not in of_1_1.text("api")
    assert of_1_1.ok("restore", "api#4")["tasks"][0]["title"] == "Old work"


@pytest.fixture
def of_2_0(tmp_path, set_clock, monkeypatch):
    moment = "2026-12-31T06:00+00:00"
    set_clock(moment)
    monkeypatch.setattr("time.time", datetime.fromisoformat(moment).timestamp)
    return stored_by("2.0", tmp_path)


def test_the_conversation_and_checkpoint_of_2_0(of_2_0):
    text = of_2_0.ok("brief", "--session", "s1")["text"]
    said = ["Never rename a column.", "Should the header be quoted?", "Yes, quote it.", "The header is quoted."]
    done = ["export.py", "make test", "2 failed", "Write the header", "Use CSV", "Run the tests"]
    assert [part for part in ["api#1", *said, *done] if part not in text] == []


def test_the_hidden_task_encoding_and_copy_of_issues_of_2_0(of_2_0):
    assert of_2_0.task("Somebody else's chore")["hidden"]
    assert "Translate the café menu" in of_2_0.titles()
    assert of_2_0.task("Exports time out")["url"] == "https://forge.example/sam/api/issues/7"
    assert of_2_0.task("Add a download button")["blocked"]


def test_the_rounds_of_2_0(of_2_0):
    upcoming, finished = (task for task in of_2_0.tasks() if task["title"] == "Water the plants")
    of_2_0.ok("reopen", finished["ref"])
    of_2_0.ok("done", finished["ref"])
    of_2_0.ok("done", upcoming["ref"])
    days = [task["due"] for task in of_2_0.tasks() if task["title"] == "Water the plants"]
    assert sorted(days) == ["2027-01-30", "2027-02-28", "2027-03-30"]


def test_the_undo_record_archive_and_report_mark_of_2_0(of_2_0):
    assert of_2_0.run("verify").code == 0
    assert of_2_0.ok("report", "--since", "last")["added"] == []
    of_2_0.ok("undo", "--session", "s1")
    assert "To be undone" not in of_2_0.text("api")
    assert of_2_0.ok("restore", "api#3")["tasks"][0]["title"] == "Old work"
