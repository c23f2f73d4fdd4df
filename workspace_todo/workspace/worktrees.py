"""Which copy of a member's tasks a caller in a linked worktree means. Hooks import this."""

import os

from workspace_todo.system.git.checkouts import checkout_above, linked_worktree
from workspace_todo.system.git.ignoring import is_ignored
from workspace_todo.system.git.index import is_tracked
from workspace_todo.system.storage.files import is_within, relative_path
from workspace_todo.workspace.model import Repo, Workspace


def seen_from(workspace: Workspace, cwd: str) -> Workspace:
    """For a caller in a linked worktree, the members of that checkout are the worktree's.

    A member whose task file git does not carry stays in the main checkout: `git worktree remove` would delete it.
    """
    worktree = linked_worktree(cwd)
    if worktree is None or any(is_within(repo.home, worktree.top) for repo in workspace.members):
        return workspace
    members, notices = [], list(workspace.notices)
    for repo in workspace.members:
        there = counterpart(repo, *worktree)
        if there and _keeps_its_own_tasks(workspace, repo, there, worktree.top):
            members.append(there)
            continue
        members.append(repo)
        if there and os.path.isfile(copy := there.main_path()) and not os.path.islink(copy):
            notices.append(f"git would not keep {copy}, so it is not read: {repo.name} means {repo.main_path()}")
    return workspace._replace(notices=tuple(notices)).with_members(members)


def worktree_of(workspace: Workspace, repo: Repo) -> str | None:
    """How the event log names the repo's checkout: by its folder from the root, or with None for the main one."""
    return relative_path(repo.path, workspace.root) if repo.in_worktree else None


def counterpart(repo: Repo, top: str, main: str) -> Repo | None:
    """The member as it is in the worktree at `top`, if it belongs to the checkout at `main`."""
    belongs = repo.home == main or (is_within(repo.home, main) and checkout_above(repo.home) == main)
    if not belongs:
        return None
    path = top + repo.home[len(main) :]
    # On another branch, the member's folder may be a link to anywhere.
    return repo._replace(path=path) if path == top or os.path.realpath(path) == path else None


def _keeps_its_own_tasks(workspace: Workspace, repo: Repo, there: Repo, top: str) -> bool:
    """Whether git carries the member's main file in this worktree, or would once it is added."""
    file, main_file = there.main_path(), repo.main_path()
    if not is_within(file, top):
        return False
    if is_tracked(file, workspace.cache, workspace.git_timeout):
        return True
    main_has_it_outside_git = os.path.lexists(main_file) and not is_tracked(
        main_file, workspace.cache, workspace.git_timeout
    )
    if main_has_it_outside_git and not os.path.lexists(file):
        return False
    return is_ignored(top, file, workspace.cache, workspace.git_timeout) is False
