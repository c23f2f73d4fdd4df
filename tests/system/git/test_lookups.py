import os
import shutil

import pytest

from tests.support import put, warnings_of
from tests.systems import posix_only
from workspace_todo.system.git import lookups


@pytest.fixture
def hang(space, tmp_path, monkeypatch):
    """Call it with a shell pattern to make git hang in those folders. It returns a file with a line for each hang."""

    def in_folders(pattern):
        space.configure("[workspace]\ngit_timeout = 0.5")
        hanging = f'case "$2" in {pattern}) echo >> "{tmp_path}/hangs"; exec sleep 60;; esac'
        put(tmp_path, {"bin/git": f'#!/bin/sh\n{hanging}\nexec "{shutil.which("git")}" "$@"\n'})
        (tmp_path / "bin/git").chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
        return tmp_path / "hangs"

    return in_folders


@posix_only
def test_a_listing_waits_for_only_a_few_hanging_repos(space, hang):
    for number in range(6):
        space.repo(f"r{number}", f"- [ ] Task {number}\n", git=True)
    hangs = hang("*")
    answer = space.ok("list")
    assert len(answer["tasks"]) == 6
    assert "was not asked again" in warnings_of(answer)
    assert len(hangs.read_text()) == 3


@posix_only
def test_one_hanging_repo_hides_no_other(space, hang):
    space.repo("stuck", "- [ ] Top\n", git=True)
    put(space.root, {"well/lib/TODO.md": "- [ ] Deep\n"})
    space.repo("well", git=True)
    hang("*/stuck")
    assert space.titles() == ["Top", "Deep"]


@posix_only
def test_git_is_asked_again_after_the_pause(space, hang, monkeypatch):
    space.repo("stuck", "- [ ] Top\n", git=True)
    hangs = hang("*/stuck")
    space.ok("list")
    space.ok("list")
    assert len(hangs.read_text()) == 1
    monkeypatch.setattr(lookups, "_PAUSE_SECONDS", 0)
    space.ok("list")
    assert len(hangs.read_text()) == 2
