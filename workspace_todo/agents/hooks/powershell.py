"""What a PowerShell command reads and writes. Each cmdlet is read as the POSIX program that does the same."""

import re
from typing import NamedTuple

from workspace_todo.agents.hooks.shell import ShellReading, program_name


class _Cmdlet(NamedTuple):
    program: str
    positions: tuple[str, ...] = ("path",)
    """The parameters that its bare words give, in order."""


_CMDLETS_BY_NAMES = {
    "set-location push-location cd chdir pushd sl": _Cmdlet("cd"),
    "get-content get-item cat gc gi type": _Cmdlet("cat"),
    "select-string sls": _Cmdlet("cat", ("pattern", "path")),
    "get-childitem dir gci ls": _Cmdlet("ls"),
    "set-content add-content clear-content out-file tee-object new-item ac ni tee": _Cmdlet("tee"),
    "remove-item del erase rd ri rm rmdir": _Cmdlet("rm"),
    "rename-item ren rni": _Cmdlet("mv"),
    "move-item mi move mv": _Cmdlet("mv", ("path", "destination")),
    "copy-item copy cp cpi": _Cmdlet("cp", ("path", "destination")),
    "write-output write-host out-null out-string select-object sort-object test-path": _Cmdlet("echo", ()),
}
_CMDLETS = {name: cmdlet for names, cmdlet in _CMDLETS_BY_NAMES.items() for name in names.split()}
_PATH_PARAMETERS = ("path", "literalpath", "filepath")
# These take no value. Any other parameter takes the next word.
_SWITCHES = (
    "append casesensitive directory file force list nonewline notmatch passthru quiet raw recurse simplematch verbose"
)

# Quoted text is matched so as to be passed over.
_SYNTAX = r"""(?sx)
    (?P<here_string> @(?P<quote>['"])\r?\n .*? (?:\n(?P=quote)@|\Z) )
    | '[^']*+' | "(?:\\.|[^"\\])*+" | \\.
    | (?P<comment> (?<!\S)\#[^\n]*+ )
    | (?P<brace> [{}] )
    | (?P<comma> , [ \t]*+ )
    | (?P<assignment> \$[\w:]++ [ \t]*+ = )
    | (?P<stream> (?<!\S)[*3-6](?=>) )"""
_AS_POSIX = {"here_string": "''", "comment": "", "brace": ";", "comma": " , ", "assignment": " ", "stream": ""}


class PowerShellReading(ShellReading):
    def _take_in(self, command: str) -> None:
        # A backslash is a separator in PowerShell, and a backtick does what a backslash does elsewhere.
        text = command.replace("\r\n", "\n").replace("\\", "/").replace("`", "\\")
        super()._take_in(re.sub(_SYNTAX, lambda found: _AS_POSIX.get(found.lastgroup or "", found[0]), text))

    def _take_in_simple_command(self, words: list[str], piped: bool) -> None:
        cmdlet = _CMDLETS.get(program_name(words[0]).lower()) if words else None
        if cmdlet is None:
            super()._take_in_simple_command(words, piped)
            return
        values = _values_by_parameter(cmdlet, words[1:])
        paths = [path for parameter in (*_PATH_PARAMETERS, "destination") for path in values.get(parameter, [])]
        super()._take_in_simple_command([cmdlet.program, "--", *paths], piped)


def _values_by_parameter(cmdlet: _Cmdlet, words: list[str]) -> dict[str, list[str]]:
    named: dict[str, list[str]] = {}
    bare: list[list[str]] = []
    values: list[str] = []
    takes_next_word = False
    for word in words:
        if word.startswith("-"):
            parameter, has_a_value, value = word[1:].partition(":")
            values = named.setdefault(parameter.lower(), [])
            if value:
                values.append(value)
            takes_next_word = not has_a_value and not _is_a_switch(parameter.lower())
        elif word == ",":
            takes_next_word = True
        elif takes_next_word:
            values.append(word)
            takes_next_word = False
        else:
            values = [word]
            bare.append(values)
    if any(parameter in named for parameter in _PATH_PARAMETERS):
        named.setdefault("path", [])
    unnamed = [parameter for parameter in cmdlet.positions if parameter not in named]
    return named | dict(zip(unnamed, bare, strict=False))


def _is_a_switch(parameter: str) -> bool:
    """A name may be cut short, as in `-r` and `-fo`. Two letters are more likely a habit from POSIX, as in `-rf`."""
    return len(parameter) <= 2 or any(switch.startswith(parameter) for switch in _SWITCHES.split())
