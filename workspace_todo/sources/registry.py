"""The kinds of source, and the sources of one repo."""

import os

from workspace_todo.git.checkouts import linked_worktree
from workspace_todo.sources import aitodo
from workspace_todo.sources.aitodo import AiTodoFile
from workspace_todo.sources.markdown import ARCHIVE_NAME, MarkdownFile
from workspace_todo.sources.places import writes_to
from workspace_todo.sources.source import Source
from workspace_todo.workspace.model import Repo, Workspace
from workspace_todo.workspace.worktrees import counterpart

# Where two kinds find one file, the first keeps it.
KINDS: tuple[type[Source], ...] = (AiTodoFile, MarkdownFile)

BOOKKEEPING_NAMES = (".wtodo", ARCHIVE_NAME, *aitodo.STATE_FOLDERS)
"""Files and folders that only keep track of tasks. A change in one is no work on the repo."""


def sources_of(workspace: Workspace, repo: Repo) -> list[Source]:
    """The main file first. It is always there, even before the first `add` has made it."""
    by_path: dict[str, Source] = {}
    for kind in KINDS:
        for source in kind.find(workspace, repo):
            by_path.setdefault(source.path, source)
    return sorted(by_path.values(), key=lambda source: source.name)


def main_source(workspace: Workspace, repo: Repo) -> Source:
    return sources_of(workspace, repo)[0]


def is_task_file(workspace: Workspace, path: str) -> bool:
    """Whether a change to some repo, in any worktree, may write the file at this real path."""
    if os.path.realpath(path) != path:
        return False
    repos = [repo._replace(path=repo.home) for repo in workspace.repos]
    if worktree := linked_worktree(os.path.dirname(path)):
        repos += [there for repo in repos if (there := counterpart(repo, *worktree))]
    return any(writes_to(source, path) for repo in repos for source in sources_of(workspace, repo))


def source_at(workspace: Workspace, repo: Repo, path: str) -> Source:
    """The source for a file that wtodo wrote for this repo. It may be an archive, or lie in another worktree."""
    if known := next((source for source in sources_of(workspace, repo) if source.path == path), None):
        return known
    folder = aitodo.state_folder_of(path)
    return AiTodoFile(workspace, repo, path, folder) if folder else MarkdownFile(workspace, repo, path)
