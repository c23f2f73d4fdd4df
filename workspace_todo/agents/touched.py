"""Which files a tool call reads, searches or edits, whatever the harness calls the tool."""

from __future__ import annotations

import os
import re

from workspace_todo.agents.event import Event, text_at

_EDITS = ("edit", "multiedit", "notebookedit", "write", "delete", "strreplace", "write_file", "replace", "apply_patch")
_READS = ("read", "read_file")
_SEARCHES = ("grep", "glob", "find", "ls", "grep_search", "list_directory")
_SHELLS = ("bash", "shell", "exec", "run_shell_command")
_PATH_KEYS = ("file_path", "path", "notebook_path", "dir_path", "target_directory")
_FOLDER_KEYS = ("workdir", "working_directory", "dir_path", "cwd")

# With no path, these work on the folder that they run in.
_FOLDER_PROGRAMS = ("ag", "fd", "find", "git", "grep", "ls", "rg", "tree")
_FILE_PROGRAMS = ("awk", "cat", "cp", "head", "less", "mv", "nl", "rm", "sed", "tail", "tee", "touch", "wc")
_SHELL_WORD = r"""(?:'[^']*+'|"[^"]*+"|[^\s;&|()'"])++|\|\||[;&|()\n]"""
_MOST_COMMAND_CHARACTERS = 2000
_MOST_PATHS = 50


def is_edit(event: Event) -> bool:
    return event.tool.lower() in _EDITS


def touched_paths(event: Event, cwd: str) -> list[str]:
    """Absolute and resolved."""
    tool, arguments = event.tool.lower(), event.arguments
    if tool in _SHELLS:
        folder = next(filter(None, (text_at(arguments, key) for key in _FOLDER_KEYS)), "")
        paths = _paths_in_command(text_at(arguments, "command"), _join(cwd, folder))
    elif tool == "apply_patch":
        patch = text_at(arguments, "command") or text_at(arguments, "input")
        paths = re.findall(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): ([^\r\n]+)", patch)
    elif tool in _EDITS or tool in _READS or tool in _SEARCHES:
        paths = [path for key in _PATH_KEYS if (path := text_at(arguments, key))]
        if tool in _SEARCHES and not paths:
            paths = [text_at(arguments, "pattern").partition("*")[0] if tool == "glob" else ""]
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
        operands = [_join(folder, operand.partition("*")[0]) for operand in rest if not operand.startswith("-")]
        if program in ("cd", "pushd"):
            folder = operands[0] if operands else os.path.expanduser("~")
        elif program in _FOLDER_PROGRAMS or program in _FILE_PROGRAMS:
            named = [operand for operand in operands if os.path.exists(operand)]
            paths += named or ([folder] if program in _FOLDER_PROGRAMS and not piped else [])
        words, piped = [], word == "|"
    return paths
