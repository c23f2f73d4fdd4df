"""A workspace and its repos. Hooks load this on every event, so it uses neither dataclasses nor pathlib."""

from __future__ import annotations

import os

from workspace_todo.errors import ConfigError, NotFound, did_you_mean
from workspace_todo.startup import Any
from workspace_todo.storage.cache import Cache
from workspace_todo.storage.files import is_within
from workspace_todo.storage.state import StateFolder
from workspace_todo.workspace.locate import CONFIG_NAME, linked_worktree

INBOX = "workspace"
ARCHIVE_NAME = "TODO-archive.md"
AI_TODO_FOLDERS = (".ai-todo", ".todo.ai")
TODO_NAMES = ("todo.md", "tasks.md", "todo", "todo.txt")


class Repo:
    def __init__(self, name: str, path: str, settings: dict[str, Any]) -> None:
        self.name = name
        self.home = path
        """The folder that WORKSPACE.toml names."""
        self.path = path
        """The folder to work in: `home`, or the linked worktree that the caller stands in."""
        self.todo: str = settings.get("todo", "")
        self.url: str = settings.get("url", "")
        self.aliases: list[str] = settings.get("aliases", [])
        self.groups: list[str] = settings.get("groups", [])
        self.keywords: list[str] = settings.get("keywords", [])
        self.paths: list[str] = settings.get("paths", [])
        self.protect: bool = settings.get("protect", False)
        self.auto_commit: bool = settings.get("auto_commit", False)

    @property
    def in_worktree(self) -> bool:
        return self.path != self.home

    @property
    def is_checkout(self) -> bool:
        return os.path.exists(os.path.join(self.path, ".git"))

    def todo_file(self) -> str:
        """The path of its TODO file, or of the one that the first `add` will make."""
        if self.todo:
            return os.path.normpath(os.path.join(self.path, self.todo.replace("\\", "/")))
        usual = os.path.join(self.path, "TODO.md")
        if os.path.lexists(usual):
            return usual
        try:
            present = {name.lower(): name for name in sorted(os.listdir(self.path), reverse=True)}
        except OSError:
            return usual
        names = [*(present[name] for name in TODO_NAMES if name in present), os.path.join("docs", "TODO.md")]
        return next(filter(os.path.isfile, (os.path.join(self.path, name) for name in names)), usual)


class Workspace:
    def __init__(self, root: str, cwd: str, config: dict[str, Any], cache: Cache, *, implicit: bool = False) -> None:
        self.root = root
        self.cwd = cwd
        self.cache = cache
        self.implicit = implicit
        """There is no WORKSPACE.toml: the workspace can be read, and nothing may be written."""
        self.config_file = os.path.join(root, CONFIG_NAME)
        self.state = StateFolder(root)
        settings = config["workspace"]
        self.name: str = settings["name"] or os.path.basename(root)
        self.discover: list[str] = settings["discover"]
        self.working_file = os.path.normpath(os.path.join(root, settings["working_file"]))
        self.stale_after: float = settings["stale_after"]
        self.lock_timeout: float = settings["lock_timeout"]
        self.git_timeout: float = settings["git_timeout"]
        self.plans: dict[str, list[str]] = config["plans"]
        self.agent_settings: dict[str, Any] = config["agent"]
        self.agent_keys_set: list[str] = config["agent_keys_set"]
        self.inbox = Repo(INBOX, root, {"todo": settings["todo"], "auto_commit": settings["auto_commit"]})
        self.members: list[Repo] = []
        self.warnings: dict[tuple[str | None, str], None] = {(None, message): None for message in config["warnings"]}
        self._by_name: dict[str, Repo] = {INBOX: self.inbox}

    @property
    def repos(self) -> list[Repo]:
        return [*self.members, self.inbox]

    def add_member(self, repo: Repo) -> None:
        self.members.append(repo)
        self.answer_to(repo)

    def answer_to(self, repo: Repo) -> None:
        self._by_name |= {name.casefold(): repo for name in (repo.name, *repo.aliases)}

    def warn(self, repo: str | None, message: str) -> None:
        self.warnings[repo, message] = None

    def find_repo(self, name: str) -> Repo | None:
        return self._by_name.get(name.casefold())

    def repo(self, name: str) -> Repo:
        """By name or alias in any letter case; `.` is the repo that the caller stands in."""
        if name == ".":
            found = self.here() or (self.inbox if is_within(self.cwd, self.root) else None)
            if found is None:
                raise NotFound(f"{self.cwd} is in no repo of this workspace", "Name one: `wtodo repo list` shows them.")
        elif (found := self.find_repo(name.rstrip("/"))) is None:
            names = [name for repo in self.repos for name in (repo.name, *repo.aliases)]
            raise NotFound(f"there is no repo {name!r}", did_you_mean(name, names) or "See `wtodo repo list`.")
        return found

    def here(self) -> Repo | None:
        return self.member_at(self.cwd)

    def member_at(self, path: str) -> Repo | None:
        """The innermost member that holds an absolute, resolved path, in its main checkout or any worktree."""
        worktree = linked_worktree(path)
        for candidate in (path, worktree[1] + path[len(worktree[0]) :]) if worktree else (path,):
            holders = [repo for repo in self.members if is_within(candidate, repo.home)]
            if holders:
                return max(holders, key=lambda repo: len(repo.home))
        return None

    def require_config(self) -> None:
        if self.implicit:
            raise ConfigError(f"there is no {CONFIG_NAME} in or above {self.root}", "Run `wtodo init` there first.")
