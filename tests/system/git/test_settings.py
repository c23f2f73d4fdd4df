"""No setting changes what is read from git, and reading starts no program that a repo's settings name."""

import os
import shutil
import subprocess
from datetime import datetime, timedelta

import pytest

from tests.support import commit_all, git, make_checkout, put, warnings_of
from tests.systems import posix_only
from workspace_todo.system.git.blame import line_times
from workspace_todo.system.git.digest import TrackedFolder
from workspace_todo.system.git.history import tracked_file
from workspace_todo.system.git.ignoring import is_ignored
from workspace_todo.system.git.recent import changed_since
from workspace_todo.system.git.run import run_git
from workspace_todo.system.git.status import git_state
from workspace_todo.system.storage.cache import Cache

pytestmark = pytest.mark.usefixtures("either_git")

AWKWARD_SETTINGS = """
[blame]
  ignoreRevsFile = .git-blame-ignore-revs
  showEmail
  blankBoundary
  date = relative
[color]
  ui = always
  diff = always
  grep = always
  status = always
[column]
  ui = always
[core]
  abbrev = 20
  quotePath = false
  pager = false
  attributesFile = ~/attributes
[diff]
  algorithm = patience
  external = false
  ignoreSubmodules = all
  noprefix
  orderFile = no-such-file
  relative
  renameLimit = 1
  renames = false
[format]
  pretty = oneline
[grep]
  column
  fullName
  patternType = fixed
[i18n]
  logOutputEncoding = UTF-16
[log]
  abbrevCommit
  date = relative
  decorate = full
  diffMerges = first-parent
  follow
  showRoot = false
  showSignature
[mailmap]
  file = ~/mailmap
[remote "elsewhere"]
  prune
[status]
  aheadBehind = false
  branch
  renames = false
  short
  showStash
  showUntrackedFiles = no
[submodule]
  recurse
"""
AWKWARD_VARIABLES = [
    {"GIT_LITERAL_PATHSPECS": "1", "GIT_TRACE": "1", "GIT_CONFIG": "/nowhere", "GIT_INDEX_FILE": "/nowhere"},
    {"GIT_GLOB_PATHSPECS": "1", "GIT_ICASE_PATHSPECS": "1", "GIT_NAMESPACE": "other", "GIT_ATTR_SOURCE": "none"},
    {"GIT_NOGLOB_PATHSPECS": "1", "GIT_CONFIG_PARAMETERS": "'status.showuntrackedfiles=all' 'log.showroot=false'"},
]
COMMANDS = [
    ["status"],
    ["list", "--all"],
    ["list", "--source", "comments"],
    ["log", "--since", "30d"],
    ["report", "--since", "30d"],
    ["done", "--from-commits", "--dry-run"],
    ["add", "Tune the carburettor", "--dry-run"],
]


@pytest.fixture
def folder(space, set_clock):
    """A repo with a rename, a submodule, several sources, and work that is not committed."""
    now = datetime.now().replace(microsecond=0)
    set_clock(now.isoformat())
    folder = space.repo("r")
    git(folder, "init", "-q", "-b", "main")

    def commit(days_ago, message, files):
        put(folder, files)
        moment = (now - timedelta(days=days_ago)).isoformat()
        commit_all(folder, message, env=os.environ | {"GIT_AUTHOR_DATE": moment, "GIT_COMMITTER_DATE": moment})

    tasks = "- [/] **#1** Paint the shed\n- [ ] **#2** Oil the gate\n- [ ] **#3** Sweep\n"
    commit(9, "Tune the carburettor", {"TASKS.md": tasks, "ünï/TODO.md": "- [ ] Deep\n", "a.py": "# TODO: tidy up\n"})
    git(folder, "mv", "TASKS.md", "TODO.md")
    make_checkout(folder / "inner")
    put(folder, {"inner/TODO.md": "x\n"})
    commit_all(folder / "inner")
    commit(8, "Rename it für uns", {".gitignore": "secret.md\n"})
    commit(7, "Fixes r#2", {"TODO.md": tasks.replace("[ ] **#3", "[x] **#3"), "ünï/TODO.md": "- [x] Deep\n"})
    put(folder, {"new/one.txt": "", "ROADMAP.md": "- [ ] Not committed\n"})
    return folder


