"""Finding the workspace that a folder belongs to. Hooks run this on every event, so it imports little."""

import os

from workspace_todo.errors import ConfigError
from workspace_todo.git.checkouts import linked_worktree
from workspace_todo.storage.files import folder_above_with, read_if_there, write_atomically

CONFIG_NAME = "WORKSPACE.toml"
_ROOTS_HEADER = "# wtodo workspaces, format 1: one root on each line, newest last"


def named_root(option: str | None) -> str | None:
    """The root given by `-w` or the environment, which may also name the config file itself."""
    named = option or os.environ.get("WTODO_WORKSPACE")
    if not named:
        return None
    path = os.path.expanduser(named)
    root = os.path.realpath(os.path.dirname(path) if os.path.basename(path) == CONFIG_NAME else path)
    if not os.path.isdir(root):
        raise ConfigError(f"the workspace {root} is not a folder", f"Check {'-w' if option else 'WTODO_WORKSPACE'}.")
    return root


def root_above(folder: str) -> str | None:
    """The nearest root upward. A linked worktree shares its main checkout's, so that claims hold across both."""
    nearest = folder_above_with(folder, CONFIG_NAME)
    worktree = linked_worktree(folder)
    if worktree and (nearest is None or len(nearest) >= len(worktree[0])):
        top, main = worktree
        return folder_above_with(main + folder[len(top) :], CONFIG_NAME) or nearest
    return nearest


def known_roots() -> list[str]:
    """The workspaces that this user has set up, newest first."""
    try:
        lines = os.fsdecode(read_if_there(_roots_file()) or b"").split("\n")
    except OSError:
        return []
    return [line for line in reversed(lines) if line and os.path.isfile(os.path.join(line, CONFIG_NAME))]


def remember_root(root: str) -> None:
    if root not in (roots := known_roots()):
        lines = [_ROOTS_HEADER, *reversed(roots), root, ""]
        write_atomically(_roots_file(), os.fsencode("\n".join(lines)), durable=False)


def user_state_folder() -> str:
    base = os.environ.get("XDG_STATE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.local/state")
    return os.path.join(base, "wtodo")


def _roots_file() -> str:
    return os.path.join(user_state_folder(), "workspaces")
