"""Patterns as a .gitignore writes them, which several settings use to choose paths."""

from collections.abc import Sequence


class Patterns:
    """The last pattern that matches a path decides. A folder's path ends in a slash."""

    def __init__(self, patterns: Sequence[str] | None) -> None:
        """Raises ValueError for a bad pattern."""
        self._spec = None
        if patterns:
            from pathspec import GitIgnoreSpec  # slow to load, and most workspaces have no pattern

            self._spec = GitIgnoreSpec.from_lines(patterns)

    def selects(self, path: str) -> bool:
        """Whether the deciding pattern is a plain one."""
        return self._spec is not None and self._spec.check_file(path).include is True

    def leaves_out(self, path: str) -> bool:
        """Whether the deciding pattern starts with `!`."""
        return self._spec is not None and self._spec.check_file(path).include is False
