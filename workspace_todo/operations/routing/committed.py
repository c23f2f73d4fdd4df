"""The lines that a repo's git history offers to routing: commit subjects, and the names of files and folders."""

import os
import re
from collections.abc import Callable
from threading import Event
from typing import NamedTuple

from workspace_todo.operations.routing.counts import WeightedLine
from workspace_todo.operations.routing.files import NOT_THE_REPOS_OWN
from workspace_todo.sources.bookkeeping import BOOKKEEPING_NAMES, COMMIT_PREFIX
from workspace_todo.system.git.digest import MOST_SUBJECTS, Subjects, TrackedFolder
from workspace_todo.system.git.run import GitFailed, GitHung, GitMissing
from workspace_todo.system.storage.cache import Cache
from workspace_todo.system.storage.files import is_within, relative_path
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Repo
from workspace_todo.workspace.parallel import in_parallel_with_progress

HALF_LIFE = 200
"""A subject counts half after so many later commits. Dates would make a quiet repo forget what it is about."""
MOST_NAMES = 2_000

# The type of a conventional commit says nothing about the repo. Its scope does.
_TYPE = re.compile(r"(?:feat|fix|chore|docs?|refactor|tests?|ci|build|perf|style|revert)(\([^)]*\))?!?:", re.I)


class HistoryText(NamedTuple):
    subjects: list[WeightedLine]
    names: list[str]


def read_histories(
    context: Context, repos: list[Repo], checkouts: dict[Repo, str], keep: Callable[[Repo, HistoryText], None]
) -> None:
    """`checkouts` has the top of every member's. `keep` is called from several threads, for each repo that git read."""
    workspace = context.workspace
    gave_up = Event()  # so that 200 hanging repos cost one timeout

    def read(repo: Repo) -> GitFailed | None:
        if gave_up.is_set() or not os.path.isdir(repo.path):
            return None
        is_whole = os.path.samefile(repo.path, checkouts[repo])
        folder = TrackedFolder(repo.path, is_whole, _members_inside(repo, checkouts), workspace.git_timeout)
        try:
            keep(repo, _text_of(folder, workspace.cache))
        except GitFailed as error:
            if isinstance(error, GitHung | GitMissing):
                gave_up.set()
            return error
        return None

    failures = in_parallel_with_progress(context, "Reading commits for routing", read, repos)
    for repo, failure in zip(repos, failures, strict=True):
        if isinstance(failure, GitMissing):
            context.warn(None, f"{failure.cause}, so routing reads no commits. Install it.", topic="routing needs git")
        elif isinstance(failure, GitHung):
            context.warn(repo.name, f"{failure.cause}, so routing did not read every repo. Raise `git_timeout`.")
        elif failure:
            remedy = failure.remedy or "Run `git log` there to see why."
            context.warn(repo.name, f"routing did not read the commits of {repo.name}: {failure.cause}. {remedy}")


def _members_inside(repo: Repo, checkouts: dict[Repo, str]) -> list[str]:
    """The folders below it that are other members, and share its checkout."""
    sharing = (other for other, top in checkouts.items() if top == checkouts[repo] and other.path != repo.path)
    return [relative_path(other.path, repo.path) for other in sharing if is_within(other.path, repo.path)]


def _text_of(folder: TrackedFolder, cache: Cache) -> HistoryText:
    name, key = f"subjects:{folder.path}", (folder.path, folder.is_whole_checkout, list(folder.left_out))
    known: Subjects = cache.get(name, key) or {}
    subjects = folder.subjects(known)
    if subjects != known:
        cache.put(name, key, subjects)
    # wtodo's own commits only repeat the tasks, and would keep one here that has since been moved away.
    latest = [subject for subject in subjects.values() if subject and not subject.startswith(COMMIT_PREFIX)]
    weighted = [(_without_type(subject), 0.5 ** (age / HALF_LIFE)) for age, subject in enumerate(latest)]
    return HistoryText(weighted[:MOST_SUBJECTS], _names_in(folder.paths()) if subjects else [])


def _without_type(subject: str) -> str:
    match = _TYPE.match(subject)
    return (match[1] or "") + subject[match.end() :] if match else subject


def _names_in(paths: list[str]) -> list[str]:
    """Each once, and without its ending. Those nearest the top say most about a repo, so they are the ones kept."""
    depths: dict[str, int] = {}
    for path in paths:
        for depth, name in enumerate(path.split("/")):
            if name in NOT_THE_REPOS_OWN or name in BOOKKEEPING_NAMES:
                break
            if depths.get(name, depth) >= depth:
                depths[name] = depth
    stems = dict.fromkeys(name.rpartition(".")[0] or name for name in sorted(depths, key=depths.__getitem__))
    return list(stems)[:MOST_NAMES]
