"""A program with a terminal interface, on a pseudo-terminal of its own."""

import os
import pty
import re
import subprocess
import termios
import threading
import time
from contextlib import suppress

from tests.harness.peers import wait_until

_STYLES = r"\x1b\[[0-9;?<>=]*[a-zA-Z]"
_PASTE_SECONDS = 0.4
_SETTLED_SECONDS = 0.3


class Terminal:
    def __init__(self, command, folder, env):
        self._ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (50, 160))
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        self._process = subprocess.Popen(command, cwd=folder, env=env, start_new_session=True, **streams)
        self.pid = self._process.pid
        os.close(theirs)
        self._shown = bytearray()
        self._drawn = time.monotonic()
        threading.Thread(target=self._read, daemon=True).start()

    def enter(self, line, until=""):
        """`until` is a pattern for what it draws once it has done that."""
        wait_until(lambda: time.monotonic() - self._drawn > _SETTLED_SECONDS, self._text)  # or keys may be lost
        self._shown.clear()
        os.write(self._ours, line.encode())
        self.wait_for(re.escape(line.split()[-1]))
        time.sleep(_PASTE_SECONDS)  # an Enter that follows at once is taken for part of a paste
        self._shown.clear()
        os.write(self._ours, b"\r")
        self.wait_for(until)

    def wait_for(self, pattern):
        wait_until(lambda: re.search(pattern, self._text(), re.DOTALL), lambda: self._text()[-3000:])

    def wait(self):
        self._process.wait(60)

    def _text(self):
        return re.sub(_STYLES, "", self._shown.decode(errors="replace"))

    def _read(self):
        with suppress(OSError):  # the program has gone
            while data := os.read(self._ours, 65536):
                self._shown += data
                self._drawn = time.monotonic()
        os.close(self._ours)