def all_that_is_read(space, folder):
    shutil.rmtree(space.context().workspace.cache.folder, ignore_errors=True)
    top = str(folder)
    return [
        *(space.ok(*command) for command in COMMANDS),
        git_state(top, 10),
        line_times(tracked_file(f"{top}/TODO.md", 10), [1, 3]),
        changed_since(top, ["ünï/TODO.md", "a.py", "new/one.txt", "inner"], 1, 10),
        TrackedFolder(f"{top}/ünï", False, [], 10).subjects({}),
        is_ignored(top, f"{top}/secret.md", Cache(None), 10),
        run_git(top, "log", "-2", "--format=%h %s", timeout=10),
    ]


@pytest.mark.parametrize("variables", AWKWARD_VARIABLES, ids=["literal", "glob", "noglob"])
def test_awkward_settings_change_no_answer(space, folder, home, monkeypatch, variables):
    clean = all_that_is_read(space, folder)
    assert all(word in str(clean) for word in ("tidy up", "Rename it f", "Robin", "Not committed"))
    put(home, {"attributes": "*.py binary\n", "mailmap": "Someone Else <robin@example.com>\n"})
    with open(home / ".gitconfig", "a") as file:
        file.write(AWKWARD_SETTINGS)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert all_that_is_read(space, folder) == clean


@posix_only
@pytest.mark.parametrize(
    ("place", "filter_key"), [("config", "clean"), ("included", "process"), ("config.worktree", "clean")]
)
def test_reading_starts_no_program_of_the_repos(space, folder, tmp_path, place, filter_key):
    sign, program = tmp_path / "ran", tmp_path / "hooks" / "post-index-change"
    put(tmp_path, {"hooks/post-index-change": f"#!/bin/sh\necho ran >> {sign}\nexit 1\n"})
    program.chmod(0o755)
    signed = git(folder, "cat-file", "commit", "HEAD").replace(
        "\n\n", "\ngpgsig -----BEGIN PGP SIGNATURE-----\n -----END PGP SIGNATURE-----\n\n", 1
    )
    git(folder, "update-ref", "HEAD", git(folder, "hash-object", "-wt", "commit", "--stdin", input=f"{signed}\n"))
    clean = all_that_is_read(space, folder)
    settings = f"""
        [core]
          fsmonitor = {program}
          pager = {program}
          hooksPath = {program.parent}
        [FILTER "Odd.name"]
          {filter_key} = {program}
          required
        [diff "odd"]
          textconv = {program}
          command = {program}
        [diff]
          external = {program}
        [log]
          showSignature
        [gpg]
          program = {program}
    """
    leads_there = {"included": "[include]\npath = included\n", "config.worktree": "[extensions]\nworktreeConfig\n"}
    for top in (folder, folder / "inner"):
        with open(top / ".git" / "config", "a") as file:
            file.write(leads_there.get(place, ""))
        with open(top / ".git" / place, "a") as file:
            file.write(settings)
        put(top, {".git/info/attributes": "* filter=Odd.name diff=odd\n"})
        os.utime(top / "TODO.md", (1, 1))  # so that git must look at the content
    assert all_that_is_read(space, folder)[len(COMMANDS) :] == clean[len(COMMANDS) :]
    space.ok("brief")
    space.run("doctor")
    assert not sign.exists()
    subprocess.run(["git", "-C", folder, "status"], capture_output=True, check=False)
    assert sign.exists()


def test_the_users_own_filter_still_applies(space, home):
    git(home, "config", "--global", "filter.upper.clean", "tr a-z A-Z")
    put(space.root, {"r/.gitattributes": "*.txt filter=upper\n", "r/a.txt": "small\n"})
    folder = space.repo("r", git=True)
    os.utime(folder / "a.txt", (1, 1))
    assert git_state(str(folder), 10).dirty_files == ()


def test_git_is_not_run_where_a_filter_cannot_be_turned_off(space):
    git(space.repo("r", "- [ ] a\n", git=True), "config", "filter.a=b.clean", "false")
    assert "filter.a=b cannot be turned off" in warnings_of(space.ok("status"))
