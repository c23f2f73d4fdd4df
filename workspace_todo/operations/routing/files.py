"""Which repos a path belongs to: by their `paths` rules, or because they have such a file."""

import os
from collections import defaultdict, deque
from functools import cached_property
from itertools import islice

from workspace_todo.system.git.patterns import Patterns
from workspace_todo.system.storage.spelling import real_path
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Repo

MOST_ENTRIES = 100_000
MOST_PER_FOLDER = 5_000

NOT_THE_REPOS_OWN = {"node_modules", "vendor", "venv", "site-packages", "__pycache__", "target", "build", "dist"}
# A task that mentions one of these is as likely to be for a repo that lacks it.
_IN_ANY_REPO = {"readme", "todo", "tasks", "changelog", "license", "contributing", "agents", "claude", "security"}
_DOCUMENT_ENDINGS = ("", "md", "txt", "rst")


class FileFinder:
    def __init__(self, context: Context, start: str) -> None:
        """`start` is the folder that `../` is read from."""
        self._context = context
        self._workspace = context.workspace
        self._start = start
        self._known_holders: dict[str, list[Repo]] = {}

    def by_rule(self, paths: list[str]) -> dict[Repo, str]:
        """The first of the paths that each repo's `paths` match."""
        if not paths:
            return {}
        matched = {}
        for repo, rules in self._rules.items():
            if path := next(filter(rules.selects, paths), None):
                matched[repo] = path
        return matched

    def holders(self, path: str) -> list[Repo]:
        """The repos that have a file or folder whose path ends like this."""
        if path not in self._known_holders:
            self._known_holders[path] = self._find(path)
        return self._known_holders[path]

    def _find(self, path: str) -> list[Repo]:
        workspace = self._workspace
        if os.path.isabs(path) or path.startswith(("~/", "../")):
            return self._owner(os.path.join(self._start, os.path.expanduser(path)))
        stem, _, ending = path.lower().partition(".")
        if (stem in _IN_ANY_REPO and ending in _DOCUMENT_ENDINGS) or path == ".gitignore" or ".." in path.split("/"):
            return []
        if "/" in path and (owner := self._owner(os.path.join(workspace.root, path))):
            return owner
        tail = "/" + path.rstrip("/")
        found = {repo for repo, place in self._places.get(tail.rpartition("/")[2], ()) if place.endswith(tail)}
        # A path from the top of a repo needs no search, so it is found at any depth.
        return [repo for repo in workspace.members if repo in found or self._has(repo, tail)]

    def _owner(self, path: str) -> list[Repo]:
        repo = self._workspace.member_at(real_path(path)) if os.path.exists(path) else None
        return [repo] if repo else []

    def _has(self, repo: Repo, tail: str) -> bool:
        at_home = os.path.normpath(repo.home + tail)
        return os.path.lexists(repo.path + tail) and self._workspace.member_at(at_home) is repo

    @cached_property
    def _rules(self) -> dict[Repo, Patterns]:
        rules = {}
        for repo in self._workspace.members:
            if repo.paths:
                try:
                    rules[repo] = Patterns(repo.paths)
                except ValueError as error:
                    config = self._workspace.config_file
                    self._context.warn(repo.name, f"{config}: `paths` has a bad pattern, and is skipped: {error}")
        return rules

    @cached_property
    def _places(self) -> dict[str, list[tuple[Repo, str]]]:
        """By file name. All repos are searched level by level, so that a huge one cannot use up the others' turn."""
        members = self._workspace.members
        tops = {repo.path for repo in members}
        places = defaultdict(list)
        folders = deque((repo, "") for repo in members)
        left = MOST_ENTRIES
        while folders and left > 0:
            repo, folder = folders.popleft()
            entries = self._entries(repo, repo.path + folder)
            left -= len(entries)
            for name, is_folder in entries:
                place = f"{folder}/{name}"
                if is_folder and (_is_foreign(name) or os.path.normpath(repo.path + place) in tops):
                    continue
                places[name].append((repo, place))
                if is_folder:
                    folders.append((repo, place))
        if folders:
            self._context.warn(
                None,
                f"the search for a mentioned file stopped after {MOST_ENTRIES:,} names. "
                "Write its path from the top of its repo.",
            )
        return places

    def _entries(self, repo: Repo, folder: str) -> list[tuple[str, bool]]:
        try:
            with os.scandir(folder) as listing:
                entries = [(e.name, e.is_dir(follow_symlinks=False)) for e in islice(listing, MOST_PER_FOLDER + 1)]
        except FileNotFoundError:
            return []
        except OSError as error:
            self._context.warn(repo.name, f"{folder} was not searched for a mentioned file: {error.strerror}")
            return []
        if len(entries) > MOST_PER_FOLDER:
            # All or nothing: which part comes first is up to the file system.
            self._context.warn(
                repo.name, f"{folder} was not searched for a mentioned file: it has over {MOST_PER_FOLDER:,} entries"
            )
            return []
        return sorted(entries)


def _is_foreign(folder: str) -> bool:
    return folder in NOT_THE_REPOS_OWN or (folder.startswith(".") and folder != ".github")
