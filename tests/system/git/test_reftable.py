import pytest

from tests.support import commit_all, git, put, warnings_of
from workspace_todo.system.git.checkouts import branch_at, default_worktree

pytestmark = [pytest.mark.interop, pytest.mark.usefixtures("new_git")]


@pytest.fixture
def folder(space, monkeypatch):
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", "reftable")
    folder = space.repo("r", "- [ ] **#1** Paint the shed\n", git=True)
    assert (folder / ".git" / "reftable").is_dir()
    return folder


def test_the_branch_is_the_real_one(space, folder, tmp_path):
    git(folder, "worktree", "add", "-q", "-b", "feature/x", tmp_path / "side")
    assert branch_at(str(folder)) == "main"
    assert branch_at(str(tmp_path / "side")) == "feature/x"
    space.ok("start", "r#1", "--commit")
    space.ok("checkpoint")
    assert not any(b".invalid" in path.read_bytes() for path in space.root.glob(".wtodo/**/*") if path.is_file())
    assert [entry["action"] for entry in space.ok("log")["entries"]].count("start") == 1
    git(folder, "switch", "-q", "--detach")
    assert branch_at(str(folder)) == git(folder, "rev-parse", "HEAD")


def test_a_bare_repo_has_the_worktree_of_its_default_branch(folder, tmp_path):
    git(tmp_path, "clone", "-q", "--bare", folder, "bare.git")
    git(tmp_path / "bare.git", "worktree", "add", "-q", "-b", "other", tmp_path / "a")
    git(tmp_path / "bare.git", "worktree", "add", "-q", tmp_path / "b", "main")
    assert default_worktree(str(tmp_path / "bare.git")) == str(tmp_path / "b")


def test_nothing_is_committed_during_a_revert(space, folder):
    put(folder, {"a.py": ""})
    commit_all(folder)
    git(folder, "revert", "--no-commit", "HEAD")
    assert "revert is in progress" in warnings_of(space.ok("done", "r#1", "--commit"))
