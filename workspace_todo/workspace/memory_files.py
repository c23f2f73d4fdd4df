"""The working file and the notes beside it. A clone can make any of them a link, to lead a hook to another file."""

import os

from workspace_todo.errors import Refused
from workspace_todo.model import MAX_BYTES
from workspace_todo.system.storage.files import check_not_reserved, is_within, read_regular, write_atomically
from workspace_todo.workspace.model import Workspace


def read_memory_file(workspace: Workspace, path: str) -> bytes | None:
    """The working file, or a note. None if there is no such file. Raises Refused or OSError."""
    return read_regular(_checked(workspace, path), MAX_BYTES)


def write_working_file(workspace: Workspace, data: bytes) -> None:
    write_atomically(_checked(workspace, workspace.working_file), data)


def _checked(workspace: Workspace, path: str) -> str:
    """Its real path. That lies in the root, or in the folder outside it that `working_file` itself names."""
    real, folders = os.path.realpath(path), [workspace.root]
    if not is_within(workspace.working_file, workspace.root):
        folders.append(os.path.realpath(os.path.dirname(workspace.working_file)))
    if not any(is_within(real, folder) for folder in folders):
        remedy = "Put the file itself there, or name its real place as `working_file`."
        raise Refused(f"it links to {real}, outside the workspace", remedy)
    check_not_reserved(real, workspace.root)
    return real
