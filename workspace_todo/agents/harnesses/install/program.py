"""How a harness is to run this wtodo."""

import os
import re
import shlex
import sys
import sysconfig

from workspace_todo.system.storage.files import with_slashes
from workspace_todo.system.storage.search_path import find_program

# One word of a shell command, in which no other command is run.
_WORD = r"""(?:'[^']*+'|"(?:\\.|(?!\$\()[^"\\`])*+"|\\.|[^\s;&|()<>`'"\\])++"""


def wtodo_command() -> list[str]:
    """The words that run wtodo by its full path, since a harness that runs as a service has another PATH."""
    script = find_program(os.path.join(sysconfig.get_path("scripts"), "wtodo"))
    return [script] if script else [sys.executable, "-P", "-m", "workspace_todo"]


def hook_command(harness: str) -> str:
    """The line that runs the hook. It names no path where wtodo is on PATH for good, so settings can be shared."""
    command, on_path = wtodo_command(), find_program("wtodo")
    # A virtual environment is on PATH only while it is active, and the harness may be started without it.
    only_for_now = on_path == command[0] and sys.prefix != sys.base_prefix
    if on_path and os.path.samefile(on_path, command[0]) and not only_for_now:
        command = ["wtodo"]
    program, *arguments = command
    first_word = path_for_any_shell(with_slashes(program)) if sys.platform == "win32" else shlex.quote(program)
    return " ".join([first_word, *arguments, "hook", harness])


def path_for_any_shell(path: str) -> str:
    """A program's whole path as the first word of a line, for Git Bash and PowerShell alike.

    PowerShell takes a word that starts with a quote for mere text, so only the names inside the path are quoted.
    """
    return "/".join(map(_name_for_any_shell, path.split("/")))


def _name_for_any_shell(name: str) -> str:
    if re.fullmatch(r"[\w.:+~-]*", name):
        return name
    # PowerShell takes curly apostrophes for quotes too.
    return "'" + re.sub("['‘’‚‛]+", lambda found: f"'\"{found[0]}\"'", name) + "'"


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
    return find_program(os.path.expandvars(os.path.expanduser(program))) is not None
