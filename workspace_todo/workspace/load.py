"""From a folder to a Workspace."""

from __future__ import annotations

import os
from collections.abc import Sequence
from types import MappingProxyType

from workspace_todo.errors import ConfigError, Refused, WtodoError, explain
from workspace_todo.git.checkouts import checkout_above, linked_worktree
from workspace_todo.startup import Any
from workspace_todo.storage.cache import Cache
from workspace_todo.storage.files import is_within, read_regular
from workspace_todo.storage.state import StateFolder
from workspace_todo.workspace import locate
from workspace_todo.workspace.actor import Actor
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import INBOX, Repo, Workspace

MAX_CONFIG_BYTES = 2 * 1024 * 1024


def open_context(actor: Actor, option: str | None = None, cwd: str | None = None) -> Context:
    """A request to the caller's workspace. With no WORKSPACE.toml, that is this folder and the git repos below it."""
    cwd = current_folder(cwd)
    workspace = find_workspace(option, cwd) or _implicit_workspace(locate.named_root(option) or cwd)
    return Context(seen_from(workspace, cwd), cwd, actor)


def reloaded(context: Context) -> Context:
    """The same request, with the configuration as it is now."""
    old = context.workspace
    has_config = os.path.exists(old.config_file)
    return context.seeing(
        seen_from(load_workspace(old.root) if has_config else _implicit_workspace(old.root), context.cwd)
    )


def find_workspace(option: str | None, cwd: str) -> Workspace | None:
    if root := locate.named_root(option):
        return load_workspace(root) if os.path.exists(os.path.join(root, locate.CONFIG_NAME)) else None
    if root := locate.root_above(cwd):
        return load_workspace(root)
    for root in locate.known_roots():
        try:
            workspace = load_workspace(root)
        except WtodoError:
            continue  # it may have nothing to do with this folder
        if workspace.member_at(cwd):
            return workspace
    return None


def load_workspace(root: str) -> Workspace:
    cache = Cache(StateFolder(root).cache)
    config = _load_config(os.path.join(root, locate.CONFIG_NAME), cache)
    workspace = _from_config(root, config, cache)
    members = [_member(root, settings) for settings in config["repos"]]
    holders = {(root, workspace.inbox.todo.lower()): "the meta-TODO"}
    for repo in members:
        holder = holders.setdefault((repo.home, repo.todo.lower() or "todo.md"), repo.name)
        if holder != repo.name:
            cause = f"{repo.name} would share its TODO file with {holder}"
            raise ConfigError(cause, "Remove it, or give it another `todo`.", place=workspace.config_file)
    workspace = workspace.with_members(members)
    return _with_discovered(workspace, workspace.discover) if workspace.discover else workspace


def blank_workspace(root: str) -> Workspace:
    """One with the default settings, no member and no cache."""
    from workspace_todo.workspace.config import parse_config

    return _from_config(root, parse_config("", b""), Cache(None)).with_members([])


def seen_from(workspace: Workspace, cwd: str) -> Workspace:
    """For a caller in a linked worktree, the members of that checkout are the worktree's."""
    worktree = linked_worktree(cwd)
    if worktree is None or any(is_within(repo.home, worktree[0]) for repo in workspace.members):
        return workspace
    top, main = worktree

    def as_seen(repo: Repo) -> Repo:
        belongs = repo.home == main or (is_within(repo.home, main) and checkout_above(repo.home) == main)
        return repo._replace(path=top + repo.home[len(main) :]) if belongs else repo

    return workspace.with_members(map(as_seen, workspace.members))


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
    config: dict[str, Any] | None = cache.get("config", (path, data))
    if config is None:
        from workspace_todo.workspace.config import parse_config

        config = parse_config(path, data)
        cache.put("config", (path, data), config)
    return config


def _from_config(root: str, config: dict[str, Any], cache: Cache) -> Workspace:
    settings = config["workspace"]
    return Workspace(
        root=root,
        name=settings["name"] or os.path.basename(root),
        inbox=Repo(INBOX, root, root, settings["todo"], auto_commit=settings["auto_commit"]),
        discover=tuple(settings["discover"]),
        working_file=os.path.normpath(os.path.join(root, settings["working_file"])),
        stale_after=settings["stale_after"],
        lock_timeout=settings["lock_timeout"],
        git_timeout=settings["git_timeout"],
        plans=MappingProxyType({name: tuple(steps) for name, steps in config["plans"].items()}),
        agent_settings=MappingProxyType(config["agent"]),
        agent_keys_set=tuple(config["agent_keys_set"]),
        state=StateFolder(root),
        cache=cache,
        implicit=False,
        notices=tuple(config["warnings"]),
    )


def _member(root: str, settings: dict[str, Any]) -> Repo:
    home = resolve_path(settings["path"], root)
    fields: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value for key, value in settings.items()
    }
    fields |= {"home": home, "path": home}
    return Repo(**fields)


def _implicit_workspace(root: str) -> Workspace:
    from workspace_todo.workspace.config import name_from_folder

    workspace = _with_discovered(blank_workspace(root), ["*"])
    inbox = workspace.inbox._replace(todo="")
    top = checkout_above(root)
    if top and top != root and not workspace.members and not os.path.exists(inbox.main_path()):
        return _implicit_workspace(top)
    if top == root and not workspace.find_repo(name := name_from_folder(workspace.name)):
        inbox = inbox._replace(name=name)
    notice = f"no {locate.CONFIG_NAME}: reading {root} and the git repos below it. `wtodo init` makes one."
    workspace = workspace._replace(inbox=inbox, implicit=True, notices=(*workspace.notices, notice))
    return workspace.with_members(workspace.members)


def _with_discovered(workspace: Workspace, patterns: Sequence[str]) -> Workspace:
    from workspace_todo.workspace.discover import matching_checkouts

    notices = list(workspace.notices)
    found = [
        Repo(name, path, path, auto_commit=workspace.inbox.auto_commit)
        for name, path in matching_checkouts(workspace, list(patterns), notices.append)
    ]
    return workspace._replace(notices=tuple(notices)).with_members([*workspace.members, *found])
