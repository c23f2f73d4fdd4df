"""Parallel writers, killed writers, full disks, and editors that take no lock."""

import json
import os
import resource
import stat
import subprocess
import sys
from itertools import count

import pytest

from tests.support import Space, snapshot, warnings_of
from workspace_todo.storage import files
from workspace_todo.storage.locks import lock_folder

# Runs wtodo, and kills it just before its Nth write, rename or removal.
KILLED_AT = """
import os, sys
from workspace_todo.cli.main import run
left = int(sys.argv[1])
def audit(event, arguments):
    global left
    writes = event in ("os.rename", "os.remove") or event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if writes and "cache" not in str(arguments[0]) and (left := left - 1) == 0:
        os.kill(os.getpid(), 9)
sys.addaudithook(audit)
sys.exit(run(sys.argv[2:]))
"""


def killed_at(step, space, *arguments):
    done = subprocess.run([sys.executable, "-c", KILLED_AT, str(step), *arguments], cwd=space.root, capture_output=True)
    assert done.returncode in (0, -9), done.stderr
    return done.returncode != 0


def two_repos(root):
    space = Space(root)
    space.repo("a", "- [ ] **#1** stays\n- [ ] **#2** goes\n  > why\n")
    space.repo("b", "- [ ] **#1** here\n")
    space.ok("note", "b#1", "so that .wtodo exists")
    return space


def test_32_writers_through_two_workspaces_keep_32_tasks_with_32_ids(space, tmp_path):
    folder = space.repo("r", "## Tasks\n")
    other = Space(tmp_path / "other", f'[[repo]]\nname = "r"\npath = "{folder}"\n')
    for workspace in (space, other):
        workspace.configure("[workspace]\nlock_timeout = 120")
    writers = [(space, other)[n % 2].spawn("add", f"task {n}", "--repo", "r", "--json") for n in range(32)]
    answers = [json.loads(writer.communicate()[0])["tasks"][0] for writer in writers]
    assert {(t["id"], t["title"]) for t in space.tasks()} == {(t["id"], t["title"]) for t in answers}
    assert sorted(int(task["id"]) for task in answers) == list(range(1, 33))
    assert os.listdir(folder) == ["TODO.md"]


def test_a_kill_at_each_step_of_a_move_loses_nothing(tmp_path):
    finished = two_repos(tmp_path / "finished")
    old = snapshot(finished.root)
    finished.ok("move", "a#2", "b")
    new = snapshot(finished.root)
    outcomes = set()
    for step in count(1):
        space = two_repos(tmp_path / f"step{step}")
        if not killed_at(step, space, "move", "a#2", "b"):
            break
        left = snapshot(space.root)
        assert all(left[name] in (old[name], new[name]) for name in old)
        assert b"goes" in left["a/TODO.md"] + left["b/TODO.md"]
        moved = space.ok("show", "a#2")["tasks"][0]["repo"] == "b"
        assert snapshot(space.root) == (new if moved else old)
        outcomes.add((left["a/TODO.md"] == old["a/TODO.md"], left["b/TODO.md"] == old["b/TODO.md"], moved))
        if moved:
            space.ok("undo")
            assert snapshot(space.root) == old
    assert outcomes == {(True, True, False), (True, True, True), (True, False, True), (False, False, True)}


def test_recovery_never_overwrites_an_edit_made_after_the_crash(tmp_path):
    for step in count(1):
        space = two_repos(tmp_path / f"step{step}")
        assert killed_at(step, space, "move", "a#2", "b")
        if "goes" in space.text("b"):
            break
    space.write("a", space.text("a") + "- [ ] by hand\n")
    assert "in two files" in warnings_of(space.ok("list"))
    assert space.titles() == ["stays", "goes", "by hand", "here", "goes"]


def test_an_editor_that_saves_meanwhile_is_not_overwritten(space, monkeypatch):
    space.repo("r", "- [ ] a\n")
    stage = files.stage

    def stage_then_save(temporary, target, data, **options):
        stage(temporary, target, data, **options)
        if target.endswith("TODO.md") and "editor" not in space.text("r"):
            space.write("r", "- [ ] a\n- [ ] from the editor\n")

    monkeypatch.setattr(files, "stage", stage_then_save)
    space.ok("add", "ours", "--repo", "r")
    assert space.titles() == ["a", "from the editor", "ours"]


def test_a_held_lock_times_out_and_does_not_stop_readers(space):
    folder = space.repo("r", "- [ ] a\n")
    space.configure("[workspace]\nlock_timeout = 0.05")
    with lock_folder(str(folder), 1):
        assert space.fails("add", "b", "--repo", "r")["code"] == "locked"
        assert space.titles() == ["a"]


def test_where_folders_cannot_be_locked_a_lock_file_serves(space, monkeypatch, tmp_path):
    monkeypatch.setattr("workspace_todo.storage.locks._flock", lambda *_: False)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    test_a_held_lock_times_out_and_does_not_stop_readers(space)


def test_a_full_disk_leaves_every_file_as_it_was(space):
    space.repo("r", "- [ ] filler\n" * 1000)
    before = snapshot(space.root)
    writer = space.spawn(
        "add", "x", "--repo", "r", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
    )
    complaint = writer.communicate()[1]
    assert (writer.returncode, complaint) == (1, f"error: {space.file('r')}: File too large. Nothing was changed.\n")
    assert snapshot(space.root) == before


def test_mode_and_symlink_are_kept(space):
    folder = space.repo("r")
    real = folder / "plan.md"
    real.write_text("- [ ] a\n")
    real.chmod(0o640)
    space.file("r").symlink_to("plan.md")
    space.ok("done", space.ref("a"))
    assert (space.file("r").is_symlink(), stat.S_IMODE(real.stat().st_mode), real.read_text()) == (
        True,
        0o640,
        "- [x] a\n",
    )


@pytest.mark.parametrize(
    ("content", "mode", "cause"),
    [("- [ ] a\n", 0o444, "read-only"), ("<<<<<<< a\n- [ ] a\n=======\n>>>>>>> b\n", 0o644, "conflict markers")],
)
def test_a_file_that_must_not_be_written(space, content, mode, cause):
    space.repo("ok", "- [ ] **#1** b\n")
    space.repo("r", content)
    space.file("r").chmod(mode)
    before = snapshot(space.root)
    assert cause in space.fails("done", "ok#1", space.ref("a"))["message"]
    assert snapshot(space.root) == before


def test_an_unwritable_log_fails_before_anything_changes(tmp_path):
    space = two_repos(tmp_path / "work")
    (log,) = (space.root / ".wtodo/events").iterdir()
    log.unlink()
    log.mkdir()
    assert "Nothing was changed" in space.fails("done", "a#1")["message"]
    assert space.titles() == ["stays", "goes", "here"]
