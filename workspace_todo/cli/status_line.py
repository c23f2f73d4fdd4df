"""One line of a terminal that says what is going on. It appears once the work has taken a second."""

import os
import sys
from contextlib import suppress
from threading import Lock, Timer

from workspace_todo.output.page import printable

DELAY = 1.0

_ERASE = "\r\x1b[K"
_USUAL_COLUMNS = 80


class TerminalStatusLine:
    def __init__(self) -> None:
        self.text = ""
        self._drawn = ""
        self._has_started = False
        self._is_due = False
        self._lock = Lock()

    def show(self, text: str) -> None:
        with self._lock:
            self.text = text
            if self._is_due:
                self._draw()
            elif not self._has_started:
                self._start_waiting()

    def _start_waiting(self) -> None:
        """In a thread, since the work may be one long call to git."""
        self._has_started = True
        timer = Timer(DELAY, self._appear)
        timer.daemon = True
        timer.start()

    def _appear(self) -> None:
        with self._lock:
            self._is_due = True
            self._draw()

    def _draw(self) -> None:
        if self.text == self._drawn:
            return
        self._drawn = self.text
        with suppress(OSError):  # the terminal may have gone, and the work should still end
            columns = os.get_terminal_size(sys.stderr.fileno()).columns or _USUAL_COLUMNS
            sys.stderr.write(_ERASE + _fitted(printable(self.text), columns - 1))
            sys.stderr.flush()


def _fitted(text: str, columns: int) -> str:
    """A line that wrapped could not be erased. Any character outside ASCII may be two columns wide."""
    for position, character in enumerate(text):
        columns -= 1 if character.isascii() else 2
        if columns < 0:
            return text[:position]
    return text
