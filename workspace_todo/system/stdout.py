"""Standard output, for the front ends."""

import os
import sys

from workspace_todo.errors import is_a_closed_pipe


def write_to_stdout(data: bytes) -> None:
    """A reader that has gone, as `head` does once it has all it wants, is no failure."""
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except OSError as error:
        if not is_a_closed_pipe(error):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # so that the exit does not try again
