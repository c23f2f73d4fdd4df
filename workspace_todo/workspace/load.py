"""From a folder to a Workspace."""

from __future__ import annotations

import os

from workspace_todo.errors import ConfigError, Refused, WtodoError, explain
from workspace_todo.startup import Any
from workspace_todo.storage.cache import Cache
from workspace_todo.storage.files import is_within, read_regular
from workspace_todo.storage.state import StateFolder
from workspace_todo.workspace import locate
from workspace_todo.workspace.model import Repo, Workspace

MAX_CONFIG_BYTES = 2 * 1024 * 1024


def open_workspace(option: str | None = None, cwd: str | None = None) -> Workspace:
    """The caller's workspace. With no WORKSPACE.toml, an implicit one: this folder and the git repos below it."""
    cwd = current_folder(cwd)
    return find_workspace(option, cwd) or _implicit_workspace(locate.named_root(option) or cwd, cwd)


def find_workspace(option: str | None = None, cwd: str | None = None) -> Workspace | None:
    cwd = current_folder(cwd)
    if root := locate.named_root(option):
        return load_workspace(root, cwd) if os.path.exists(os.path.join(root, locate.CONFIG_NAME)) else None
    if root := locate.root_above(cwd):
        return load_workspace(root, cwd)
    for root in locate.known_roots():
        try:
            workspace = load_workspace(root, cwd)
        except WtodoError:
            continue  # it may have nothing to do with this folder
        if workspace.here():
            return workspace
    return None


def load_workspace(root: str, cwd: str) -> Workspace:
    cache = Cache(StateFolder(root).cache)
    config = _load_config(os.path.join(root, locate.CONFIG_NAME), cache)
    workspace = Workspace(root, cwd, config, cache)
    holders = {(root, config["workspace"]["todo"].lower()): "the meta-TODO"}
    for settings in config["repos"]:
        repo = Repo(settings["name"], resolve_path(settings["path"], root), settings)
        holder = holders.setdefault((repo.home, repo.todo.lower() or "todo.md"), repo.name)
        if holder != repo.name:
            raise ConfigError(
                f"{workspace.config_file}: {repo.name} would share its TODO file with {holder}",
                "Remove it, or give it another `todo`.",
            )
        workspace.add_member(repo)
    if workspace.discover:
        _add_discovered(workspace, workspace.discover)
    _enter_worktree(workspace)
    return workspace


def current_folder(cwd: str | None = None) -> str:
    try:
        return os.path.realpath(cwd) if cwd else os.getcwd()
    except FileNotFoundError:
        return os.path.abspath(os.sep)  # deleted under the shell, which need not stop `-w`


def resolve_path(written: str, root: str) -> str:
    path = os.path.join(root, os.path.expanduser(written))
    if "\\" in written and not os.path.exists(path):
        path = os.path.join(root, os.path.expanduser(written.replace("\\", "/")))
    # realpath looks at every part of the path, which is slow for 200 repos and needless for a plain child.
    plain_child = os.path.dirname(path) == root and os.path.basename(path).strip(".") and not os.path.islink(path)
    return path if plain_child else os.path.realpath(path)


def read_config_bytes(path: str) -> bytes:
    try:
        return read_regular(path, MAX_CONFIG_BYTES) or b""
    except Refused as error:
        raise ConfigError(error.cause, error.remedy, place=path) from None
    except OSError as error:
        raise ConfigError(explain(error), "Make it readable.") from None


def _load_config(path: str, cache: Cache) -> dict[str, Any]:
    data = read_config_bytes(path)
    config = cache.get("config", (path, data))
    if not isinstance(config, dict):
        from workspace_todo.workspace.config import parse_config

        config = parse_config(path, data)
        cache.put("config", (path, data), config)
    return config


def _implicit_workspace(root: str, cwd: str) -> Workspace:
    from workspace_todo.workspace.config import name_from_folder, parse_config

    workspace = Workspace(root, cwd, parse_config("", b""), Cache(None), implicit=True)
    workspace.inbox.todo = ""
    _add_discovered(workspace, ["*"])
    top = locate.checkout_above(root)
    if top and top != root and not workspace.members and not os.path.exists(workspace.inbox.todo_file()):
        return _implicit_workspace(top, cwd)
    if top == root and not workspace.find_repo(name := name_from_folder(workspace.name)):
        workspace.inbox.name = name
        workspace.answer_to(workspace.inbox)
    workspace.warn(None, f"no {locate.CONFIG_NAME}: reading {root} and the git repos below it. `wtodo init` makes one.")
    return workspace


def _add_discovered(workspace: Workspace, patterns: list[str]) -> None:
    from workspace_todo.workspace.discover import matching_checkouts

    for name, path in matching_checkouts(workspace, patterns):
        workspace.add_member(Repo(name, path, {"auto_commit": workspace.inbox.auto_commit}))


def _enter_worktree(workspace: Workspace) -> None:
    worktree = locate.linked_worktree(workspace.cwd)
    if worktree is None or any(is_within(repo.home, worktree[0]) for repo in workspace.members):
        return
    top, main = worktree
    for repo in workspace.members:
        if repo.home == main or (is_within(repo.home, main) and locate.checkout_above(repo.home) == main):
            repo.path = top + repo.home[len(main) :]
