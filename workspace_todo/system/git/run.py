"""The one place that starts git.

Most calls are unattended: git may ask nothing, takes no optional lock, and is killed if it hangs. It starts no program
that a setting names, and uses the network only to clone, or if the call is `online`. An attended call is one that runs
the user's hooks or may ask for a password. It keeps the terminal and has no time limit.
"""

import os
import re
import shlex
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from threading import Event, Timer
from typing import IO, TYPE_CHECKING, Any, NamedTuple, TypeAlias

from workspace_todo.errors import Refused, WtodoError
from workspace_todo.system.git.environment import (
    GIT_SECONDS,
    NO_PROGRAMS,
    OFFLINE,
    PLAIN_OUTPUT,
    UNATTENDED,
    as_options,
    dropped_variables,
)
from workspace_todo.system.storage.files import folder_above_with, read_regular, with_slashes
from workspace_todo.system.storage.search_path import find_program, is_batch_file
from workspace_todo.system.text.raw import from_raw

if TYPE_CHECKING:
    import subprocess  # it is loaded only when git is started, which a command with a warm cache seldom does

GitProcess: TypeAlias = "subprocess.Popen[bytes]"

OLDEST_GIT = (2, 29)  # for `fetch --no-write-fetch-head`

_READ_THROUGH_FILTERS = ("status", "blame", "diff")
_LACKS_AN_OBJECT = r"from promisor remote|Cannot read blob|bad tree object|unable to read (tree|[0-9a-f]{40})"
_MAX_CONFIG_BYTES = 1024 * 1024
_MISSING = "git is not installed, or not on PATH"


class GitFailed(WtodoError):
    pass


class GitHung(GitFailed):
    pass


class GitMissing(GitFailed):
    pass


class GitNotOwner(GitFailed):
    """Git refuses a checkout that belongs to another user."""


class GitLacksObject(GitFailed):
    """As in a partial clone, which may not fetch it."""


class GitAnswer(NamedTuple):
    status: int
    output: bytes
    complaint: str


def run_git(folder: str, *arguments: str, timeout: float, stdin: bytes | None = None, online: bool = False) -> bytes:
    """The output of a command that must succeed."""
    answer = call_git(folder, *arguments, timeout=timeout, stdin=stdin, online=online)
    if answer.status:
        raise failure_of(answer, folder)
    return answer.output


def failure_of(answer: GitAnswer, folder: str) -> GitFailed:
    """The error for a command that failed."""
    if re.search(_LACKS_AN_OBJECT, answer.complaint):
        reason = answer.complaint.rpartition("\n")[2].removeprefix("fatal: ")
        return GitLacksObject(f"git lacks an object in {folder}, which may be a partial clone: {reason}")
    reason = answer.complaint.partition("\n")[0].removeprefix("fatal: ")
    return GitFailed(f"git failed in {folder}: {reason}")


def call_git(
    folder: str,
    *arguments: str,
    timeout: float | None,
    stdin: bytes | None = None,
    online: bool = False,
) -> GitAnswer:
    """For a caller that judges the exit status itself. With no timeout, the call is attended."""
    import subprocess

    with git_process(folder, *arguments, attended=timeout is None, feed=bool(stdin), online=online) as process:
        try:
            output, complaint = process.communicate(stdin or None, timeout=timeout)
        except subprocess.TimeoutExpired:
            stop_git(process, force=True)
            raise GitHung(f"git gave no answer in {timeout:g}s in {folder}") from None
    if process.returncode and b"--add safe.directory" in complaint:
        top = folder_above_with(os.path.abspath(folder), ".git") or folder
        raise GitNotOwner(
            f"git refuses {top} for its dubious ownership: it is another user's, and `safe.directory` does not list it",
            f"If you trust it, run `git config --global --add safe.directory {shlex.quote(with_slashes(top))}`.",
        )
    return GitAnswer(process.returncode, output, complaint.decode("utf-8", "replace").strip())


@contextmanager
def git_output(folder: str, *arguments: str, timeout: float, worst_status: int = 0) -> Iterator[IO[bytes]]:
    """For a caller that may want only the start of a long output. It closes the stream once it has enough."""
    with git_process(folder, *arguments, attended=False) as process:
        assert process.stdout and process.stderr
        has_hung = Event()

        def give_up() -> None:
            has_hung.set()
            _stop_if_running(process)

        alarm = Timer(timeout, give_up)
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
    if status and has_hung.is_set():
        raise GitHung(f"git gave no answer in {timeout:g}s in {folder}")
    if not 0 <= status <= worst_status:
        raise GitFailed(f"git failed in {folder}: {complaint.removeprefix('fatal: ')}")


