import os

import pytest

from tests.support import commit_all, git, warnings_of
from tests.systems import posix_only


def git_of(space, *arguments):
    return space.ok("status", *arguments)["repos"][0]["git"]


def test_branch_dirty_ahead_and_behind(space, tmp_path):
    folder = space.repo("r", "- [ ] a\n", git=True)
    clean = {"branch": "main", "dirty": False, "only_tasks_changed": False, "ahead": None, "behind": None}
    assert git_of(space) == clean
    git(tmp_path, "clone", "-q", folder, "upstream")
    commit_all(tmp_path / "upstream", "theirs")
    git(folder, "remote", "add", "-f", "origin", tmp_path / "upstream")
    git(folder, "branch", "-u", "origin/main")
    commit_all(folder, "one")
    commit_all(folder, "two")
    git(folder, "mv", "TODO.md", "TASKS.md")
    assert git_of(space) == clean | {"dirty": True, "only_tasks_changed": True, "ahead": 2, "behind": 1}
    assert "main    tasks edited ↑2 ↓1" in space.run("status").out
    assert git_of(space, "--no-git") is None


def test_a_git_hooks_variables_do_not_leak_in(space, monkeypatch):
    space.repo("r", git=True)
    monkeypatch.setenv("GIT_DIR", "/nowhere")
    assert git_of(space)["branch"] == "main"


@posix_only
@pytest.mark.parametrize(
    ("script", "cause"), [(None, "not installed"), ("#!/bin/sh\n/bin/sleep 60\n", "no answer in 0.2s")]
)
def test_git_absent_or_hanging_costs_only_the_git_state(space, tmp_path, monkeypatch, script, cause):
    space.repo("r", "- [ ] a\n", git=True)
    space.configure("[workspace]\ngit_timeout = 0.2")
    if script:
        (tmp_path / "git").write_text(script)
        (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    answer = space.ok("status")
    assert answer["repos"][0]["counts"]["open"] == 1
    assert answer["repos"][0]["git"] is None
    assert cause in warnings_of(answer)


def test_a_commit_holds_our_file_and_leaves_what_was_staged(space):
    folder = space.repo("r", git=True, auto_commit=True)
    (folder / "code.py").write_text("staged")
    git(folder, "add", "code.py")
    assert space.ok("add", "Paint it", "--repo", "r")["committed"] == ["r"]
    assert git(folder, "show", "--format=%s", "--name-only").split("\n\n") == ["wtodo: add r#1 Paint it", "TODO.md"]
    assert git(folder, "status", "--short") == "A  code.py"
    assert space.ok("done", "r#1", "--no-commit")["committed"] == []


@posix_only
@pytest.mark.parametrize(
    ("obstacle", "cause"), [("hooks/pre-commit", "lint failed"), ("rebase-merge/onto", "rebase is in progress")]
)
def test_when_git_cannot_commit_the_edit_stays(space, obstacle, cause):
    folder = space.repo("r", "- [ ] **#1** a\n", git=True)
    path = folder / ".git" / obstacle
    path.parent.mkdir(exist_ok=True)
    path.write_text("#!/bin/sh\necho lint failed; exit 1\n")
    os.chmod(path, 0o755)
    assert cause in warnings_of(space.ok("done", "r#1", "--commit"))
    assert space.text("r") == "- [x] **#1** a\n"
    assert git(folder, "log", "--format=%s") == "start"


def test_only_the_log_and_checkpoints_of_our_state_can_be_committed(demo):
    git(demo.root, "init", "-q")
    demo.ok("start", "GoProX#14")
    demo.ok("checkpoint")
    demo.ok("todos", "write", stdin='{"todos": [{"content": "a", "status": "pending"}]}')
    seen = git(demo.root, "ls-files", "--others", "--exclude-standard", ".wtodo").split()
    assert {path.split("/")[1] for path in seen} == {".gitattributes", ".gitignore", "checkpoints", "events"}
