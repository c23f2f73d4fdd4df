"""Earlier versions of a source's file."""

from collections.abc import Iterator

from workspace_todo.model import MAX_BYTES
from workspace_todo.sources.source import Source
from workspace_todo.system.git.history import tracked_file
from workspace_todo.system.git.run import GitFailed
from workspace_todo.workspace.edited import baseline_path
from workspace_todo.workspace.model import Workspace

_MOST_COMMITS = 20


def last_written(workspace: Workspace, path: str) -> bytes | None:
    """The file's *baseline*: its bytes as wtodo last wrote them on this machine."""
    return workspace.state.gate.read(baseline_path(workspace, path), 2 * MAX_BYTES)


def committed_versions(source: Source) -> Iterator[bytes]:
    """The latest few, the newest first. None if git has none, or fails."""
    try:
        if tracked := tracked_file(source.path, source.workspace.git_timeout):
            for commit in tracked.commits("HEAD", f"--max-count={_MOST_COMMITS}")[:_MOST_COMMITS]:
                blobs = (change.after for change in commit.changes)
                yield from tracked.checkout.blobs(blobs).values()
    except GitFailed:
        return
