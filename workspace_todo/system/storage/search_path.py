"""Finding another program, and never in the current folder, where a clone may have put one of that name."""

import os
import sys

_WINDOWS_ENDINGS = (".com", ".exe", ".bat", ".cmd")


def find_program(name: str) -> str | None:
    """The path of the program that a shell would run for this name, leaving out the relative folders of PATH."""
    if os.path.dirname(name):
        places = [name]
    else:
        places = [os.path.join(folder, name) for folder in os.get_exec_path() if os.path.isabs(folder)]
    paths = (place + ending for place in places for ending in _endings(name))
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)


def is_batch_file(path: str) -> bool:
    """Whether Windows runs it through cmd, which reads its arguments as more commands."""
    return sys.platform == "win32" and path.lower().endswith((".bat", ".cmd"))


def _endings(name: str) -> tuple[str, ...]:
    if sys.platform != "win32" or name.lower().endswith(_WINDOWS_ENDINGS):
        return ("",)
    return _WINDOWS_ENDINGS
