"""When the lines of a file were last changed."""

import re

from workspace_todo.git.history import TrackedFile, is_absent

_HEADER = re.compile(r"([0-9a-f]{40,64}) \d+ (\d+)")
_MOST_RANGES = 200


def line_times(file: TrackedFile, lines: list[int]) -> dict[int, float]:
    """The author's time for each of these lines of the file on disk. One that is not committed is left out.

    A line that a shallow clone's oldest commit seems to add is older than that by an unknown time, and gets 0.
    """
    ranges = [f"-L{line},{line}" for line in lines] if len(lines) <= _MOST_RANGES else []
    output = file.git(
        "blame", "--line-porcelain", "--no-textconv", "--ignore-revs-file=", "-w", *ranges, "--", file.path
    )
    cut_off, wanted = set(file.shallow_ends()), set(lines)
    times: dict[int, float] = {}
    commit, number = "", 0
    for line in output.decode("utf-8", "replace").split("\n"):
        if header := _HEADER.match(line):
            commit, number = header[1], int(header[2])
        elif line.startswith("author-time ") and number in wanted and not is_absent(commit):
            times[number] = 0.0 if commit in cut_off else float(line.split()[1])
    return times
