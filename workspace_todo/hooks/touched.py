"""Which files a tool call reads, searches or edits, whatever the harness calls the tool."""

from __future__ import annotations

import os
import re

from workspace_todo.harnesses.event import HookEvent, ToolKind, text_at

_PATH_KEYS = ("file_path", "path", "notebook_path", "dir_path", "target_directory")
_FOLDER_KEYS = ("workdir", "working_directory", "dir_path", "cwd")

# With no path, these work on the folder that they run in.
_FOLDER_PROGRAMS = ("ag", "fd", "find", "git", "grep", "ls", "rg", "tree")
_FILE_PROGRAMS = ("awk", "cat", "cp", "head", "less", "mv", "nl", "rm", "sed", "tail", "tee", "touch", "wc")
# The first operand of these is a pattern or a script, unless one of the options here gives it or does without.
_PATTERN_OPTIONS = {
    "ag": "-g",
    "awk": "-e -f --file --source",
    "fd": "",
    "grep": "-e -f --file --regexp",
    "rg": "-e -f --file --regexp --files",
    "sed": "-e -f --file --expression",
}
# The word after one of these is its value, and not a place to work in.
_VALUE_OPTIONS = {
    "ag": "-A -B -C -G -g -m --ignore --ignore-dir --depth",
    "awk": "-F -e -f -v --file --source",
    "fd": "-E -d -e -t --exclude --extension --max-depth --type",
    "find": "-iname -ipath -iregex -name -path -regex",
    "git": "-G -S -b -m --author --grep --message",
    "grep": "-A -B -C -e -f -m --context --exclude --exclude-dir --file --include --max-count --regexp",
    "rg": "-A -B -C -M -T -d -e -f -g -j -m -r -t --color --context --file --glob --iglob --max-count --max-depth "
    "--regexp --replace --sort --type --type-not",
    "sed": "-e -f --expression --file",
}
_SHELL_WORD = r"""(?:'[^']*+'|"[^"]*+"|[^\s;&|()'"])++|\|\||[;&|()\n]"""
_MOST_COMMAND_CHARACTERS = 2000
_MOST_PATHS = 50


def is_edit(event: HookEvent) -> bool:
    return event.tool_kind in (ToolKind.EDIT, ToolKind.PATCH)


def touched_paths(event: HookEvent, cwd: str) -> list[str]:
    """Absolute and resolved."""
    kind, arguments = event.tool_kind, event.arguments
    if kind is ToolKind.SHELL:
        folder = next(filter(None, (text_at(arguments, key) for key in _FOLDER_KEYS)), "")
        paths = _paths_in_command(text_at(arguments, "command"), _join(cwd, folder))
    elif kind is ToolKind.PATCH:
        patch = text_at(arguments, "command") or text_at(arguments, "input")
        paths = re.findall(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): ([^\r\n]+)", patch)
    elif kind in (ToolKind.EDIT, ToolKind.READ, ToolKind.SEARCH, ToolKind.GLOB):
        paths = [path for key in _PATH_KEYS if (path := text_at(arguments, key))]
        if kind in (ToolKind.SEARCH, ToolKind.GLOB) and not paths:
            paths = [text_at(arguments, "pattern").partition("*")[0] if kind is ToolKind.GLOB else ""]
    else:
        return []
    return [os.path.realpath(_join(cwd, path)) for path in paths[:_MOST_PATHS] if _could_be_path(path)]


def _could_be_path(text: str) -> bool:
    return len(text) <= 4096 and text.isprintable()


def _join(folder: str, path: str) -> str:
    return os.path.join(folder, os.path.expanduser(path)) if _could_be_path(path) else folder


def _paths_in_command(command: str, folder: str) -> list[str]:
    """A fair reading of the usual programs. What it does not understand touches nothing."""
    paths, piped = [], False
    words: list[str] = []
    for word in [*re.findall(_SHELL_WORD, command[:_MOST_COMMAND_CHARACTERS].partition("<<")[0]), ";"]:
        if word not in ("||", ";", "&", "|", "(", ")", "\n"):
            words.append(word.replace("'", "").replace('"', ""))
            continue
        program, *rest = words or [""]
        operands = [_join(folder, operand.partition("*")[0]) for operand in _path_operands(program, rest)]
        if program in ("cd", "pushd"):
            folder = operands[0] if operands else os.path.expanduser("~")
        elif program in _FOLDER_PROGRAMS or program in _FILE_PROGRAMS:
            named = [operand for operand in operands if os.path.exists(operand)]
            paths += named or ([folder] if program in _FOLDER_PROGRAMS and not piped else [])
        words, piped = [], word == "|"
    return paths


def _path_operands(program: str, words: list[str]) -> list[str]:
    """Without options, their values, and the pattern: `grep api web/` does not look at api."""
    if program == "git" and "grep" in words:
        at = words.index("grep")
        return _path_operands("git", words[:at]) + _path_operands("grep", words[at + 1 :])
    with_value, with_pattern = (table.get(program, "").split() for table in (_VALUE_OPTIONS, _PATTERN_OPTIONS))
    operands: list[str] = []
    pattern_is_first, rest = program in _PATTERN_OPTIONS, iter(words)
    for word in rest:
        if word == "--":
            operands += rest
        elif word.startswith("-"):
            option, attached = _option_in(word, with_value)
            pattern_is_first = pattern_is_first and option not in with_pattern
            if option in with_value and not attached:
                next(rest, None)
        else:
            operands.append(word)
    # BSD sed's `-i ''` leaves an empty word before the script.
    return [operand for operand in operands if operand or program != "sed"][pattern_is_first:]


def _option_in(word: str, with_value: list[str]) -> tuple[str, str]:
    """The option and the value attached to it. Of a cluster such as `-rnA3`, the first that takes a value."""
    if word.startswith("--") or word in with_value:
        return word.partition("=")[::2]
    cluster = ((f"-{letter}", word[at + 1 :]) for at, letter in enumerate(word))
    return next((pair for pair in cluster if pair[0] in with_value), (word, ""))
