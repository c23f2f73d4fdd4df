"""Which of a repo's plans nobody has touched for long."""

from workspace_todo.errors import WtodoError
from workspace_todo.system import clock
from workspace_todo.system.git.checkouts import checkout_above
from workspace_todo.system.git.recent import changed_since
from workspace_todo.system.storage.files import modified_or_zero, relative_path
from workspace_todo.workspace.model import Repo, Workspace

DORMANT_DAYS = 90


def dormant_before() -> float:
    """What has not been touched since this time is dormant."""
    return clock.now().timestamp() - DORMANT_DAYS * 86400


def long_untouched(workspace: Workspace, repo: Repo, paths: list[str]) -> set[str]:
    """Those of the paths that have not changed for DORMANT_DAYS.

    A fresh clone has new files, so one that seems recent is so only if git has a recent change of it too.
    """
    since = dormant_before()
    times = {path: modified_or_zero(path) for path in paths}
    old = {path for path, modified in times.items() if modified < since}
    checkout = checkout_above(repo.path)
    if checkout is None or len(old) == len(paths):
        return old
    entry = (f"dormant:{repo.name}:{repo.path}", (times, int(since // 86400)))
    if (untouched := workspace.cache.get(*entry)) is None:
        relative = {path: relative_path(path, checkout) for path in paths if path not in old}
        try:
            changed = changed_since(checkout, list(relative.values()), since, workspace.git_timeout)
        except WtodoError:
            return old
        untouched = [path for path, name in relative.items() if name not in changed]
        workspace.cache.put(*entry, untouched)
    return old.union(untouched)
