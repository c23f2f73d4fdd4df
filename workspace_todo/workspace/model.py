"""A workspace and its repos, as WORKSPACE.toml describes them. Neither ever changes once it is made."""

import os
import zlib
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from workspace_todo.errors import ConfigError, NotFound, did_you_mean
from workspace_todo.system.git.checkouts import linked_worktree
from workspace_todo.system.storage.cache import Cache
from workspace_todo.system.storage.files import is_within
from workspace_todo.system.storage.spelling import as_on_disk, name_on_disk
from workspace_todo.system.storage.state import StateFolder
from workspace_todo.workspace.locate import CONFIG_NAME
from workspace_todo.workspace.main_file import main_file_on_disk

INBOX = "workspace"
MINE = "mine"

DEFAULT_WORKING_FILE = "memory/working.md"


class Reach(NamedTuple):
    """A setting that names a place outside the root."""

    repo: str
    key: str
    path: str
    url: str = ""
    """What `repo clone` would put there."""


class Repo(NamedTuple):
    name: str
    home: str
    """The folder that WORKSPACE.toml names."""
    path: str
    """The folder to work in: `home`, or a linked worktree of it."""
    todo: str = ""
    url: str = ""
    aliases: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    protect: bool = False
    auto_commit: bool = False
    sources: tuple[str, ...] | None = ()
    """The patterns that add sources or leave them out. With None it has only its main file."""
    encoding: str = "utf-8"
    """Of its files that have no BOM."""
    issues: bool | str = False
    """Whether its forge's issues are shown. MINE keeps to those that concern the user."""

    @property
    def in_worktree(self) -> bool:
        return self.path != self.home

    @property
    def is_checkout(self) -> bool:
        return os.path.exists(os.path.join(self.path, ".git"))

    def main_path(self) -> str:
        """The path of its main file, which is where `add` writes. The file need not exist yet."""
        if self.todo:
            return as_on_disk(os.path.normpath(os.path.join(self.path, self.todo.replace("\\", "/"))))
        usual = os.path.join(self.path, name_on_disk(self.path, "TODO.md"))
        if os.path.lexists(usual):
            return usual
        return main_file_on_disk(self.path) or usual


class Workspace(NamedTuple):
    root: str
    name: str
    inbox: Repo
    """The root as a repo. Its main file is the meta-TODO."""
    discover: tuple[str, ...]
    working_file: str
    stale_after: float
    lock_timeout: float
    git_timeout: float
    plans: Mapping[str, tuple[str, ...]]
    agent_settings: Mapping[str, Any]
    agent_keys_set: tuple[str, ...]
    state: StateFolder
    cache: Cache
    implicit: bool
    """There is no WORKSPACE.toml: the workspace can be read, and nothing may be written."""
    notices: tuple[str, ...]
    """What was odd about the configuration. Each request starts with these as its warnings."""
    withheld: tuple[Reach, ...] = ()
    """What is left out of it, until `wtodo init` accepts that."""
    members: tuple[Repo, ...] = ()
    by_name: Mapping[str, Repo] = MappingProxyType({})
    layout: int = 0
    """A checksum of where the repos are and how they are read, which decides whose a file is."""
    is_for_a_hook: bool = False
    """A hook has no time to ask git about branches."""

    @property
    def config_file(self) -> str:
        return os.path.join(self.root, CONFIG_NAME)

    @property
    def repos(self) -> list[Repo]:
        return [*self.members, self.inbox]

    def with_members(self, members: Iterable[Repo]) -> Self:
        members = tuple(members)
        by_name = {name.casefold(): repo for repo in (self.inbox, *members) for name in (repo.name, *repo.aliases)}
        repos = (self.inbox, *members)
        places = "\0".join(
            f"{repo.path}\0{repo.todo}\0{repo.sources}\0{repo.encoding}\0{repo.issues}" for repo in repos
        )
        return self._replace(
            members=members,
            by_name=MappingProxyType({INBOX: self.inbox} | by_name),
            layout=zlib.crc32(places.encode("utf-8", "replace")),
        )

    def with_main_checkouts(self) -> Self:
        """As it is for a caller who stands in no worktree."""
        return self.with_members(repo._replace(path=repo.home) for repo in self.members)

    def find_repo(self, name: str) -> Repo | None:
        """By name or alias, in any letter case."""
        return self.by_name.get(name.casefold())

    def repo(self, name: str) -> Repo:
        if (found := self.find_repo(name.rstrip("/"))) is None:
            if any(reach.repo.casefold() == name.casefold() for reach in self.withheld):
                raise NotFound(f"{name} reaches outside the root, and is not accepted yet", "See `wtodo doctor`.")
            names = [name for repo in self.repos for name in (repo.name, *repo.aliases)]
            raise NotFound(f"there is no repo {name!r}", did_you_mean(name, names) or "See `wtodo repo list`.")
        return found

    def member_at(self, path: str) -> Repo | None:
        """The innermost member that holds an absolute, resolved path, in its main checkout or any worktree."""
        candidates = [path]
        if worktree := linked_worktree(path):
            candidates.append(worktree.in_main_checkout(path))
        for candidate in candidates:
            if holders := [repo for repo in self.members if is_within(candidate, repo.home)]:
                return max(holders, key=lambda repo: len(repo.home))
        return None

    def require_config(self) -> None:
        if self.implicit:
            raise ConfigError(f"there is no {CONFIG_NAME} in or above {self.root}", "Run `wtodo init` there first.")
