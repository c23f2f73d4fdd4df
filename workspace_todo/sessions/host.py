"""Which process is the harness that started this one."""

import os
import subprocess
import sys

_SHELLS = ("sh", "bash", "dash", "zsh", "ksh", "ash", "fish")


def host_process(told: int = 0) -> int:
    """The id that the harness told, or else our parent, or the parent of the shell that ran us. 0 if unknown."""
    if sys.platform == "win32":
        return 0
    if told:
        return told
    name, grandparent = _name_and_parent(parent := os.getppid())
    return grandparent if os.path.basename(name).lstrip("-") in _SHELLS else parent


def _name_and_parent(process: int) -> tuple[str, int]:
    try:
        if sys.platform == "linux":
            with open(f"/proc/{process}/stat", errors="replace") as file:
                name, _, rest = file.read().partition("(")[2].rpartition(")")
            return name, int(rest.split()[1])
        listing = subprocess.check_output(
            ["ps", "-o", "ppid=", "-o", "comm=", "-p", str(process)], text=True, timeout=1
        )
        parent, name = listing.split(None, 1)
        return name.strip(), int(parent)
    except (OSError, ValueError, IndexError, subprocess.SubprocessError):
        return "", 0
