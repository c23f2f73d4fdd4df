"""Which Markdown files have changed lately.

Lately is measured from the last commit, and not from today. So the answer changes only when the checkout does, and a
project that was put down keeps the work that was under way.
"""

import os
from functools import cached_property

from workspace_todo.system.git.head import head_stamp
from workspace_todo.system.git.lookups import look_up, uncommitted_in
from workspace_todo.system.storage.cache import Cache
from workspace_todo.system.storage.versions import version_of
from workspace_todo.system.text.raw import from_raw

LATELY_DAYS = 30
_MARKDOWN = (":(icase)*.md", ":(icase)*.markdown")
_CHANGES_ALONE = ("--format=", "--name-status", "-z", "--no-renames")


class LateChanges:
    """Paths are relative to the top of the checkout. Each method raises WtodoError if git fails."""

    def __init__(self, top: str, cache: Cache, timeout: float) -> None:
        self._top = top
        self._cache = cache
        self._timeout = timeout
        self._head = head_stamp(top)

    @property
    def since(self) -> float:
        """When lately began, in seconds since the epoch. 0 before the first commit."""
        since, _ = self._commits
        return since

    def among(self, paths: list[str]) -> dict[str, bool]:
        """Those that a late commit has added or changed, or that differ from the last one.

        The value says whether the file was revised, and not only added.
        """
        since, committed = self._commits
        if not since:
            return dict.fromkeys(paths, False)
        others = sorted(path for path in paths if not committed.get(path))
        changes = committed | self._uncommitted(others) if others else committed
        return {path: changes[path] for path in paths if path in changes}

    @cached_property
    def _commits(self) -> tuple[float, dict[str, bool]]:
        name = f"lately committed {self._top}"
        answer: tuple[float, dict[str, bool]] | None = self._cache.get(name, self._head)
        if answer is None:
            answer = (0, {})
            if last := self._ask("log", "-1", "--format=%ct", "--ignore-missing", "HEAD", "--"):
                since = max(int(last[0]) - LATELY_DAYS * 86400, 1)
                listing = self._ask("log", *_CHANGES_ALONE, f"--max-age={since}", "HEAD", "--", *_MARKDOWN)
                changes = list(zip(listing[::2], listing[1::2], strict=False))
                revised = {path for letter, path in changes if letter == "M"}
                answer = (since, {path: path in revised for _, path in changes})
            self._cache.put(name, self._head, answer)
        return answer

    def _uncommitted(self, of_interest: list[str]) -> dict[str, bool]:
        name, key = f"lately edited {self._top}", (self._head, of_interest)
        paths: dict[str, bool] | None = self._cache.get(name, key)
        if paths is None:
            versions = [version_of(os.path.join(self._top, path)) for path in of_interest]
            options = ("--untracked-files=no", "--ignore-submodules=all")
            listed = uncommitted_in(self._top, _MARKDOWN, *options, timeout=self._timeout)
            paths = {path: "M" in letters for path, letters in listed.items()}
            self._cache.put(name, key, paths, versions)
        return paths

    def _ask(self, *arguments: str) -> list[str]:
        output = from_raw(look_up(self._top, *arguments, timeout=self._timeout))
        return [entry.strip("\n") for entry in output.split("\0") if entry.strip("\n")]
