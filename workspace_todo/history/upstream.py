"""What was pushed to a repo's upstream, read without touching its working tree."""

import os
import posixpath
from typing import NamedTuple

from workspace_todo.git.history import TrackedFile
from workspace_todo.git.run import GitFailed, run_git
from workspace_todo.storage.files import is_within, relative_path
from workspace_todo.workspace.main_file import main_file_candidates
from workspace_todo.workspace.model import Repo

FETCH_TIMEOUT = 120.0
_LINK_MODE = "120000"

_NO_PASSWORD_WINDOW = {"GIT_ASKPASS": ""}


class Upstream(NamedTuple):
    name: str
    tip: str
    failure: str | None
    """Why the fetch failed, in which case `tip` is what an earlier fetch brought."""


def fetch_upstream(file: TrackedFile, name: str) -> Upstream:
    """Updates the remote-tracking branches and nothing else."""
    settings = ("-c", "gc.auto=0", "-c", "maintenance.auto=false")
    # A user's `git pull` may be about to read FETCH_HEAD.
    options = ("--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head")
    failure = None
    try:
        timeout = max(FETCH_TIMEOUT, file.timeout)
        run_git(file.checkout, *settings, "fetch", *options, timeout=timeout, environment=_NO_PASSWORD_WINDOW)
    except GitFailed as error:
        failure = error.cause
    return Upstream(name, file.git("rev-parse", "--verify", "@{upstream}").decode().strip(), failure)


def pushed_file(repo: Repo, local: TrackedFile, tip: str) -> TrackedFile:
    """The file that `Repo.main_path` would choose in that commit, which may have added or renamed it."""
    home = os.path.realpath(repo.path)
    if repo.todo or not is_within(home, local.checkout):
        return local
    folder = f"{relative_path(home, local.checkout)}/".removeprefix("./")
    files: dict[str, list[str]] = {}

    def names_in(below: str) -> list[str]:
        wanted = f"{folder}{below}/" if below else folder or "."
        listing = os.fsdecode(local.git("--literal-pathspecs", "ls-tree", "-z", tip, "--", wanted))
        entries = [entry.partition("\t") for entry in listing.split("\0") if entry]
        files.update({path: about.split() for about, _, path in entries if " blob " in about})
        return [posixpath.basename(path) for _, _, path in entries]

    names_in("docs")
    path = next((folder + path for path in main_file_candidates(names_in) if folder + path in files), None)
    if path is None:
        return local
    mode, _, blob = files[path]
    if mode != _LINK_MODE:
        return local._replace(path=path)
    if os.path.islink(os.path.join(local.checkout, path)):
        return local
    target = os.fsdecode(local.blobs([blob]).get(blob, b""))
    path = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
    return local._replace(path=path) if path.isprintable() and not path.startswith(("/", "../")) else local
