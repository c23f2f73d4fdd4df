"""The one place that starts git.

Most calls are unattended: git may ask nothing, takes no optional lock, and is killed if it hangs. An attended call
is one that runs the user's hooks or may ask for a password. It keeps the terminal and has no time limit.
"""

import os
import shlex
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import IO, Any, NamedTuple

from workspace_todo.errors import WtodoError
from workspace_todo.git.checkouts import checkout_above, looks_like_a_git_folder

OLDEST_GIT = (2, 29)  # for `fetch --no-write-fetch-head`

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
# In a session of its own, ssh has no terminal to ask on. These keep it and git from opening a window instead.
_UNATTENDED = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "SSH_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "LANGUAGE": "C",  # callers recognise some of git's messages
}
_MISSING = "git is not installed, or not on PATH"


GitProcess = subprocess.Popen[bytes]


class GitFailed(WtodoError):
    pass


class GitHung(GitFailed):
    pass


class GitMissing(GitFailed):
    pass


class GitNotOwner(GitFailed):
    """Git refuses a checkout that belongs to another user."""


class GitAnswer(NamedTuple):
    status: int
    output: bytes
    complaint: str


def run_git(
    folder: str, *arguments: str, timeout: float, stdin: bytes | None = None, environment: dict[str, str] | None = None
) -> bytes:
    """The output of a command that must succeed."""
    answer = call_git(folder, *arguments, timeout=timeout, stdin=stdin, environment=environment)
    if answer.status:
        reason = answer.complaint.partition("\n")[0].removeprefix("fatal: ")
        raise GitFailed(f"git failed in {folder}: {reason}")
    return answer.output


def call_git(
    folder: str,
    *arguments: str,
    timeout: float | None,
    stdin: bytes | None = None,
    environment: dict[str, str] | None = None,
) -> GitAnswer:
    """For a caller that judges the exit status itself. With no timeout, the call is attended."""
    with git_process(
        folder, *arguments, attended=timeout is None, feed=bool(stdin), environment=environment
    ) as process:
        try:
            output, complaint = process.communicate(stdin or None, timeout=timeout)
        except subprocess.TimeoutExpired:
            stop_git(process, force=True)
            raise GitHung(f"git gave no answer in {timeout:g}s in {folder}") from None
    if process.returncode and b"--add safe.directory" in complaint:
        top = checkout_above(os.path.abspath(folder)) or folder
        raise GitNotOwner(
            f"git refuses {top} for its dubious ownership: it is another user's, and `safe.directory` does not list it",
            f"If you trust it, run `git config --global --add safe.directory {shlex.quote(top)}`.",
        )
    return GitAnswer(process.returncode, output, complaint.decode("utf-8", "replace").strip())


@contextmanager
def git_output(
    folder: str, *arguments: str, timeout: float, worst_status: int = 0, environment: dict[str, str] | None = None
) -> Iterator[IO[bytes]]:
    """For a caller that may want only the start of a long output. It closes the stream once it has enough."""
    from threading import Timer

    with git_process(folder, *arguments, attended=False, environment=environment) as process:
        assert process.stdout and process.stderr
        alarm = Timer(timeout, _stop_if_running, [process])
        alarm.start()
        try:
            yield process.stdout
            if process.stdout.closed:
                return
            complaint = process.stderr.read().decode("utf-8", "replace").partition("\n")[0]
            status = process.wait()
        finally:
            alarm.cancel()
            _stop_if_running(process)
    if status < 0:
        raise GitHung(f"git gave no answer in {timeout:g}s in {folder}")
    if status > worst_status:
        raise GitFailed(f"git failed in {folder}: {complaint.removeprefix('fatal: ')}")


@contextmanager
def git_process(
    folder: str, *arguments: str, attended: bool, feed: bool = False, environment: dict[str, str] | None = None
) -> Iterator[GitProcess]:
    """For a caller that reads git's output as it comes. `feed` opens a pipe to its standard input."""
    command = [_program(os.environ.get("PATH", os.defpath)), "-C", _safe_start(folder), *arguments]
    stdin = subprocess.PIPE if feed else subprocess.DEVNULL
    try:
        if attended:
            handle = _gitpython().execute(command, as_process=True, istream=stdin, env=environment)
            process = handle.proc
        else:
            inherited = {name: value for name, value in os.environ.items() if name not in _REPO_VARIABLES}
            process = subprocess.Popen(
                command,
                env=inherited | _UNATTENDED | (environment or {}),
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
    except (OSError, ImportError):
        raise GitMissing(_MISSING) from None
    with process:
        yield process


def stop_git(process: GitProcess, *, force: bool = False) -> None:
    """Stop an unattended git, and all that it started. Unless forced, it first removes what it left half done."""
    if hasattr(os, "killpg"):
        os.killpg(process.pid, signal.SIGKILL if force else signal.SIGTERM)
    else:
        process.terminate()


def _stop_if_running(process: GitProcess) -> None:
    if process.poll() is None:
        stop_git(process, force=True)


def _safe_start(folder: str) -> str:
    """Where to start git, so that the repository which it finds is that of a real checkout.

    Git looks upward, and stops at any folder that has the files of a repository. A clone can bring such a folder, with
    a `config` that runs commands. Naming the repository instead would turn off git's own check of its owner.
    """
    start = current = os.path.realpath(folder)
    impostor = None
    while not _has_a_repository(current):
        if looks_like_a_git_folder(current):
            impostor = current
        if os.path.dirname(current) == current:
            if impostor:
                raise GitFailed(f"{impostor} has the files of a git repository but is no checkout, so git is not run")
            return start
        current = os.path.dirname(current)
    return current if impostor else start


def _has_a_repository(folder: str) -> bool:
    """Git passes over a `.git` folder that is incomplete."""
    path = os.path.join(folder, ".git")
    return os.path.isfile(path) or looks_like_a_git_folder(path)


def _gitpython() -> Any:
    """Its command wrapper, which ends git if wtodo is interrupted. Importing it costs too much for other calls."""
    for name in _REPO_VARIABLES:
        os.environ.pop(name, None)  # GitPython can add to a command's environment, but not take from it
    import git

    return git.Git()


@cache
def _program(search_path: str) -> str:
    """Found once, since otherwise each of 200 processes tries every folder of PATH in turn."""
    candidates = (os.path.join(folder, "git") for folder in search_path.split(os.pathsep) if os.path.isabs(folder))
    return next((path for path in candidates if os.path.isfile(path) and os.access(path, os.X_OK)), "git")
