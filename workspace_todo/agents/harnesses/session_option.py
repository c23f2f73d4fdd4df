"""For a shell that is told nothing of the session: adding `--session` to each `wtodo` command in a command line."""

import re

# Quoted text, an escape, a comment and a here-document are matched so as to be passed over.
_WTODO_COMMAND = r"""(?s)'[^']*+'?|"(?:\\.|[^"\\])*+"?|\\.|(?<!\S)#[^\n]*+|<<.*+|((?:^|[;&|(\n])[ \t]*+wtodo)(?=\s|$)"""
# The words of a simple command, up to its end, a redirection, a comment or `--`.
_ARGUMENTS = r"""(?sx)
    (?:(?:[ \t]|\\\n)++ (?!\#|--(?!\S)|[\d*]+[<>]) (?:'[^']*+'|"(?:\\.|[^"\\])*+"|\\.|[^\s;&|(){}<>`'"\\])++)*+
    (?![ \t]*+[({`'"])"""


def with_session(command: str, session: str) -> str:
    """The line with `--session` at the end of each `wtodo` command, where it upsets none of the user's allow rules."""
    if "--session" in command or not re.fullmatch(r"\w[\w.:-]*", session):
        return command
    starts = [found.end() for found in re.finditer(_WTODO_COMMAND, command) if found[1]]
    for start in reversed(starts):
        arguments = re.match(_ARGUMENTS, command[start:])
        end = start + arguments.end() if arguments else start
        command = f"{command[:end]} --session {session}{command[end:]}"
    return command
