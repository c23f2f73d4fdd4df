import subprocess

import pytest

from tests.support import commit_all, git, make_checkout, put
from tests.systems import posix_only
from workspace_todo.system.git import digest
from workspace_todo.system.git.digest import TrackedFolder
from workspace_todo.system.git.head import head_stamp
from workspace_todo.system.git.run import GitFailed


@pytest.fixture
def top(tmp_path):
    make_checkout(tmp_path / "top")
    return tmp_path / "top"


def whole(top):
    return TrackedFolder(str(top), True, [], 10)


def test_known_commits_are_not_read_again(top):
    known = dict.fromkeys(whole(top).subjects({}), "as remembered")
    commit_all(top, "New")
    assert list(whole(top).subjects(known).values()) == ["New", "as remembered"]


@posix_only
def test_odd_subjects_and_settings(top):
    for key, value in {"log.showSignature": "true", "color.ui": "always", "i18n.logOutputEncoding": "latin1"}.items():
        git(top, "config", key, value)
    put(top, {"HEAD": "", "crème\nbrûlée.txt": ""})
    commit_all(top, "Crème\u2028brûlée\n\nThe body")
    commit_all(top, "x" * 5000)
    git(top, "commit", "-q", "--allow-empty", "--allow-empty-message", "-m", "")
    assert list(whole(top).subjects({}).values()) == ["", "x" * 198 + "..", "Crème\u2028brûlée", "start"]
    assert whole(top).paths() == ["HEAD", "crème\nbrûlée.txt"]


def test_a_folder_is_sought_in_the_latest_commits_only(top, monkeypatch):
    monkeypatch.setattr(digest, "MOST_SEARCHED", 3)
    for name in ("part/old", "part/new", "other/one", "other/two"):
        put(top, {name: ""})
        commit_all(top, name)
    assert list(TrackedFolder(str(top / "part"), False, [], 10).subjects({}).values()) == ["", "", "part/new"]


def test_a_listing_that_is_cut_still_has_the_top_two_levels(top, monkeypatch):
    monkeypatch.setattr(digest, "MOST_LISTED_BYTES", 100)
    put(top, {f"a/b/file{number}": "" for number in range(50)} | {"z/y/deep": "", "last": ""})
    commit_all(top)
    paths = set(whole(top).paths())
    assert {"a/b/file0", "last", "z/y"} <= paths
    assert not {"z/y/deep", "a/b/file49"} & paths


def test_a_partial_clone_fetches_nothing(top, tmp_path):
    for name in ("part/one", "part/two"):
        put(top, {name: ""})
        commit_all(top, name)
    git(top, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=tree:0", top.as_uri(), clone := tmp_path / "clone")
    objects = git(clone, "count-objects", "-v")
    assert list(whole(clone).subjects({}).values()) == ["part/two", "part/one", "start"]
    with pytest.raises(GitFailed):
        TrackedFolder(str(clone / "part"), False, [], 10).subjects({})
    assert git(clone, "count-objects", "-v") == objects


@pytest.mark.parametrize("option", ["--object-format=sha1", "--object-format=sha256", "--ref-format=reftable"])
def test_the_stamp_follows_head_in_a_checkout_and_in_its_worktree(tmp_path, option):
    top, linked = tmp_path / "top", tmp_path / "linked"
    if subprocess.run(["git", "init", "-q", option, top], capture_output=True).returncode:
        pytest.skip(f"this git has no {option}")
    commit_all(top)
    git(top, "worktree", "add", "-q", linked)
    for folder in (top, linked):
        stamps = [head_stamp(str(folder))]
        for number in range(3):
            commit_all(folder, f"step {number}")
            if number:
                git(folder, "pack-refs", "--all")
            stamps.append(head_stamp(str(folder)))
        assert len(set(stamps)) == len(stamps)
        assert head_stamp(str(folder)) == stamps[-1]
