"""What was pushed to a repo's upstream, read without touching its working tree."""

from typing import NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.todofile.encoding import decode, split_lines
from workspace_todo.todofile.model import MAX_BYTES
from workspace_todo.todofile.scan import Document, scan
from workspace_todo.workspace.git import GitFailed, run_git
from workspace_todo.workspace.git_history import TrackedFile

FETCH_TIMEOUT = 120.0

# run_git leaves git no terminal to ask on. These stop git, ssh and the credential manager from opening a window.
_NO_PROMPTS = {"GIT_ASKPASS": "", "SSH_ASKPASS": "", "SSH_ASKPASS_REQUIRE": "never", "GCM_INTERACTIVE": "never"}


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
        run_git(file.checkout, *settings, "fetch", *options, timeout=timeout, environment=_NO_PROMPTS)
    except GitFailed as error:
        failure = str(error)
    return Upstream(name, file.git("rev-parse", "--verify", "@{upstream}").decode().strip(), failure)


def scan_blob(data: bytes, repo: str) -> Document:
    """Within the limits that hold for a file on disk."""
    if len(data) > MAX_BYTES:
        raise Refused(f"the file is over the limit of {MAX_BYTES >> 20} MB. Split it, or move old entries out.")
    return scan(split_lines(decode(data)[0]), repo)
