"""From a path that a stored record says wtodo wrote, back to its source."""

import os

from workspace_todo.sources.kinds.aitodo import AiTodoFile, state_folder_of
from workspace_todo.sources.kinds.todo import TodoFile
from workspace_todo.sources.places import writes_to
from workspace_todo.sources.repo_sources import RepoSources, sources_of
from workspace_todo.sources.source import Source
from workspace_todo.system.git.checkouts import linked_worktree
from workspace_todo.workspace.model import Repo, Workspace
from workspace_todo.workspace.worktrees import counterpart


def is_task_file(workspace: Workspace, path: str) -> bool:
    """Whether a change to some repo, in any worktree, may write the file at this real path."""
    if os.path.realpath(path) != path:
        return False
    repos = [repo._replace(path=repo.home) for repo in workspace.repos]
    if worktree := linked_worktree(os.path.dirname(path)):
        repos += [there for repo in repos if (there := counterpart(repo, *worktree))]
    repos.sort(key=lambda repo: not path.startswith(repo.path))  # the likeliest first
    sources = (source for repo in repos for source in RepoSources(workspace, repo).by_name.values())
    return any(source.actions and writes_to(source, path) for source in sources)


def source_at(workspace: Workspace, repo: Repo, path: str) -> Source:
    """The source for a file that wtodo wrote for this repo. It may be an archive, or lie in another worktree."""
    worktree = linked_worktree(os.path.dirname(path))
    in_that_worktree = counterpart(repo, *worktree) if worktree else None
    in_the_main_checkout = repo._replace(path=repo.home)
    for place in filter(None, [repo, in_that_worktree, in_the_main_checkout]):
        for source in sources_of(workspace, place):
            if source.path == path:
                return source
    return AiTodoFile(workspace, repo, path) if state_folder_of(path) else TodoFile(workspace, repo, path)
