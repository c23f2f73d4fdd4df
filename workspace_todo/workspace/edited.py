"""When a session, or wtodo itself, last edited a Markdown file. That shows that someone is working through it.

A session's edit leaves an empty file, whose time says when. wtodo's own leaves a baseline.
"""

import os
import time

from workspace_todo.system.storage.files import modified_or_zero, relative_path
from workspace_todo.system.storage.state import file_name_for
from workspace_todo.workspace.model import Repo, Workspace

MARKDOWN_SUFFIXES = (".md", ".markdown")
_SECONDS_BETWEEN_NOTES = 86400


def note_edit(workspace: Workspace, repo_name: str, path: str) -> None:
    """For a hook, once `.wtodo` is prepared. The path is relative to the repo."""
    gate = workspace.state.gate
    note = os.path.join(folder_of_edits(workspace, repo_name), file_name_for(path))
    # Each new note has the repo searched again, so most edits leave the last one as it is.
    earlier = gate.stat(note)
    if earlier is None or time.time() - earlier.st_mtime > _SECONDS_BETWEEN_NOTES:
        gate.write(note, b"")


def folder_of_edits(workspace: Workspace, repo_name: str) -> str:
    return os.path.join(workspace.state.local, "edited-v1", file_name_for(repo_name))


def baseline_path(workspace: Workspace, path: str) -> str:
    return os.path.join(workspace.state.local, "baselines-v1", file_name_for(relative_path(path, workspace.root)))


class KnownEdits:
    """Those in one repo. Paths are relative to it."""

    def __init__(self, workspace: Workspace, repo: Repo) -> None:
        self._workspace = workspace
        self._repo = repo
        self._folder = folder_of_edits(workspace, repo.name)
        self._noted = set(workspace.state.gate.names(self._folder))

    def is_noted(self, path: str) -> bool:
        """Whether a session has ever edited it."""
        return bool(self._noted) and file_name_for(path) in self._noted

    def last_edit(self, path: str) -> float:
        """In seconds since the epoch. 0 if none is known."""
        note = os.path.join(self._folder, file_name_for(path))
        baseline = baseline_path(self._workspace, os.path.join(self._repo.path, path))
        return max(modified_or_zero(note), modified_or_zero(baseline))
