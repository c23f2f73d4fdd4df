"""Searching the files that git tracks."""

import os
from typing import NamedTuple

from workspace_todo.system.git.environment import as_options
from workspace_todo.system.git.run import git_output
from workspace_todo.system.text.raw import from_raw

_LONGEST_LINE = 1000
_NO_MATCH = 1
# Each of these overrides a setting that would otherwise change what is searched or printed.
_OPTIONS = ("-I", "-n", "-z", "-w", "-E", "--no-color", "--no-column", "--no-full-name", "--no-recurse-submodules")
_SETTINGS = {"grep.fallbackToNoIndex": "false", "core.attributesFile": os.devnull}


class GrepLine(NamedTuple):
    path: str
    """Relative to the folder that was searched."""
    number: int
    text: str


def grep(folder: str, pattern: str, *, after: int, limit: int, timeout: float) -> tuple[list[GrepLine], bool]:
    """The lines with a whole word that matches, and so many after each. Also whether the limit cut them short."""
    lines: list[GrepLine] = []
    arguments = (*as_options(_SETTINGS), "grep", *_OPTIONS, f"-A{after}", "-e", pattern, "--", ".")
    with git_output(folder, *arguments, timeout=timeout, worst_status=_NO_MATCH) as output:
        for line in output:
            path, _, rest = line.partition(b"\0")
            number, _, text = rest.partition(b"\0")
            if number.isdigit() and len(text) <= _LONGEST_LINE:
                lines.append(GrepLine(from_raw(path), int(number), _decoded(text).rstrip()))
            if len(lines) >= limit:
                output.close()
                return lines, True
    return lines, False


def _decoded(text: bytes) -> str:
    try:
        return text.decode("utf-8-sig")
    except UnicodeDecodeError:
        return text.decode("cp1252", "replace")
