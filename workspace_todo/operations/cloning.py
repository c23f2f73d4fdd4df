"""Cloning the members that this machine does not have yet."""

import os
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

from workspace_todo.operations.clone_checks import clone_origin, reason_not_to_clone
from workspace_todo.system.git.run import GitFailed, GitProcess, git_process, run_git, stop_git
from workspace_todo.system.storage.files import is_within
from workspace_todo.system.text.raw import from_raw
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Repo

_WANTS_A_PERSON = re.compile(r"terminal prompts disabled|Permission denied \(|Host key verification failed")
_RECEIVED = re.compile(rb"Receiving objects: +([0-9]{1,3})%")
_CHATTER = re.compile(r"Cloning into |done\.$|(?:remote: )?(?:\w+ (?:objects|deltas|files):|Total )")
_KEPT_OUTPUT = 4096


class Clone(NamedTuple):
    repo: Repo
    result: str
    """`cloned`, `present` or `failed`; in a dry run, `missing` in place of `cloned`."""
    error: str | None = None


class Cloner:
    def __init__(
        self, context: Context, progress: Callable[[Repo, int], None], finished: Callable[[Clone], None]
    ) -> None:
        """`progress` gets a repo and a percentage. Both are called from several threads."""
        self._context = context
        self._progress, self._finished = progress, finished
        self._running: set[GitProcess] = set()

    def clone_all(self, repos: list[Repo], jobs: int) -> list[Clone]:
        """It never prompts. One failure stops no other clone."""
        results: dict[Repo, Clone] = {}
        for wave in _outermost_first(repos):
            failed = [clone.repo for clone in results.values() if clone.error]
            with ThreadPoolExecutor(jobs) as pool:
                try:
                    futures = [pool.submit(self._clone_unless_blocked, repo, failed) for repo in wave]
                    results |= {repo: future.result() for repo, future in zip(wave, futures, strict=True)}
                except BaseException:
                    pool.shutdown(wait=False, cancel_futures=True)
                    self._stop()
                    raise
        return [results[repo] for repo in repos]

    def clone_asking(self, repo: Repo) -> Clone:
        """For a terminal, and one repo at a time: git and ssh may ask for a password, or whether to trust a host."""
        return self._clone(repo, attended=True)

    def _clone_unless_blocked(self, repo: Repo, failed: list[Repo]) -> Clone:
        clone = check_presence(self._context, repo)
        if clone.result == "present":
            return clone
        # Its folder would be in the way of the next attempt at the outer repo.
        if outer := next((other for other in failed if is_within(repo.home, other.home)), None):
            clone = Clone(repo, "failed", f"it lies in {outer.name}, which was not cloned.")
        elif clone.result == "missing":
            self._progress(repo, 0)
            clone = self._clone(repo, attended=False)
        self._finished(clone)
        return clone

    def _clone(self, repo: Repo, *, attended: bool) -> Clone:
        arguments = ("clone", "--progress", "--", clone_origin(self._context.workspace, repo.url), repo.home)
        output = b""
        with git_process(self._context.workspace.root, *arguments, attended=attended) as process:
            assert process.stderr
            self._running.add(process)
            while chunk := os.read(process.stderr.fileno(), _KEPT_OUTPUT):
                output = (output + chunk)[-_KEPT_OUTPUT:]
                if not attended and (percentages := _RECEIVED.findall(chunk)):
                    self._progress(repo, int(percentages[-1]))
        self._running.discard(process)
        if process.returncode:
            return Clone(repo, "failed", _cause(output))
        with suppress(GitFailed):
            self._warn_if_no_branch(repo)
        return Clone(repo, "cloned")

    def _warn_if_no_branch(self, repo: Repo) -> None:
        """git succeeds, and checks nothing out, when the remote's HEAD names a branch that it does not have."""
        if os.listdir(repo.home) != [".git"]:
            return
        timeout = self._context.workspace.git_timeout
        refs = from_raw(run_git(repo.home, "for-each-ref", "--format=%(refname)", timeout=timeout)).split()
        branches = [ref.split("/", 3)[3] for ref in refs if ref.startswith("refs/remotes/")]
        if branches and "HEAD" not in branches and not any(ref.startswith("refs/heads/") for ref in refs):
            self._context.warn(
                repo.name,
                "nothing is checked out, since the remote's HEAD names a missing branch. "
                f"Run `git switch BRANCH` in {repo.home}; its branches include {', '.join(branches[:5])}.",
            )

    def _stop(self) -> None:
        """Ctrl-C does not reach other sessions."""
        for process in list(self._running):
            with suppress(OSError):
                stop_git(process)


def check_presence(context: Context, repo: Repo) -> Clone:
    """Whether the repo is `present`, `missing`, or cannot be cloned."""
    if os.path.isdir(repo.home) and (not repo.url or _has_files(repo.home)):
        if repo.url and not repo.is_checkout:
            context.warn(repo.name, f"{repo.home} is not a git checkout, and was left alone. Move it away to clone.")
        return Clone(repo, "present")
    if reason := reason_not_to_clone(context.workspace, repo):
        return Clone(repo, "failed", f"{reason} in {context.workspace.config_file}.")
    return Clone(repo, "missing")


def not_accepted_clones(context: Context) -> list[Clone]:
    """A failure for each member that lies outside the root and is not accepted yet."""
    workspace = context.workspace
    error = f"it lies outside the root. If you trust {workspace.config_file}, accept that with `wtodo init`."
    outside = [reach for reach in workspace.withheld if reach.key == "path"]
    return [Clone(Repo(reach.repo, reach.path, reach.path), "failed", error) for reach in outside]


def wants_a_person(clone: Clone) -> bool:
    return bool(clone.error and _WANTS_A_PERSON.search(clone.error))


def _has_files(folder: str) -> bool:
    try:
        return bool(os.listdir(folder))
    except OSError:
        return True


def _outermost_first(repos: list[Repo]) -> list[list[Repo]]:
    """Waves that can run side by side. git clones only into an empty folder, so a repo waits for those around it."""
    waves: dict[int, list[Repo]] = {}
    earlier: dict[str, int] = {}
    for repo in sorted(repos, key=lambda repo: (len(repo.home), not repo.url)):
        folder = repo.home
        while folder not in earlier and folder != os.path.dirname(folder):
            folder = os.path.dirname(folder)
        earlier[repo.home] = wave = earlier.get(folder, -1) + 1
        waves.setdefault(wave, []).append(repo)
    return list(waves.values())


def _cause(output: bytes) -> str:
    lines = (line.strip() for line in output.decode("utf-8", "replace").splitlines())
    said = [line.removeprefix("fatal: ") for line in lines if line and not _CHATTER.match(line)]
    cause = re.sub(r"(?<=://)[^/@\s]*+@", "", "; ".join(line.rstrip(".") for line in said[:2]))  # no password
    return f"{cause[:300] or 'git gave no reason'}. Check its `url`, and your access to it."
