"""Quick questions to git, such as what it tracks or ignores. One command may ask them for hundreds of files.

If git hangs, waiting for each answer would hang wtodo. So for a while after a hang, git is not asked again in that
checkout. After a few hangs in one folder, whose disk may be gone, it is not asked in any checkout there.
"""

import os
import time
from collections.abc import Iterable

from workspace_todo.errors import WtodoError
from workspace_todo.system.text.raw import from_raw

_PAUSE_SECONDS = 60
_HANGS_THAT_STOP_A_FOLDER = 3

_last_hang: dict[str, float] = {}
"""By checkout, on the monotonic clock."""


def look_up(top: str, *arguments: str, timeout: float, stdin: bytes | None = None, may_say_no: bool = False) -> bytes:
    """The output of a git command at the top of a checkout. Raises WtodoError if git fails or is not asked.

    With `may_say_no`, the exit status 1 is an answer too.
    """
    if hung := _recent_hang_near(top):
        raise WtodoError(f"git gave no answer in {hung}, and was not asked again", "Raise `git_timeout`.")
    from workspace_todo.system.git import run  # a hook that finds every answer in the cache never needs it

    try:
        answer = run.call_git(top, *arguments, timeout=timeout, stdin=stdin)
    except run.GitHung:
        _last_hang[top] = time.monotonic()
        raise
    is_a_no = may_say_no and answer.status == 1
    if answer.status and not is_a_no:
        raise run.failure_of(answer, top)
    return answer.output


def uncommitted_in(folder: str, pathspecs: Iterable[str], *options: str, timeout: float) -> dict[str, str]:
    """The two letters of `git status` for each path that it lists, from the top of the checkout."""
    output = look_up(folder, "status", "--porcelain", "-z", "--no-renames", *options, "--", *pathspecs, timeout=timeout)
    return {entry[3:]: entry[:2] for entry in from_raw(output).split("\0") if entry}


def _recent_hang_near(top: str) -> str | None:
    """The checkout whose hang keeps this one from being asked, if any."""
    since = time.monotonic() - _PAUSE_SECONDS
    hung = [checkout for checkout, moment in list(_last_hang.items()) if moment > since]
    if top in hung:
        return top
    neighbours = [checkout for checkout in hung if os.path.dirname(checkout) == os.path.dirname(top)]
    return neighbours[0] if len(neighbours) >= _HANGS_THAT_STOP_A_FOLDER else None
