"""One line of a terminal that says what is going on. It appears once the work has taken a second."""

import time
from contextlib import suppress
from threading import Lock, Timer
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workspace_todo.cli.live_line import LiveLine

DELAY = 1.0


class TerminalStatusLine:
    def __init__(self) -> None:
        self.text = ""
        self._due_at: float | None = None
        self._live: LiveLine | None = None
        self._lock = Lock()

    def show(self, text: str) -> None:
        """Any thread may call this. An empty text takes the line away."""
        with self._lock:
            self.text = text
            if self._due_at is None:
                self._due_at = time.monotonic() + DELAY
                # A thread draws it when it is due, since the work may be one long call to git.
                timer = Timer(DELAY, self._appear)
                timer.daemon = True
                timer.start()
            if self._live or time.monotonic() >= self._due_at:
                self._draw()

    def _appear(self) -> None:
        with self._lock:
            self._draw()

    def _draw(self) -> None:
        if not (self.text or self._live):
            return
        from workspace_todo.cli.live_line import LiveLine  # it loads rich, and most commands end too soon to need it

        with suppress(OSError):  # the terminal may have gone, and the work should still end
            if self.text:
                self._live = self._live or LiveLine()
                self._live.show(self.text)
            elif self._live:
                self._live.stop()
                self._live = None
