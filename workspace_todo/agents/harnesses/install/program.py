"""How a harness is to run this wtodo."""

import os
import re
import shlex
import shutil
import sys
import sysconfig

# One word of a shell command, in which no other command is run.
_WORD = r"""(?:'[^']*+'|"(?:\\.|(?!\$\()[^"\\`])*+"|\\.|[^\s;&|()<>`'"\\])++"""


def wtodo_command() -> list[str]:
    """The words that run wtodo by its full path, since a harness that runs as a service has another PATH."""
    script = shutil.which("wtodo", path=sysconfig.get_path("scripts"))
    return [script] if script else [sys.executable, "-P", "-m", "workspace_todo"]


def hook_command(harness: str) -> str:
    """The line that runs the hook. It names no path where wtodo is on PATH for good, so settings can be shared."""
    command, on_path = wtodo_command(), shutil.which("wtodo")
    # A virtual environment is on PATH only while it is active, and the harness may be started without it.
    only_for_now = on_path == command[0] and sys.prefix != sys.base_prefix
    if on_path and os.path.samefile(on_path, command[0]) and not only_for_now:
        command = ["wtodo"]
    return shlex.join([*(word.replace(os.sep, "/") for word in command), "hook", harness])


def command_in(line: str) -> str:
    """A hook's line without what any harness's `never_failing` puts around it."""
    line = line.strip()
    if line.startswith("{ ") and line.endswith("; }"):
        line = line.removeprefix("{ ").removesuffix("; }")
    return line.removesuffix("; exit 0").removesuffix(" || exit 0")


def variables_of_our_line(line: str, harness: str) -> str | None:
    """The `VAR=…` words, as written, of a line that runs our hook and nothing else. None for any other line."""
    shape = rf"((?:\w++=(?:{_WORD})?[ \t]++)*+)(?!#)({_WORD})( -P -m workspace_todo)?[ \t]++hook[ \t]++{harness}"
    if not (found := re.fullmatch(shape, command_in(line))):
        return None
    is_wtodo = found[3] or re.search(r"""(?i)(?:^|[/\\])wtodo(?:\.exe)?\Z""", re.sub("['\"]", "", found[2]))
    return found[1] if is_wtodo else None


def runs_our_hook(line: str, harness: str) -> bool:
    """Whether the line runs the hook, be it ours or a user's own that wraps it or has other commands too."""
    program = r"""(?:(?<![\w.-])wtodo(?:\.exe)?['"]?|-m workspace_todo)"""
    call = rf"""(?i){program}(?:\s++-\S++(?:\s++(?!-|hook\s){_WORD})?){{0,4}}\s++hook\s++{harness}(?![\w-]|\s++[a-z])"""
    commands = re.split(r"[;&|\n]", line)
    return any(re.search(call, command) for command in commands if not re.match(r"\s*+(?:#|echo |printf )", command))


def program_in(line: str) -> str:
    try:
        return next(word for word in shlex.split(command_in(line)) if not re.match(r"\w+=", word))
    except (ValueError, StopIteration):
        return line


def can_run(program: str) -> bool:
    return shutil.which(os.path.expandvars(os.path.expanduser(program))) is not None
