"""From a folder to a Workspace."""

import os
from collections.abc import Sequence
from types import MappingProxyType
from typing import Any

from workspace_todo.errors import ConfigError, Refused, WtodoError, explain
from workspace_todo.system.git.checkouts import checkout_above, default_worktree
from workspace_todo.system.storage.cache import Cache
from workspace_todo.system.storage.files import read_regular
from workspace_todo.system.storage.spelling import as_on_disk, real_path, real_path_in
from workspace_todo.system.storage.state import StateFolder
from workspace_todo.workspace import locate
from workspace_todo.workspace.actor import Actor
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.discover import matching_checkouts
from workspace_todo.workspace.model import INBOX, Repo, Workspace
from workspace_todo.workspace.names import name_from_folder
from workspace_todo.workspace.private_state import state_of
from workspace_todo.workspace.reach import check_config_is_within_reach, within_reach
from workspace_todo.workspace.worktrees import seen_from as seen_from

MAX_CONFIG_BYTES = 2 * 1024 * 1024


def open_context(actor: Actor, option: str | None = None, cwd: str | None = None) -> Context:
    """A request to the caller's workspace. With no WORKSPACE.toml, that is this folder and the git repos below it."""
    if cwd is None and not locate.named_root(option):
        locate.require_current_folder()
    cwd = current_folder(cwd)
    workspace = find_workspace(option, cwd) or _implicit_workspace(locate.named_root(option) or cwd)
    return Context(seen_from(workspace, cwd), cwd, actor)


def reloaded(context: Context) -> Context:
    """The same request, with the configuration as it is now."""
    old = context.workspace
    has_config = os.path.exists(old.config_file)
    workspace = load_workspace(old.root) if has_config else _implicit_workspace(old.root)
    return context.seeing(seen_from(workspace, context.cwd))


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


def encoding_at(path: str) -> str:
    """That of the member which holds this file. A merge must work without a workspace, so UTF-8 will do."""
    folder = os.path.dirname(real_path(path))
    try:
        workspace = find_workspace(None, folder)
        member = seen_from(workspace, folder).member_at(folder) if workspace else None
    except (WtodoError, OSError):
        member = None  # WORKSPACE.toml may be in the middle of the same merge
    return member.encoding if member else "utf-8"


def load_workspace(root: str) -> Workspace:
    check_config_is_within_reach(root)
    return within_reach(workspace_as_written(root))


def workspace_as_written(root: str) -> Workspace:
    """With all that its file names, accepted or not. It is for listing those paths, not for working in."""
    cache, path = Cache(StateFolder(root).cache), os.path.join(root, locate.CONFIG_NAME)
    data = read_config_bytes(path)
    config = cache.get("config", (path, data))
    if not config:
        config = _parsed(path, data)
        cache.put("config", (path, data), config)
    return _with_members(root, config, cache)


def _parsed(path: str, data: bytes) -> dict[str, Any]:
    from workspace_todo.workspace.config import parse_config  # it loads the TOML parser, which the cache mostly spares

    return parse_config(path, data)


def _with_members(root: str, config: dict[str, Any], cache: Cache) -> Workspace:
    workspace = _from_config(root, config, cache)
    real_root = real_path(root)
    members = [_member(real_root, settings) for settings in config["repos"]]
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
    return _from_config(root, _parsed("", b""), Cache(None)).with_members([])


def current_folder(cwd: str | None = None) -> str:
    try:
        return real_path(cwd or os.getcwd())
    except FileNotFoundError:
        return os.path.abspath(os.sep)  # deleted under the shell, which need not stop `-w`


def resolve_path(written: str, root: str) -> str:
    """The real path of a folder as WORKSPACE.toml writes it, perhaps with `~` or with backslashes. `root` is real."""
    path = os.path.expanduser(written)
    if "\\" in written and not os.path.exists(os.path.join(root, path)):
        path = os.path.expanduser(written.replace("\\", "/"))
    return real_path_in(root, path)


def working_folder(folder: str, todo: str) -> str:
    """The folder in which a member's tasks are kept.

    It is the member's own. For a bare repo with no task file, it is the worktree of the default branch.
    """
    if os.path.lexists(os.path.join(folder, todo or "TODO.md")):
        return folder
    worktree = default_worktree(folder)
    return worktree if worktree and not os.path.lexists(Repo("", folder, folder, todo).main_path()) else folder


def read_config_bytes(path: str) -> bytes:
    try:
        return read_regular(path, MAX_CONFIG_BYTES) or b""
    except Refused as error:
        raise ConfigError(error.cause, error.remedy, place=path) from None
    except OSError as error:
        raise ConfigError(explain(error), "Make it readable.") from None


def _from_config(root: str, config: dict[str, Any], cache: Cache) -> Workspace:
    settings = config["workspace"]
    state, warnings = state_of(root, cache, settings["git_timeout"])
    return Workspace(
        root=root,
        name=settings["name"] or os.path.basename(root),
        inbox=Repo(
            INBOX,
            root,
            root,
            settings["todo"],
            auto_commit=settings["auto_commit"],
            sources=_patterns(settings),
            issues=settings["issues"],
        ),
        discover=tuple(settings["discover"]),
        working_file=as_on_disk(os.path.normpath(os.path.join(root, settings["working_file"]))),
        stale_after=settings["stale_after"],
        lock_timeout=settings["lock_timeout"],
        git_timeout=settings["git_timeout"],
        plans=MappingProxyType({name: tuple(steps) for name, steps in config["plans"].items()}),
        agent_settings=MappingProxyType(config["agent"]),
        agent_keys_set=tuple(config["agent_keys_set"]),
        state=state,
        cache=cache,
        implicit=False,
        notices=(*config["warnings"], *warnings),
    )


def _member(root: str, settings: dict[str, Any]) -> Repo:
    home = working_folder(resolve_path(settings["path"], root), settings["todo"])
    return Repo(
        name=settings["name"],
        home=home,
        path=home,
        todo=settings["todo"],
        url=settings["url"],
        aliases=tuple(settings["aliases"]),
        groups=tuple(settings["groups"]),
        keywords=tuple(settings["keywords"]),
        paths=tuple(settings["paths"]),
        protect=settings["protect"],
        auto_commit=settings["auto_commit"],
        sources=_patterns(settings),
        encoding=settings["encoding"],
        issues=settings["issues"],
    )


def _patterns(settings: dict[str, Any]) -> tuple[str, ...] | None:
    return None if settings["sources"] is None else tuple(settings["sources"])


def _implicit_workspace(root: str) -> Workspace:
    workspace = _with_discovered(blank_workspace(root), ["*"])
    inbox = workspace.inbox._replace(todo="")
    top = checkout_above(root)
    if top and top != root and not workspace.members and not os.path.exists(inbox.main_path()):
        return _implicit_workspace(top)
    if top == root and not workspace.find_repo(name := name_from_folder(workspace.name)):
        inbox = inbox._replace(name=name)
    notice = f"no {locate.CONFIG_NAME}: reading {root} and the git repos below it. `wtodo init` makes one."
    workspace = workspace._replace(inbox=inbox, implicit=True, notices=(*workspace.notices, notice))
    return within_reach(workspace.with_members(workspace.members))


def _with_discovered(workspace: Workspace, patterns: Sequence[str]) -> Workspace:
    notices, shared = list(workspace.notices), workspace.inbox
    found = [
        Repo(name, path, path, auto_commit=shared.auto_commit, sources=shared.sources, issues=shared.issues)
        for name, path in matching_checkouts(workspace, list(patterns), notices.append)
    ]
    return workspace._replace(notices=tuple(notices)).with_members([*workspace.members, *found])
