"""The process of the harness that started this one. Frequent hooks avoid this file: psutil loads slowly."""

import os
import sys

import psutil

_SHELLS = ("sh", "bash", "dash", "zsh", "ksh", "ash", "fish")
_WINDOWS_LAUNCHERS = (*_SHELLS, "cmd", "powershell", "pwsh", "wtodo", "py", "python", "pythonw")


def host_process(told: int = 0) -> int:
    """The id that the harness told, or else our parent, or the parent of the shell that ran us. 0 if unknown."""
    if told:
        return told
    if sys.platform == "win32":
        return _first_ancestor_past_the_launchers()
    try:
        parent = psutil.Process(os.getppid())
        return parent.ppid() if parent.name() in _SHELLS else parent.pid
    except psutil.Error:
        return os.getppid()


def _first_ancestor_past_the_launchers() -> int:
    """Windows has no exec, so each shell and launcher between the harness and us is still there, and ends with us."""
    try:
        ancestor = psutil.Process().parent()
        while ancestor and ancestor.name().lower().removesuffix(".exe") in _WINDOWS_LAUNCHERS:
            ancestor = ancestor.parent()
    except (psutil.Error, OSError):
        return 0
    return ancestor.pid if ancestor else 0


def is_alive(process: int) -> bool:
    try:
        return psutil.pid_exists(process)
    except OverflowError:
        return False
