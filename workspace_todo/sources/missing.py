"""Why a source's file is not there."""

import os

from workspace_todo.errors import MissingRepo, WtodoError
from workspace_todo.sources.source import Source
from workspace_todo.system.git.index import is_left_out, is_tracked


def why_missing(source: Source) -> WtodoError | None:
    """None if nothing is wrong: a main file is made by the first `add`, and any other may simply be gone."""
    workspace, repo, path = source.workspace, source.repo, source.path
    if source.name:
        return None
    if not os.path.isdir(repo.path):
        remedy = "Run `wtodo repo clone`" if repo.url else f"Correct its path in {workspace.config_file}"
        return MissingRepo(f"the folder {repo.path} is missing", f"{remedy}, or run `wtodo repo remove {repo.name}`.")
    if os.path.islink(path):
        return WtodoError(f"{path} is a link to a file that does not exist", "Mend or remove the link.")
    if _is_an_absent_submodule(source):
        return MissingRepo(f"the submodule {repo.path} is not checked out", "Run `git submodule update --init`.")
    if is_left_out(path, workspace.cache, workspace.git_timeout):
        return WtodoError(f"the sparse checkout leaves out {path}", "Bring it in with `git sparse-checkout add`.")
    return None


def _is_an_absent_submodule(source: Source) -> bool:
    """Whether the repo's folder is empty and tracked, as only a submodule's can be. Git would not see a file there."""
    workspace, folder = source.workspace, source.repo.path
    return not os.listdir(folder) and is_tracked(folder, workspace.cache, workspace.git_timeout, exactly=True)
