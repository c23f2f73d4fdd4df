"""A line for a crontab, which cron reads before the shell does."""

import os
import re
import shlex
import shutil

from workspace_todo.errors import Refused, UsageError

_NICKNAMES = ("@hourly", "@daily", "@midnight", "@weekly", "@monthly", "@yearly", "@annually", "@reboot")
_FIELDS = (
    ("minute", 0, 59, ""),
    ("hour", 0, 23, ""),
    ("day of the month", 1, 31, ""),
    ("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    ("day of the week", 0, 7, "sun mon tue wed thu fri sat"),
)
_RANGE = re.compile(r"(?:\*|([0-9a-z]{1,3})-([0-9a-z]{1,3}))(?:/[1-9][0-9]?)?|([0-9a-z]{1,3})")
_CRON_PATH = ("/usr/bin", "/bin")
_LONGEST_COMMAND = 998
"""Vixie cron and its descendants keep a command in 1,000 bytes."""


def checked_schedule(text: str) -> str:
    fields = text.lower().split()
    if len(fields) == 1 and fields[0] in _NICKNAMES:
        return fields[0]
    if len(fields) != len(_FIELDS):
        raise UsageError(f"{text[:60]!r} is not a schedule", "Write five fields, like '0 8 * * mon-fri', or @daily.")
    for field, (name, lowest, highest, words) in zip(fields, _FIELDS, strict=True):
        numbers = {word: number for number, word in enumerate(words.split(), lowest)}
        for part in field.split(","):
            match = _RANGE.fullmatch(part)
            ends = (
                [int(end) if end.isdigit() else numbers.get(end, -1) for end in match.groups() if end] if match else []
            )
            if not match or ends != sorted(ends) or not all(lowest <= end <= highest for end in ends):
                raise UsageError(f"{part[:60]!r} is no {name} for cron", f"Use {lowest} to {highest}, a range, or *.")
    return " ".join(fields)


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
