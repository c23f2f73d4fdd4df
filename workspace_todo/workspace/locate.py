"""Finding the workspace that a folder belongs to. Hooks run this on every event, so it imports little."""

import os

from workspace_todo.errors import ConfigError, Refused
from workspace_todo.system.git.checkouts import linked_worktree
from workspace_todo.system.storage.files import folder_above_with
from workspace_todo.system.storage.gate import Gate
from workspace_todo.system.storage.spelling import real_path

CONFIG_NAME = "WORKSPACE.toml"
_ROOTS_HEADER = "# wtodo roots, format 1: one on each line, newest last"
_ROOTS_FILE = "roots"
_ROOTS_FILE_OF_1_0 = "workspaces"


def named_root(option: str | None) -> str | None:
    """The root given by `-w` or the environment, which may also name the config file itself."""
    named = option or os.environ.get("WTODO_WORKSPACE")
    if not named:
        return None
    path = os.path.expanduser(named)
    if not os.path.isabs(path):
        require_current_folder()
    root = real_path(os.path.dirname(path) if os.path.basename(path) == CONFIG_NAME else path)
    if not os.path.isdir(root):
        raise ConfigError(f"the workspace {root} is not a folder", f"Check {'-w' if option else 'WTODO_WORKSPACE'}.")
    return root


def require_current_folder() -> None:
    try:
        os.getcwd()
    except FileNotFoundError:
        remedy = "Change to one that exists, or give -w the workspace's whole path."
        raise ConfigError("the current folder has been deleted", remedy) from None


def root_above(folder: str) -> str | None:
    """The nearest root upward. A linked worktree shares its main checkout's, so that claims hold across both."""
    nearest = folder_above_with(folder, CONFIG_NAME)
    worktree = linked_worktree(folder)
    if worktree and (nearest is None or len(nearest) >= len(worktree.top)):
        return folder_above_with(worktree.in_main_checkout(folder), CONFIG_NAME) or nearest
    return nearest


def known_roots() -> list[str]:
    """The workspaces that this user has set up, newest first."""
    roots = dict.fromkeys(reversed([*_roots_in(_ROOTS_FILE_OF_1_0), *_roots_in(_ROOTS_FILE)]))
    return [root for root in roots if os.path.isfile(os.path.join(root, CONFIG_NAME))]


def remember_root(root: str) -> None:
    if root not in (roots := known_roots()) and "\n" not in root:
        lines = [_ROOTS_HEADER, *reversed(roots), root, ""]
        user_gate().write(os.path.join(user_state_folder(), _ROOTS_FILE), os.fsencode("\n".join(lines)), mode=None)


def user_state_folder() -> str:
    """A relative setting is ignored, as the XDG standard says: it would lie in whatever clone the caller is in."""
    settings = (os.environ.get(name, "") for name in ("XDG_STATE_HOME", "LOCALAPPDATA"))
    base = next(filter(os.path.isabs, settings), None) or os.path.expanduser("~/.local/state")
    return os.path.normpath(os.path.join(base, "wtodo"))


def user_gate() -> Gate:
    return Gate(user_state_folder(), top_may_be_a_link=True)


def _roots_in(name: str) -> list[str]:
    try:
        lines = os.fsdecode(user_gate().read(os.path.join(user_state_folder(), name)) or b"").split("\n")
    except (OSError, Refused):
        return []
    return [line for line in lines if os.path.isabs(line)]
