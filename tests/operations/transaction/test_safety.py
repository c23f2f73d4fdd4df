"""Parallel writers, killed writers, full disks, and editors that take no lock."""

import json
import os
import shutil
import stat
import subprocess
import sys
import tempfile
import zlib
from itertools import count
from pathlib import Path
from unittest import mock

import pytest

from tests.support import Space, snapshot, warnings_of
from tests.systems import ON_WINDOWS, posix_only
from workspace_todo.system.storage import files
from workspace_todo.system.storage.locks import lock_folder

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
    assert done.returncode in (0, 9 if ON_WINDOWS else -9), done.stderr
    return done.returncode != 0


def two_repos(root):
    space = Space(root)
    space.repo("a", "- [ ] **#1** stays\n- [ ] **#2** goes\n  > why\n")
    space.repo("b", "- [ ] **#1** here\n")
    space.ok("note", "b#1", "so that .wtodo exists")
    return space


def test_32_writers_through_two_workspaces_keep_32_tasks_with_32_ids(space, tmp_path):
    folder = space.repo("r", "## Tasks\n")
    other = Space(tmp_path / "other", f'[[repo]]\nname = "r"\npath = "{folder.as_posix()}"\n')
    for workspace in (space, other):
        workspace.configure("[workspace]\nlock_timeout = 120")
    other.ok("init")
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


@pytest.fixture(scope="module")
def crashes(tmp_path_factory):
    """The files before and after a move, and a workspace for each step at which it was killed. Copy one to use it."""
    folder, crashed = tmp_path_factory.mktemp("crashes"), []
    kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH", "SYSTEMROOT", "TEMP") if name in os.environ}
    own = {"HOME": str(folder), "USERPROFILE": str(folder), "LOGNAME": "robin"}
    with mock.patch.dict(os.environ, kept | own, clear=True):
        for step in count(1):
            space = two_repos(folder / str(step))
            old = snapshot(space.root)
            if not killed_at(step, space, "move", "a#2", "b"):
                break
            crashed.append(space.root)
    return old, snapshot(space.root), crashed


def interruptions(space):
    return [found for found in space.run("doctor", "--json").json["findings"] if found["kind"] == "interrupted-change"]


@pytest.mark.parametrize("cleaned", ["a", "b", "a b", "a b .wtodo"])
def test_a_kill_at_each_step_loses_nothing_when_the_staged_files_are_removed(tmp_path, crashes, cleaned):
    old, new, crashed = crashes
    outcomes = set()
    for number, root in enumerate(crashed):
        space = Space(shutil.copytree(root, tmp_path / str(number)), config=None)
        for folder in cleaned.split():
            for staged in (path for name in ("*.tmp", "*.new") for path in (space.root / folder).rglob(name)):
                staged.unlink()
        answer = space.ok("show", "a#2")
        moved, rolled_back = answer["tasks"][0]["repo"] == "b", "rolled back" in warnings_of(answer)
        assert snapshot(space.root) == (new if moved else old)
        assert [found["minor"] for found in interruptions(space)] == [True] * rolled_back
        outcomes.add((moved, rolled_back))
        space.ok("done", "a#1")
    assert outcomes == {(False, False), (False, True), (True, False)}


def test_a_kill_at_each_step_of_a_rollback_loses_nothing(tmp_path, crashes):
    old, _, crashed = crashes
    root = next(root for root in crashed if b"goes" in snapshot(root)["b/TODO.md"])
    for step in count(1):
        space = Space(shutil.copytree(root, tmp_path / str(step)), config=None)
        next((space.root / "a").glob("*.tmp")).unlink()
        was_killed = killed_at(step, space, "list")
        space.ok("list")
        assert snapshot(space.root) == old
        if not was_killed:
            break


def test_a_task_comes_back_when_its_new_file_is_reset_before_recovery(tmp_path, crashes):
    old, _, crashed = crashes
    root = next(root for root in crashed if b"goes" not in snapshot(root)["a/TODO.md"])
    space = Space(shutil.copytree(root, tmp_path / "work"), config=None)
    space.write("b", old["b/TODO.md"])
    assert "rolled back" in warnings_of(space.ok("list"))
    assert snapshot(space.root) == old


@pytest.mark.parametrize("stuck", ["a", "b"])
def test_a_rename_that_fails_changes_nothing_and_blocks_nothing(tmp_path, monkeypatch, stuck):
    space, replace = two_repos(tmp_path / "work"), os.replace
    before = snapshot(space.root)

    def replace_unless_mounted(source, target):
        if target == str(space.file(stuck)):
            raise OSError(16, "Device or resource busy")
        replace(source, target)

    monkeypatch.setattr(os, "replace", replace_unless_mounted)
    message = space.fails("move", "a#2", "b")["message"]
    assert message == f"{space.file(stuck)}: Device or resource busy. Nothing was changed."
    assert snapshot(space.root) == before
    assert space.ok("done", "b#1" if stuck == "a" else "a#1")["warnings"] == []


