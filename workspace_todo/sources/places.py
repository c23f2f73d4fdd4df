"""Where a task file may lie. Whatever takes a path from a repo or from a stored record checks it here."""

import os

from workspace_todo.errors import Refused
from workspace_todo.sources.source import Source
from workspace_todo.system.storage.files import check_not_reserved, is_within


def check_place(source: Source, path: str) -> None:
    """For the source's own path, or one that goes with it."""
    workspace, repo = source.workspace, source.repo
    is_plain = os.path.dirname(path) == repo.path and not os.path.islink(path)
    real = path if is_plain else os.path.realpath(path)
    if source.is_copy and real == path:
        return
    if real != path and not (is_within(real, repo.path) or is_within(real, workspace.root)):
        raise Refused(f"it links to {real}, outside both the repo and the workspace", "Put the file itself there.")
    check_not_reserved(real, workspace.root)


def is_in_place(source: Source, path: str) -> bool:
    try:
        check_place(source, path)
    except Refused:
        return False
    return True


def writes_to(source: Source, real_path: str) -> bool:
    """Whether a change to this source may write that file: its own, an archive, or another program's state."""
    for path in (source.path, *source.related_paths()):
        if not is_in_place(source, path):
            continue
        is_its_folder = path != source.path and os.path.isdir(path) and not os.path.islink(path)
        if real_path == os.path.realpath(path) or (is_its_folder and is_within(real_path, path)):
            return True
    return False
