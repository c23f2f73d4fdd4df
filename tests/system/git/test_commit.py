"""A commit is reported only if it was made, and one that fails leaves git's index as it was."""

import pytest

from tests.support import git, put, warnings_of
from tests.systems import posix_only
from workspace_todo.system.git.commit import commit_files
from workspace_todo.system.git.run import GitFailed

pytestmark = pytest.mark.usefixtures("either_git")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("status.showUntrackedFiles", "no"),
        ("core.ignoreStat", "true"),
        ("core.commentChar", "w"),
        ("i18n.commitEncoding", "ISO-8859-1"),
    ],
)
def test_no_setting_keeps_a_change_out_of_the_commit(space, monkeypatch, name, value):
    folder = space.repo("r", git=True, auto_commit=True)
    git(folder, "config", name, value)
    git(folder, "config", "commit.cleanup", "strip")
    monkeypatch.setenv("GIT_LITERAL_PATHSPECS", "1")
    assert space.ok("add", "Paint the café", "--repo", "r")["committed"] == ["r"]
    assert space.ok("done", "r#1")["committed"] == ["r"]
    assert git(folder, "show", "HEAD:TODO.md") == space.text("r").strip()
    assert git(folder, "log", "-1", "--encoding=UTF-8", "--format=%s") == "wtodo: done r#1 Paint the café"


def test_a_change_back_to_what_is_committed_claims_no_commit(space):
    folder = space.repo("r", "- [ ] **#1** a\n", git=True)
    space.ok("done", "r#1")
    answer = space.ok("undo", "--commit")
    assert answer["committed"] == []
    assert warnings_of(answer) == ""
    assert git(folder, "log", "--format=%s") == "start"


def test_a_file_that_git_skips_is_said_not_to_be_committed(space):
    git(space.repo("r", "- [ ] **#1** a\n", git=True), "update-index", "--skip-worktree", "TODO.md")
    answer = space.ok("done", "r#1", "--commit")
    assert answer["committed"] == []
    assert "git is told to skip" in warnings_of(answer)


@posix_only
@pytest.mark.parametrize("obstacle", ["ignored", "hook", "no author", "outside the cone"])
def test_a_failed_commit_leaves_the_index_as_it_was(space, obstacle):
    folder = space.repo("r", "- [ ] a\n", git=True)
    if obstacle == "ignored":
        put(folder, {".git/info/exclude": "private.md\n"})
    elif obstacle == "hook":
        put(folder, {".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n"})
        (folder / ".git/hooks/pre-commit").chmod(0o755)
    elif obstacle == "no author":
        git(folder, "config", "user.name", "")
    else:
        git(folder, "sparse-checkout", "set", "--cone", "src")
    put(folder, {"TODO.md": "- [ ] staged\n"})
    git(folder, "add", "TODO.md")
    files = {"TODO.md": "- [x] a\n", "new.md": "- [ ] b\n", "notes/private.md": "- [ ] c\n"}
    put(folder, files)
    (folder / "new.md").chmod(0o600)
    before = git(folder, "ls-files", "--stage")
    with pytest.raises(GitFailed):
        commit_files([str(folder / name) for name in files], [], "wtodo: test", 1)
    assert git(folder, "ls-files", "--stage") == before
    assert git(folder, "log", "--format=%s") == "start"
