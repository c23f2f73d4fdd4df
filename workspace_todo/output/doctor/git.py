"""For `doctor`: whether git is new enough, and will work in each repo."""

import os
import re
from collections.abc import Iterator

from workspace_todo.output.doctor.finding import Finding
from workspace_todo.system.git.run import OLDEST_GIT, GitFailed, GitMissing, GitNotOwner, run_git
from workspace_todo.workspace.model import Repo, Workspace
from workspace_todo.workspace.parallel import in_parallel


def examine_git(workspace: Workspace) -> Iterator[Finding]:
    checkouts = [repo for repo in workspace.repos if repo.is_checkout]
    oldest = ".".join(map(str, OLDEST_GIT))
    remedy = f"Install git {oldest} or later."
    try:
        said = run_git(os.sep, "version", timeout=workspace.git_timeout).decode("utf-8", "replace")
    except GitFailed as error:
        if not isinstance(error, GitMissing):
            remedy = "Run `git version` to see why."
        if checkouts:
            yield Finding("git", None, workspace.config_file, 1, error.cause, remedy)
        return
    version = re.search(r"([0-9]+)\.([0-9]+)", said)
    if version and (int(version[1]), int(version[2])) < OLDEST_GIT:
        message = f"git {version[0]} is older than {oldest}, which `report --fetch` needs"
        yield Finding("git", None, workspace.config_file, 1, message, remedy)
    yield from filter(None, in_parallel(lambda repo: _ownership(workspace, repo), checkouts))


def _ownership(workspace: Workspace, repo: Repo) -> Finding | None:
    try:
        run_git(repo.path, "rev-parse", "--git-dir", timeout=workspace.git_timeout)
    except GitNotOwner as error:
        return Finding("git", repo.name, repo.main_path(), 1, error.cause, error.remedy)
    except GitFailed:
        return None  # `status` says what else git has against it
    return None
