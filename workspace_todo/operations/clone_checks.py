"""What `repo clone` must not do, whatever WORKSPACE.toml says."""

import os
from urllib.parse import unquote

from workspace_todo.system.git.index import is_tracked
from workspace_todo.system.storage.cache import Cache
from workspace_todo.system.storage.files import is_within, reserved_part
from workspace_todo.workspace.model import Repo, Workspace

# Given a path, git also tries it with these endings.
_ENDINGS = ("", ".git")


def reason_not_to_clone(workspace: Workspace, repo: Repo) -> str | None:
    """Ask just before cloning, since an earlier clone may have brought a link or a repository."""
    if not repo.url:
        return "it has no `url`. Add one"
    if repo.url.startswith("-"):
        return "its `url` starts with a dash. Correct it"
    if repo.url.lower().startswith(("ext::", "fd::")):
        return "its `url` names a command or a descriptor, not a repository. Correct it"
    if part := reserved_part(repo.home, workspace.root):
        return f"its `path` leads into {part}, where no member may lie. Correct it"
    if (real := os.path.realpath(repo.home)) != repo.home:
        return f"its `path` leads through a link, to {real}. Correct it"
    origin = _local_path(workspace, repo.url)
    if origin and _came_as_files(workspace, origin):
        return "its `url` names files that came with a clone, and git is not run on those. Correct it"
    return None


def clone_origin(workspace: Workspace, url: str) -> str:
    """What git is given. A path is made whole, so that git takes the very one that was checked."""
    return url if url.startswith("file://") else _local_path(workspace, url) or url


def _local_path(workspace: Workspace, url: str) -> str | None:
    if url.startswith("file://"):
        return "/" + unquote(url.removeprefix("file://")).partition("/")[2].replace("\0", "")
    path = os.path.join(workspace.root, os.path.expanduser(url))
    has_a_host = ":" in url.partition("/")[0]
    # Git prefers a folder of that name, even one that a clone is about to make.
    first_folder = os.path.join(workspace.root, url.partition("/")[0])
    folder_is_to_come = any(is_within(repo.home, first_folder) for repo in workspace.members)
    is_there = any(os.path.lexists(path + ending) for ending in _ENDINGS)
    return path if not has_a_host or is_there or folder_is_to_come else None


def _came_as_files(workspace: Workspace, path: str) -> bool:
    for ending in _ENDINGS:
        real = os.path.realpath(path.rstrip("/") + ending)
        if not os.path.exists(os.path.join(real, ".git")) and is_tracked(real, Cache(None)):
            return True
    # A member that is being cloned at this moment has no index yet, so no way through one is taken.
    cloned = [repo.home for repo in workspace.members if repo.url and repo.home != workspace.root]
    while (parent := os.path.dirname(path)) != path:
        is_entered = os.path.basename(path) not in ("", ".git")
        if is_entered and any(is_within(os.path.realpath(parent), home) for home in cloned):
            return True
        path = parent
    return False