@contextmanager
def git_process(
    folder: str, *arguments: str, attended: bool, feed: bool = False, online: bool = False
) -> Iterator[GitProcess]:
    """For a caller that reads git's output as it comes. `feed` opens a pipe to its standard input."""
    import subprocess

    start = _safe_start(folder)
    command_name = next(word for word in arguments if not word.startswith("-") and "=" not in word)
    overrides = [] if attended else as_options(_overrides(start, command_name))
    command = [_program(os.environ.get("PATH")), "-C", start, *overrides, *arguments]
    stdin = subprocess.PIPE if feed else subprocess.DEVNULL
    try:
        if attended:
            handle = _gitpython().execute(command, as_process=True, istream=stdin)
            process = handle.proc
        else:
            process = subprocess.Popen(
                command,
                env=_unattended_environment(command_name, online),
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
    except (OSError, ImportError):
        raise GitMissing(_MISSING) from None
    with process:
        try:
            yield process
        except BaseException:
            # In a session of its own it gets no Ctrl-C, and leaving would wait for it.
            if not attended and process.poll() is None:
                stop_git(process)
            raise


def stop_git(process: GitProcess, *, force: bool = False) -> None:
    """Stop an unattended git, and all that it started. Unless forced, it first removes what it left half done."""
    if sys.platform == "win32":
        import psutil  # it loads slowly, and hooks import this file

        # The git on PATH is a launcher there, and the real one would keep our pipes open.
        with suppress(psutil.Error):
            for child in psutil.Process(process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    child.kill()
        process.kill()
    else:
        # macOS refuses a signal to a group whose last process has just ended.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL if force else signal.SIGTERM)


def _stop_if_running(process: GitProcess) -> None:
    if process.poll() is None:
        stop_git(process, force=True)


def _unattended_environment(command_name: str, online: bool) -> dict[str, str]:
    dropped = dropped_variables()
    inherited = {name: value for name, value in os.environ.items() if name not in dropped}
    if command_name == "clone":
        return inherited | UNATTENDED  # GIT_ASKPASS may be a script that hands over a token
    if online:
        return inherited | UNATTENDED | {"GIT_ASKPASS": ""}
    return inherited | UNATTENDED | OFFLINE


def _overrides(folder: str, command_name: str) -> dict[str, str]:
    """The settings that an unattended command runs with."""
    if command_name == "clone":
        return {}  # only the user's settings apply, and they make the checkout
    if command_name in _READ_THROUGH_FILTERS:
        return NO_PROGRAMS | PLAIN_OUTPUT | _filters_turned_off(folder)
    return NO_PROGRAMS | PLAIN_OUTPUT


def _filters_turned_off(folder: str) -> dict[str, str]:
    """The settings that turn off every filter, if the repo's own settings name one. Git has no single switch."""
    if _plainly_names_no_filter(folder):
        return {}
    listing = run_git(folder, "config", "--list", "--show-scope", "--name-only", "-z", timeout=GIT_SECONDS)
    fields = from_raw(listing).split("\0")
    scopes, names = fields[:-1:2], fields[1::2]
    own = [name for scope, name in zip(scopes, names, strict=True) if scope in ("local", "worktree")]
    # The user's own filter for Git LFS would run the repo's extensions.
    if not any(name.lower().startswith(("filter.", "lfs.extension.")) for name in own):
        return {}
    filters = {name.rpartition(".")[0] for name in names if name.startswith("filter.")}
    if odd := next((name for name in filters if "=" in name), None):
        raise GitFailed(f"git is not run in {folder}, since {odd} cannot be turned off", "Rename that filter.")
    off = {"clean": "", "smudge": "", "process": "", "required": "false"}
    return {f"{name}.{key}": value for name in filters for key, value in off.items()}


def _plainly_names_no_filter(top: str) -> bool:
    """Whether the repo's config file surely names no filter. This spares most repos a second process."""
    try:
        config = read_regular(os.path.join(top, ".git", "config"), _MAX_CONFIG_BYTES)
    except (OSError, Refused):
        return False
    if config is None or not _has_a_repository(top) or os.path.lexists(os.path.join(top, ".git", "commondir")):
        return False
    return not any(word in config.lower() for word in (b"filter", b"lfs", b"include", b"worktreeconfig"))


def _safe_start(folder: str) -> str:
    """Where to start git, so that the repository which it finds is that of a real checkout.

    Git looks upward, and stops at any folder that has the files of a repository. A clone can bring such a folder, with
    a `config` that runs commands. Naming the repository instead would turn off git's own check of its owner.
    """
    start = current = os.path.realpath(folder)
    impostor = None
    while not _has_a_repository(current):
        if _looks_like_a_git_folder(current):
            impostor = current
        if os.path.dirname(current) == current:
            if impostor:
                raise GitFailed(f"{impostor} has the files of a git repository but is no checkout, so git is not run")
            return start
        current = os.path.dirname(current)
    return current if impostor else start


def _has_a_repository(folder: str) -> bool:
    """Whether git would stop at its `.git`. It passes over one that is incomplete."""
    path = os.path.join(folder, ".git")
    return os.path.isfile(path) or _looks_like_a_git_folder(path)


def _looks_like_a_git_folder(folder: str) -> bool:
    """Whether git would take the folder for a repository, and obey its `config`, whatever its name and origin."""
    return os.path.lexists(os.path.join(folder, "HEAD")) and any(
        os.path.lexists(os.path.join(folder, name)) for name in ("objects", "commondir")
    )


def _gitpython() -> Any:
    """Its command wrapper, which ends git if wtodo is interrupted. Importing it costs too much for other calls."""
    for name in dropped_variables():
        os.environ.pop(name, None)  # GitPython can add to a command's environment, but not take from it
    import git

    return git.Git()


@cache
def _program(search_path: str | None) -> str:
    """The path of git. It is found once for each PATH, or else each of 200 processes would try every folder."""
    program = find_program("git")
    if program is None or is_batch_file(program):
        raise GitMissing(_MISSING)
    return program
