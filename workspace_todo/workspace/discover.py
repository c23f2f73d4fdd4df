"""Finding the git repos below a folder."""

import os
from collections.abc import Callable, Iterator
from itertools import count

from workspace_todo.errors import ConfigError
from workspace_todo.system.git.checkouts import default_worktree, linked_worktree
from workspace_todo.system.git.index import is_tracked
from workspace_todo.system.git.patterns import Patterns
from workspace_todo.system.storage.files import is_within, relative_path
from workspace_todo.workspace.model import Workspace
from workspace_todo.workspace.names import name_from_folder

MAX_LEVELS = 4
MAX_FOLDERS = 20_000
_NEVER_ENTERED = {"node_modules", "venv", "site-packages", "__pycache__"}


def checkouts_below(workspace: Workspace, warn: Callable[[str], None]) -> list[str]:
    """Real paths of the checkouts under the root. One inside another, or a worktree of another, is left out."""
    found: list[str] = []
    level, seen = [workspace.root], 0
    for _ in range(MAX_LEVELS):
        # The smallest first, so that one folder of photos cannot use up the turn of all the others.
        listings = sorted(map(_subfolders, level), key=len)
        level = []
        for entries in listings:
            if seen + len(entries) > MAX_FOLDERS:
                warn(
                    f"stopped looking for repos after {MAX_FOLDERS:,} folders under {workspace.root}. "
                    "`wtodo repo add PATH` adds one that was missed."
                )
                break
            seen += len(entries)
            for entry in entries:
                if checkout := _checkout_at(workspace, entry):
                    found.append(checkout)
                elif not entry.is_symlink():
                    level.append(entry.path)
    known = {*found, workspace.root, *(repo.home for repo in workspace.members)}
    own = set()
    for path in found:
        worktree = linked_worktree(path)
        if worktree is None or worktree.main not in known:
            own.add(path)
    return sorted(own - {workspace.root}, key=lambda path: (path.casefold(), path))


def matching_checkouts(workspace: Workspace, patterns: list[str], warn: Callable[[str], None]) -> list[tuple[str, str]]:
    """A free name and the path of each checkout that the gitignore patterns select and that is no member yet."""
    members = {repo.home for repo in workspace.members}
    folders = [relative_path(path, workspace.root) for path in checkouts_below(workspace, warn) if path not in members]
    key = (patterns, folders, [(repo.name, repo.aliases) for repo in workspace.members])
    named = workspace.cache.get("discover", key)
    if not isinstance(named, list):
        named = free_names(workspace, _select(workspace, patterns, folders))
        workspace.cache.put("discover", key, named)
    return [(name, os.path.normpath(os.path.join(workspace.root, folder))) for name, folder in named]


def free_names(workspace: Workspace, folders: list[str]) -> list[tuple[str, str]]:
    """Name each relative folder after its last part, or after more of its path when that name is taken."""
    taken: set[str] = set()
    named = []
    for folder in folders:
        choices = _names_for(workspace, folder)
        name = next(name for name in choices if name.casefold() not in taken and not workspace.find_repo(name))
        taken.add(name.casefold())
        named.append((name, folder))
    return named


def _names_for(workspace: Workspace, folder: str) -> Iterator[str]:
    """For `apps/web`: `web`, `apps-web`, `apps-web-2`, and so on without end."""
    yield name_from_folder(_telling_part(workspace, folder))
    long_name = name_from_folder(folder.replace("/", "-"))
    yield long_name
    for number in count(2):
        yield f"{long_name}-{number}"


def _telling_part(workspace: Workspace, folder: str) -> str:
    """The part of the path that names the repo: the last, but `app` for a bare repo's worktree `app/main`."""
    above, _, last = folder.rpartition("/")
    if above and default_worktree(os.path.join(workspace.root, above)):
        return above.rpartition("/")[2].removesuffix(".git")
    return last


def _checkout_at(workspace: Workspace, entry: os.DirEntry[str]) -> str | None:
    if not os.path.exists(os.path.join(entry.path, ".git")):
        return None
    if not entry.is_symlink():
        return default_worktree(entry.path) if _is_only_a_bare_repo(entry.path) else entry.path
    real = os.path.realpath(entry.path)
    cache, timeout = workspace.cache, workspace.git_timeout
    is_a_clones_way_out = not is_within(real, workspace.root) and is_tracked(entry.path, cache, timeout)
    # What a tracked WORKSPACE.toml discovers must be accepted, like its other paths. Otherwise nothing would ask.
    if is_a_clones_way_out and not is_tracked(workspace.config_file, cache, timeout):
        return None
    return real


def _is_only_a_bare_repo(folder: str) -> bool:
    return not os.path.lexists(os.path.join(folder, "TODO.md")) and default_worktree(folder) is not None


def _select(workspace: Workspace, patterns: list[str], folders: list[str]) -> list[str]:
    if patterns == ["*"]:
        return folders
    try:
        # One at a time, the last match winning: `!vendor` must exclude what lies under vendor, which git would not.
        rules = [(rule, Patterns([rule.removeprefix("!")])) for rule in patterns]
    except ValueError as error:
        raise ConfigError(f"`discover` has a bad pattern: {error}", "Fix it.", place=workspace.config_file) from None
    selected = []
    for folder in folders:
        matching = [rule for rule, pattern in rules if pattern.selects(f"{folder}/")]
        if matching and not matching[-1].startswith("!"):
            selected.append(folder)
    return selected


def _subfolders(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            visible = (entry for entry in entries if not entry.name.startswith("."))
            return [entry for entry in visible if entry.name not in _NEVER_ENTERED and entry.is_dir()]
    except OSError:
        return []
