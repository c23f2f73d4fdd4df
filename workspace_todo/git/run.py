"""Git state of many repos at once, and GitPython for everything else."""

import os
import signal
import subprocess
import threading
from collections import deque
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from workspace_todo.errors import WtodoError
from workspace_todo.workspace.model import Repo, Workspace

if TYPE_CHECKING:
    import git

GIT_MISSING = "git is not installed, or not on PATH"

# A git hook exports these, and they would point every call at the hook's own repo.
_REPO_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_PREFIX",
)
# How many space-separated columns precede the path, by entry type, in `git status --porcelain=v2`.
_COLUMNS_BEFORE_PATH = {"1": 8, "2": 9, "u": 10, "?": 1}


class GitFailed(WtodoError):
    pass


class GitHung(GitFailed):
    pass


class GitState(NamedTuple):
    branch: str | None
    """None on a detached HEAD."""
    head: str | None
    """None before the first commit."""
    upstream: str | None
    ahead: int | None
    behind: int | None
    dirty_files: tuple[str, ...]


def run_git(
    folder: str, *arguments: str, timeout: float, stdin: bytes | None = None, environment: dict[str, str] | None = None
) -> bytes:
    """Run a git command that only reads. On a timeout it is killed, with anything that it started."""
    inherited = os.environ.copy()
    for name in _REPO_VARIABLES:
        inherited.pop(name, None)
    try:
        process = subprocess.Popen(
            [_program(inherited.get("PATH", os.defpath)), "-C", folder, *arguments],
            env=inherited | {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"} | (environment or {}),
            stdin=subprocess.DEVNULL if stdin is None else subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except OSError:
        raise GitFailed(GIT_MISSING) from None
    with process:
        try:
            output, complaint = process.communicate(stdin, timeout=timeout)
        except subprocess.TimeoutExpired:
            if hasattr(os, "killpg"):
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            raise GitHung(f"git gave no answer in {timeout:g}s in {folder}") from None
    if process.returncode:
        reason = complaint.decode("utf-8", "replace").strip().partition("\n")[0].removeprefix("fatal: ")
        raise GitFailed(f"git failed in {folder}: {reason}")
    return output


@cache
def _program(search_path: str) -> str:
    """Found once, since otherwise each of 200 processes tries every folder of PATH in turn."""
    candidates = (os.path.join(folder, "git") for folder in search_path.split(os.pathsep) if os.path.isabs(folder))
    return next((path for path in candidates if os.path.isfile(path) and os.access(path, os.X_OK)), "git")


def git_state(folder: str, timeout: float) -> GitState:
    output = run_git(folder, "status", "--porcelain=v2", "--branch", "-z", timeout=timeout)
    headers: dict[str, str] = {}
    dirty = []
    entries = iter(output.decode("utf-8", "replace").split("\0"))
    for entry in entries:
        if entry.startswith("# "):
            name, _, value = entry[2:].partition(" ")
            headers[name] = value
        elif entry[:1] in _COLUMNS_BEFORE_PATH:
            dirty.append(entry.split(" ", _COLUMNS_BEFORE_PATH[entry[0]])[-1])
            if entry[0] == "2":
                next(entries, None)  # the name it was renamed from
    ahead, behind = (abs(int(n)) for n in headers["branch.ab"].split()) if "branch.ab" in headers else (None, None)
    branch, head = headers.get("branch.head"), headers.get("branch.oid")
    return GitState(
        None if branch == "(detached)" else branch,
        None if head == "(initial)" else head,
        headers.get("branch.upstream"),
        ahead,
        behind,
        tuple(dirty),
    )


class GitSurvey:
    """Asks git about each checkout in the background, while the caller reads the TODO files."""

    def __init__(self, workspace: Workspace, repos: list[Repo]) -> None:
        self._workspace = workspace
        self._repos = [repo for repo in repos if repo.is_checkout]
        self._waiting = deque(self._repos)
        self._answers: dict[str, GitState | GitFailed] = {}
        count = min(len(self._repos), max(4, 2 * (os.cpu_count() or 1)), 16)
        self._workers = [threading.Thread(target=self._work, daemon=True) for _ in range(count)]
        for worker in self._workers:
            worker.start()

    def states(self) -> dict[str, GitState]:
        """By repo name. A repo that git could not describe is left out, with a warning."""
        for worker in self._workers:
            worker.join()
        for repo in self._repos:
            answer = self._answers.get(repo.name)
            if answer is None:
                self._workspace.warn(None, "git keeps hanging, so some repos were not asked. Raise `git_timeout`.")
            elif isinstance(answer, GitFailed) and answer.cause == GIT_MISSING:
                self._workspace.warn(None, f"{GIT_MISSING}, so no git state is shown. Install it.")
            elif isinstance(answer, GitFailed):
                self._workspace.warn(repo.name, f"{answer.cause}. Run `git status` there to see why.")
        return {name: answer for name, answer in self._answers.items() if isinstance(answer, GitState)}

    def _work(self) -> None:
        # A worker stops at its first hang, so that 200 hanging repos cost one timeout, not fifty.
        while True:
            try:
                repo = self._waiting.popleft()
            except IndexError:
                return
            try:
                self._answers[repo.name] = git_state(repo.path, self._workspace.git_timeout)
            except GitFailed as error:
                self._answers[repo.name] = error
                if isinstance(error, GitHung):
                    return


def git_in(folder: str) -> "git.Git":
    """GitPython's command wrapper. Its object layer fails on reftable and SHA-256 repos, so we never use that."""
    for name in _REPO_VARIABLES:
        os.environ.pop(name, None)  # GitPython can add to a command's environment, but not take from it
    try:
        import git
    except ImportError:
        raise GitFailed(GIT_MISSING) from None
    return git.Git(folder)
