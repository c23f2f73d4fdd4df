"""A line for a crontab, which cron reads before the shell does."""

import os
import re
import shlex
import shutil

from workspace_todo.errors import Refused, UsageError

_SCHEDULE = r"@[a-z]+|[0-9*][0-9*,/-]*(?: [0-9a-z*,/-]+){4}"
_CRON_PATH = ("/usr/bin", "/bin")
_LONGEST_COMMAND = 998
"""Vixie cron and its descendants keep a command in 1,000 bytes."""


def checked_schedule(text: str) -> str:
    """Five fields or a nickname, so that no part of it can become the command. `crontab` itself checks the values."""
    schedule = " ".join(text.lower().split())
    if not re.fullmatch(_SCHEDULE, schedule):
        raise UsageError(f"{text[:60]!r} is not a schedule", "Write five fields, like '0 8 * * mon-fri', or @daily.")
    return schedule


def shell_command(command: list[str]) -> str:
    """Cron has a short PATH, so git's folder is added where it is an unusual one."""
    words = shlex.join(command)
    folder = os.path.dirname(os.path.abspath(shutil.which("git") or "/usr/bin/git"))
    return words if folder in _CRON_PATH else f"PATH={shlex.quote(os.pathsep.join([folder, *_CRON_PATH]))} {words}"


def crontab_line(schedule: str, command: str) -> str:
    if not command.isprintable():
        raise Refused("a crontab line cannot hold a line break or a control character", "Rename the path that has one.")
    # Crons differ on a backslash before another, so each is followed by an empty string. It is always within quotes.
    escaped = command.replace("\\", "\\''").replace("%", "\\%")
    if len(os.fsencode(escaped)) > _LONGEST_COMMAND:
        raise Refused(f"cron takes a command of {_LONGEST_COMMAND} bytes at most", "Use shorter paths, or a --group.")
    return f"{schedule} {escaped}"
