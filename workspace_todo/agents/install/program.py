"""How a harness is to run this wtodo."""

import os
import re
import shlex
import shutil
import sys
import sysconfig


def wtodo_command() -> list[str]:
    """By its full path, since a harness that runs as a service has another PATH."""
    script = shutil.which("wtodo", path=sysconfig.get_path("scripts"))
    return [script] if script else [sys.executable, "-P", "-m", "workspace_todo"]


def hook_line(harness: str) -> str:
    """By its bare name where wtodo is on PATH for good, so that the settings can be shared."""
    command, on_path = wtodo_command(), shutil.which("wtodo")
    # A virtual environment is on PATH only while it is active, and the harness may be started without it.
    only_for_now = on_path == command[0] and sys.prefix != sys.base_prefix
    if on_path and os.path.samefile(on_path, command[0]) and not only_for_now:
        command = ["wtodo"]
    return shlex.join([*(word.replace(os.sep, "/") for word in command), "hook", harness])


def is_our_line(line: object, harness: str) -> bool:
    ending = rf"""(?:(?<![\w.-])wtodo(?:\.exe)?['"]?|-m workspace_todo) hook {harness}\Z"""
    return isinstance(line, str) and re.search(ending, line, re.IGNORECASE) is not None


def program_in(line: str) -> str:
    try:
        return next(word for word in shlex.split(line) if not re.match(r"\w+=", word))
    except (ValueError, StopIteration):
        return line


def can_run(program: str) -> bool:
    return shutil.which(os.path.expandvars(os.path.expanduser(program))) is not None
