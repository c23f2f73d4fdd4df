"""Telling how far slow work has come. Whether anyone sees it is up to the front end."""

from threading import Lock
from typing import Self

from workspace_todo.workspace.context import Context


class ProgressMeter:
    """For a `with` block, which may lie within another. Any thread may report."""

    def __init__(self, context: Context, label: str, total: int = 0) -> None:
        """With no `total`, only the label is shown."""
        self._line = context.status_line
        self._label = label
        self._total = total
        self._done = 0
        self._detail = ""
        self._outer_text = ""
        self._is_over = False
        self._lock = Lock()

    def __enter__(self) -> Self:
        if self._line:
            self._outer_text = self._line.text
        self._show()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._is_over = True  # after Ctrl-C, a worker may still report
            if self._line:
                self._line.show(self._outer_text)

    def advance(self) -> None:
        with self._lock:
            self._done += 1
            self._show()

    def describe(self, detail: str) -> None:
        with self._lock:
            self._detail = detail
            self._show()

    def _show(self) -> None:
        if self._line and not self._is_over:
            count = f" {self._done}/{self._total}" if self._total > 1 else ""
            self._line.show(f"{self._label}…{count}  {self._detail}".rstrip())
