"""Pointing a member at a forge on loopback."""

import pytest

from tests.support import commit_all, git
from tests.systems import NO_SHELL, UNDER_WINE


def member_on(space, name, url, content="", issues=True, **settings):
    folder = space.repo(name, content, git=True, issues=issues, **settings)
    git(folder, "remote", "add", "origin", f"{url}.git")
    return folder


def finish_on_a_branch(folder, branch, words, **options):
    git(folder, "switch", "-q", "-c", branch)
    file = folder / "TODO.md"
    file.write_text(file.read_text().replace(f"[ ] {words}", f"[x] {words}"))
    commit_all(folder, **options)
    git(folder, "switch", "-q", "main")


def log_in(home, site, user, secret):
    """Through git's own credential store."""
    if UNDER_WINE:
        pytest.skip(NO_SHELL)
    git(home, "config", "--global", "credential.helper", "store")
    (home / ".git-credentials").write_text(site.replace("://", f"://{user}:{secret}@") + "\n")


def states(space, *filters):
    return {task["ref"]: task["state"] for task in space.tasks(*filters)}


def shown(space, ref):
    return space.ok("show", ref)["tasks"][0]


def copy_files(space):
    """The bytes of each file that holds issues, or says from when on to ask."""
    paths = (space.root / ".wtodo/local/issues").rglob("*.json*")
    return {path: path.read_bytes() for path in paths if path.name != "failure.json"}


def sync_error(space, repo="api"):
    result = space.run("--json", "sync")
    assert result.code == 1, result.out + result.err
    return next(one["error"] for one in result.json["issues"] if one["repo"] == repo)