@pytest.mark.parametrize(
    "journal",
    [
        {},
        [1],
        {"version": 2, "steps": [{"target": 1}], "append": None},
        {
            "version": 1,
            "steps": [{"target": "../../../home/.gitconfig", "staged": None, "expects": None}],
            "append": [],
        },
        {"version": 1, "steps": [{"target": "../../a/code.py", "staged": None, "expects": "0-00000000"}], "append": []},
        {"version": 1, "steps": [{"target": "x", "staged": "../../a/code.py", "expects": None}], "append": None},
        {"version": 1, "steps": [{"target": "../../TODO.md", "staged": "../../a/code.py", "expects": "absent"}]}
        | {"append": None},
        {"version": 1, "steps": [], "append": ["../../a/code.py", "text"]},
    ],
)
def test_a_journal_that_is_damaged_or_names_other_files_is_set_aside(tmp_path, journal):
    space = two_repos(tmp_path / "work")
    (space.root / "a/code.py").touch()
    before = snapshot(tmp_path)
    for name in ("journal.pending", "journal.committed"):
        (space.root / ".wtodo/local" / name).write_text(json.dumps(journal))
    assert "was not followed" in warnings_of(space.ok("list"))
    assert snapshot(tmp_path) == before
    assert [found["minor"] for found in interruptions(space)] == [False]
    space.ok("done", "a#1")


def test_doctor_sees_a_journal_that_cannot_be_settled(tmp_path):
    space = two_repos(tmp_path / "work")
    (journal := space.root / ".wtodo/local/journal.committed").write_text('{"version": 4}')
    (found,) = interruptions(space)
    assert ("newer wtodo" in found["message"], journal.exists()) == (True, True)


@pytest.mark.parametrize(("b_is", "moved"), [("staged", True), ("written", True), ("cleaned", False)])
def test_a_journal_of_1_0_is_settled(tmp_path, b_is, moved):
    space = two_repos(tmp_path / "work")
    steps = []
    for repo, new in (("b", space.text("b") + "- [ ] **#2** goes\n"), ("a", "- [ ] **#1** stays\n")):
        old, staged = space.read(repo), f"{repo}/.TODO.md.wtodo-00000000.tmp"
        (space.root / staged).write_text(new)
        (space.root / f".wtodo/local/baselines-v1/.{repo}.tmp").write_text(new)
        expects = f"{len(old)}-{zlib.crc32(old):08x}"
        steps.append({"target": f"../../{repo}/TODO.md", "staged": f"../../{staged}", "expects": expects})
    steps += [{"target": f"baselines-v1/{r}", "staged": f"baselines-v1/.{r}.tmp", "expects": None} for r in "ba"]
    (space.root / ".wtodo/local/journal.committed").write_text(
        json.dumps({"version": 1, "steps": steps, "append": None})
    )
    staged = space.root / "b/.TODO.md.wtodo-00000000.tmp"
    if b_is != "staged":
        staged.replace(space.file("b") if b_is == "written" else tmp_path / "bin")
    assert space.task("goes")["repo"] == ("b" if moved else "a")


def test_recovery_never_overwrites_an_edit_made_after_the_crash(tmp_path, crashes):
    root = next(root for root in crashes[2] if b"goes" in snapshot(root)["b/TODO.md"])
    space = Space(shutil.copytree(root, tmp_path / "work"), config=None)
    space.write("a", space.text("a") + "- [ ] by hand\n")
    assert "in two files" in warnings_of(space.ok("list"))
    assert space.titles() == ["stays", "goes", "by hand", "here", "goes"]
    assert [found["minor"] for found in interruptions(space)] == [False]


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


@posix_only
@pytest.mark.skipif(ON_WINDOWS or os.geteuid() != 0, reason="only root can act as another user")
@pytest.mark.parametrize(("owner", "groups", "content"), [(1, [2], "new"), (65534, [], "old")])
def test_a_file_keeps_its_group_or_is_not_replaced(owner, groups, content):
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        (file := Path(folder, "TODO.md")).write_text("old")
        os.chown(file, owner, 2)
        file.chmod(0o660)
        program = (
            "import os, sys; from workspace_todo.system.storage.files import write_atomically\n"
            f"os.setgroups({groups}); os.setgid(65534); os.setuid(65534); write_atomically(sys.argv[1], b'new')"
        )
        complaint = subprocess.run([sys.executable, "-c", program, file], capture_output=True, text=True).stderr
        assert (file.read_text(), file.stat().st_gid, stat.S_IMODE(file.stat().st_mode)) == (content, 2, 0o660)
        assert ("chgrp" in complaint, os.listdir(folder)) == (content == "old", ["TODO.md"])


def test_a_held_lock_times_out_and_does_not_stop_readers(space):
    folder = space.repo("r", "- [ ] a\n")
    space.configure("[workspace]\nlock_timeout = 0.05")
    with lock_folder(str(folder), 1):
        assert space.fails("add", "b", "--repo", "r")["code"] == "locked"
        assert space.titles() == ["a"]


def test_where_folders_cannot_be_locked_a_lock_file_serves(space, monkeypatch, tmp_path):
    monkeypatch.setattr("workspace_todo.system.storage.locks._flock", lambda *_: False)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    test_a_held_lock_times_out_and_does_not_stop_readers(space)


@posix_only
def test_a_full_disk_leaves_every_file_as_it_was(space):
    resource = pytest.importorskip("resource")
    space.repo("r", "- [ ] filler\n" * 1000)
    before = snapshot(space.root)
    writer = space.spawn(
        "add", "x", "--repo", "r", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
    )
    complaint = writer.communicate()[1]
    assert (writer.returncode, complaint) == (1, f"error: {space.file('r')}: File too large. Nothing was changed.\n")
    assert snapshot(space.root) == before


@posix_only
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
