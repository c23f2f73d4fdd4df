"""The process of the harness that started this one. Frequent hooks avoid this file: psutil loads slowly."""

import os
import sys

import psutil

_SHELLS = ("sh", "bash", "dash", "zsh", "ksh", "ash", "fish")


def host_process(told: int = 0) -> int:
    """The id that the harness told, or else our parent, or the parent of the shell that ran us. 0 if unknown."""
    if told:
        return told
    if sys.platform == "win32":
        return 0  # there, our parent is a launcher that ends with us
    try:
        parent = psutil.Process(os.getppid())
        return parent.ppid() if parent.name() in _SHELLS else parent.pid
    except psutil.Error:
        return os.getppid()


def is_alive(process: int) -> bool:
    try:
        return psutil.pid_exists(process)
    except OverflowError:
        return False
