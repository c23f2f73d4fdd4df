"""The board as a process on a real terminal."""

import contextlib
import os
import select
import subprocess

_PATIENCE = 60


class RunningBoard:
    def __init__(self, process, terminal):
        self._process = process
        self._terminal = terminal

    def send(self, keys):
        os.write(self._terminal, keys.encode())

    def read_until(self, text):
        seen = b""
        while text.encode() not in seen:
            assert select.select([self._terminal], [], [], _PATIENCE)[0], f"it never showed {text!r}"
            seen += os.read(self._terminal, 65536)

    def quit(self, key="q"):
        self.send(key)
        self.read_until("\x1b[?1049l")  # back from the alternate screen
        return self._process.wait(_PATIENCE)


@contextlib.contextmanager
def on_a_terminal(command, folder):
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "100", "LINES": "30"}
    with subprocess.Popen(command, cwd=folder, env=environment, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        try:
            yield RunningBoard(process, ours)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
