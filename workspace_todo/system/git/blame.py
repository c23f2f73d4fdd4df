"""When the lines of a file were last changed."""

import re

from workspace_todo.system.git.history import TrackedFile, is_absent
from workspace_todo.system.git.run import GitLacksObject, call_git, failure_of

_HEADER = re.compile(r"([0-9a-f]{40,64}) \d+ (\d+) (\d+)")
_MOST_RANGES = 200
_UNKNOWN = 0.0


def line_times(file: TrackedFile, lines: list[int]) -> dict[int, float]:
    """The author's time for these lines of the file on disk, or for all if none is given.

    One that is not committed is left out. One gets 0 if a shallow or partial clone lacks what would tell its age.
    """
    checkout = file.checkout
    ranges = [f"-L{line},{line}" for line in lines] if len(lines) <= _MOST_RANGES else []
    # `--incremental` prints what it has found, even if git then lacks an older version.
    options = ("--incremental", "--no-textconv", "--no-ignore-revs-file", "-w", *ranges)
    answer = call_git(checkout.path, "blame", *options, "--", file.path, timeout=checkout.timeout)
    if answer.status and not isinstance(failure := failure_of(answer, checkout.path), GitLacksObject):
        raise failure
    commit_of_line, time_of_commit = _parse(answer.output)
    time_of_commit |= dict.fromkeys(file.shallow_ends(), _UNKNOWN)
    times = {}
    for line in lines or commit_of_line:
        commit = commit_of_line.get(line)
        if commit is None:
            times[line] = _UNKNOWN
        elif not is_absent(commit):
            times[line] = time_of_commit[commit]
    return times


def _parse(output: bytes) -> tuple[dict[int, str], dict[str, float]]:
    """The commit of each line, and the author's time of each commit."""
    commit_of_line: dict[int, str] = {}
    time_of_commit: dict[str, float] = {}
    commit = ""
    for line in output.decode("utf-8", "replace").split("\n"):
        if header := _HEADER.match(line):
            commit, first, count = header[1], int(header[2]), int(header[3])
            commit_of_line |= dict.fromkeys(range(first, first + count), commit)
        elif line.startswith("author-time "):
            time_of_commit[commit] = float(line.split()[1])
    return commit_of_line, time_of_commit
