"""A line of PowerShell that adds a job to the Task Scheduler, which Windows has in place of cron."""

import re

from workspace_todo.errors import UsageError

_NICKNAMES = {"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@midnight": "0 0 * * *"}
_HOURLY_OR_DAILY = r"(?P<minute>[0-5]?[0-9]) (?P<hour>\*|[01]?[0-9]|2[0-3]) \* \* \*"


def command_line(words: list[str]) -> str:
    """The words as a Windows program splits them again."""
    return " ".join(map(_as_one_argument, words))


def registering_line(name: str, schedule: str, command: list[str]) -> str:
    """`schedule` is in cron's words."""
    program, *arguments = command
    action = f"New-ScheduledTaskAction -Execute {_literal(program)} -Argument {_literal(command_line(arguments))}"
    trigger = f"New-ScheduledTaskTrigger {_trigger(schedule)}"
    return f"Register-ScheduledTask -TaskName {_literal(name)} -Action ({action}) -Trigger ({trigger})"


def _trigger(schedule: str) -> str:
    found = re.fullmatch(_HOURLY_OR_DAILY, _NICKNAMES.get(schedule, schedule))
    if not found:
        remedy = "Give one such as '0 8 * * *' or @hourly, and then change it in the Task Scheduler."
        raise UsageError("on Windows, the schedule must be hourly or daily", remedy)
    if found["hour"] == "*":
        return f"-Once -At 0:{found['minute']:0>2} -RepetitionInterval (New-TimeSpan -Hours 1)"
    return f"-Daily -At {found['hour']}:{found['minute']:0>2}"


def _as_one_argument(word: str) -> str:
    if not re.search(r'[\s"]', word):
        return word
    # Backslashes are escapes only before a quote.
    doubled = re.sub(r'\\+(?="|$)', lambda found: found[0] * 2, word)
    return '"' + doubled.replace('"', '\\"') + '"'


def _literal(text: str) -> str:
    """PowerShell takes curly quotes for quotes too."""
    return "'" + re.sub("['‘’‚‛]", lambda found: found[0] * 2, text) + "'"
