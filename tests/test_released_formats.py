"""What a release stored must open whole in every later one. Never edit `released/`: add a folder for a new format."""

import shutil

import pytest

from tests.support import PROJECT, Space


@pytest.fixture
def old(tmp_path, set_clock):
    set_clock("2026-12-25T09:00+00:00")
    root = shutil.copytree(PROJECT / "tests/released/1.0", tmp_path / "old")
    (root / "state").rename(root / ".wtodo")
    return Space(root, config=None)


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
