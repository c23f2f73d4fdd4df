"""Which folder holds this machine's private state. It is never one that came with a clone. Hooks import this."""

import os

from workspace_todo.system.git.environment import GIT_SECONDS
from workspace_todo.system.git.index import is_tracked
from workspace_todo.system.storage.cache import Cache
from workspace_todo.system.storage.state import StateFolder


def state_of(root: str, cache: Cache, git_timeout: float = GIT_SECONDS) -> tuple[StateFolder, list[str]]:
    """The workspace's state, and a warning for each private folder that was passed over because git tracks it.

    That is `local`, or else `local-2`, and so on. Once a later one is in use it stays so, since files that git
    no longer tracks are still a stranger's.
    """
    state, warnings, number = StateFolder(root), [], 1
    while True:
        number += 1
        following = StateFolder(root, f"local-{number}")
        if is_tracked(state.local, cache, git_timeout):
            warnings.append(
                f"git tracks {state.local}, so what it holds is not taken for this machine's own. "
                f"Remove it with `git rm -r .wtodo/{state.local_name}`."
            )
        elif not os.path.lexists(following.local):
            return state, warnings[:1]
        state = following
