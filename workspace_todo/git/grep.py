"""Searching the files that git tracks."""

import os
from typing import NamedTuple

from workspace_todo.git.run import GitFailed, GitHung, GitProcess, git_process, stop_git

_LONGEST_LINE = 1000
# Each of these overrides a setting that would otherwise change what is searched or printed.
_OPTIONS = ("-I", "-n", "-z", "-w", "-E", "--no-color", "--no-column", "--no-full-name", "--no-recurse-submodules")


class GrepLine(NamedTuple):
    path: str
    """Relative to the folder that was searched."""
    number: int
    text: str


def grep(folder: str, pattern: str, *, after: int, limit: int, timeout: float) -> tuple[list[GrepLine], bool]:
    """The lines with a whole word that matches, and so many after each. Also whether the limit cut them short."""
    from threading import Timer

    lines: list[GrepLine] = []
    arguments = ("-c", "grep.fallbackToNoIndex=false", "grep", *_OPTIONS, f"-A{after}", "-e", pattern, "--", ".")
    with git_process(folder, *arguments, attended=False) as process:
        assert process.stdout and process.stderr
        alarm = Timer(timeout, _stop_if_running, [process])
        alarm.start()
        try:
            for line in process.stdout:
                path, _, rest = line.partition(b"\0")
                number, _, text = rest.partition(b"\0")
                if number.isdigit() and len(text) <= _LONGEST_LINE:
                    lines.append(GrepLine(os.fsdecode(path), int(number), _decoded(text).rstrip()))
                if len(lines) >= limit:
                    stop_git(process, force=True)
                    return lines, True
            complaint = process.stderr.read().decode("utf-8", "replace").partition("\n")[0]
            status = process.wait()
        finally:
            alarm.cancel()
    if status < 0:
        raise GitHung(f"git gave no answer in {timeout:g}s in {folder}")
    if status > 1:
        raise GitFailed(f"git failed in {folder}: {complaint.removeprefix('fatal: ')}")
    return lines, False


def _stop_if_running(process: GitProcess) -> None:
    if process.poll() is None:
        stop_git(process, force=True)


def _decoded(text: bytes) -> str:
    try:
        return text.decode("utf-8-sig")
    except UnicodeDecodeError:
        return text.decode("cp1252", "replace")
