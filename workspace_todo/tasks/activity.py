"""When each repo was last worked on, and which are dormant."""

import os
from collections.abc import Iterable, Mapping
from datetime import datetime

from workspace_todo.errors import WtodoError
from workspace_todo.sources.dormancy import dormant_before
from workspace_todo.system.git.branch_files import Repository
from workspace_todo.system.git.checkouts import checkout_above
from workspace_todo.system.git.recent import last_commit_time, uncommitted_paths
from workspace_todo.system.git.status import GitState
from workspace_todo.system.storage.files import modified_or_zero
from workspace_todo.system.storage.versions import version_of
from workspace_todo.tasks.tree import TaskTree
from workspace_todo.workspace.model import INBOX, Repo
from workspace_todo.workspace.parallel import in_parallel
from workspace_todo.workspace.privacy import privacy_of


class Activity:
    """Work is a commit, an uncommitted edit, or a logged event. Times are seconds since the epoch."""

    def __init__(self, tree: TaskTree) -> None:
        self._tree = tree
        self._commits: dict[str, float | None] = {}
        self._edits: dict[str, float] = {}

    def dormant(self, repos: Iterable[Repo]) -> set[str]:
        """The names of those that have had no work for DORMANT_DAYS. The meta-TODO is never dormant."""
        since = dormant_before()
        # The cheapest evidence is heard first, since most repos are live.
        quiet = [repo for repo in repos if repo.name != INBOX and self._last_event(repo) < since]
        self._find_commits(quiet)
        quiet = [repo for repo in quiet if (self._commits[repo.name] or 0) < since]
        self._find_edits(quiet)
        return {repo.name for repo in quiet if self._edits[repo.name] < since}

    def last_work(self, repos: list[Repo], states: Mapping[str, GitState]) -> dict[str, float]:
        """By repo name. `states` is what `git status` has said already, so that it need not run again."""
        self._find_commits(repos)
        for repo in repos:
            if state := states.get(repo.name):
                self._edits[repo.name] = self._last_edit(repo, repo.path, state.dirty_files)
        self._find_edits(repos)
        return {
            repo.name: max(self._last_event(repo), self._commits[repo.name] or 0, self._edits[repo.name])
            for repo in repos
        }

    def _last_event(self, repo: Repo) -> float:
        time = self._tree.ledger.last_event_in.get(repo.name)
        return datetime.fromisoformat(time).timestamp() if time else 0

    def _find_commits(self, repos: list[Repo]) -> None:
        cache = self._tree.workspace.cache
        unknown = []
        for repo in repos:
            if repo.name in self._commits:
                continue
            checkout = checkout_above(repo.path)
            self._commits[repo.name] = cache.get(_cache_name(repo), checkout) if checkout else None
            if checkout and self._commits[repo.name] is None:
                unknown.append(repo)
        if unknown:
            times = in_parallel(self._ask_for_commit, unknown)
            self._commits.update({repo.name: time for repo, time in zip(unknown, times, strict=True)})

    def _ask_for_commit(self, repo: Repo) -> float | None:
        """None if git cannot say, as before the first commit."""
        workspace, checkout = self._tree.workspace, checkout_above(repo.path) or repo.path
        versions = [version_of(path) for path in Repository.at(checkout).paths_to_watch()]
        try:
            time = last_commit_time(checkout, repo.path, workspace.git_timeout)
        except WtodoError:
            return None
        workspace.cache.put(_cache_name(repo), checkout, time, versions)
        return time

    def _find_edits(self, repos: list[Repo]) -> None:
        unknown = [repo for repo in repos if repo.name not in self._edits]
        if unknown:
            for repo, paths in zip(unknown, in_parallel(self._ask_for_edits, unknown), strict=True):
                self._edits[repo.name] = self._last_edit(repo, checkout_above(repo.path) or repo.path, paths)

    def _ask_for_edits(self, repo: Repo) -> list[str]:
        if self._commits[repo.name] is None:
            return []
        try:
            return uncommitted_paths(repo.path, self._tree.workspace.git_timeout)
        except WtodoError:
            return []

    def _last_edit(self, repo: Repo, checkout: str, uncommitted: Iterable[str]) -> float:
        """A fresh clone has new files, so a task file's own time counts only where git knows nothing of it."""
        paths = [os.path.join(checkout, path) for path in uncommitted]
        has_no_history = self._commits[repo.name] is None
        main = self._tree.sources(repo)[0].path
        if has_no_history:
            paths += [source.path for source in self._tree.sources(repo)]
        elif privacy_of(self._tree.workspace, main).is_ignored:
            paths.append(main)
        return max(map(modified_or_zero, paths), default=0)


def _cache_name(repo: Repo) -> str:
    return f"last-commit:{repo.path}"
