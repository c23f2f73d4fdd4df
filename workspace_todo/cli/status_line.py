"""One line of a terminal that says what is going on. It appears once the work has taken a second."""

import time
from contextlib import suppress
from threading import Lock, Timer
from typing import TYPE_CHECKING

from workspace_todo.system.text.quoting import printable

if TYPE_CHECKING:
    from rich.live import Live

DELAY = 1.0


class TerminalStatusLine:
    def __init__(self) -> None:
        self.text = ""
        self._due_at: float | None = None
        self._live: Live | None = None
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
        with suppress(OSError):  # the terminal may have gone, and the work should still end
            if self.text:
                self._live = _drawn(self._live, self.text)
            elif self._live:
                self._live.stop()
                self._live = None


def _drawn(live: "Live | None", text: str) -> "Live":
    """Show the text in this display, or in a new one. Most commands end too soon to need rich for that."""
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    if live is None:
        console = Console(stderr=True)
        live = Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False)
        live.start()
        console.show_cursor()  # or a command that is killed would leave it hidden
    live.update(Text(printable(text), no_wrap=True, overflow="ellipsis"), refresh=True)
    return live
