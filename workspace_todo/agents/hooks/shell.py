"""What a shell command reads and writes, by a fair reading of the usual programs."""

import os
import re

from workspace_todo.system.storage.files import with_slashes
from workspace_todo.system.storage.spelling import native_path

# With no path, these work on the folder that they run in.
_FOLDER_READERS = ("ag", "fd", "find", "git", "grep", "ls", "rg", "tree")
_FILE_READERS = ("awk", "bat", "cat", "diff", "head", "less", "nl", "sed", "stat", "tail", "wc")
_WRITE_EVERY_OPERAND = ("mv", "rm", "tee", "touch", "truncate")
_WRITE_THE_LAST_OPERAND = ("cp", "install", "ln")
_WRITE_NOTHING = ("echo", "printf", "test", "[", "true", "false", "which", "pwd", "export", "sleep", "wtodo")
_WRAPPERS = ("sudo", "env", "time", "nohup", "command", "exec", "xargs", "then", "do", "else", "if", "{", "!")
_SHELLS = ("bash", "sh", "zsh")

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

_SHELL_WORD = r"""(?:'[^']*+'|"(?:\\.|[^"\\])*+"|\\.|[^\s;&|()<>'"\\])++|&?>>?[&|]?|<+|\|\||[;&|()\n]"""
_SEPARATORS = ("||", ";", "&", "|", "(", ")", "\n")
_HERE_DOCUMENT = r"""(?s)<<-? ?\\?["']?(\w+)["']?([^\n]*+)\n.*?(?:\n[ \t]*\1(?!\S)|\Z)"""
_MENTIONED_NAME = r"(?:\b[A-Za-z]:(?=/))?[\w./~+@-]{3,300}"
_MOST_CHARACTERS = 20_000
_MOST_WORDS_TRIED = 100
_LONGEST_PATH = 4096


class ShellReading:
    def __init__(self, command: str, folder: str) -> None:
        self.folder = folder
        """Where the command ended up."""
        self.read: list[str] = []
        self.written: list[str] = []
        self.committed_in: str | None = None
        self.runs_something = False
        """It does more than call wtodo and change folder."""
        self._command = command
        self._folders_of_unknown_programs: list[str] = []
        self._take_in(command)

    def mentioned_files(self) -> list[str]:
        """What a program that is not understood, such as a script, may have written: any file that its text names."""
        words = dict.fromkeys(re.findall(_MENTIONED_NAME, with_slashes(self._command[:_MOST_CHARACTERS])))
        names = [word for word in words if "." in word or "/" in word][:_MOST_WORDS_TRIED]
        return [joined(folder, name) for folder in dict.fromkeys(self._folders_of_unknown_programs) for name in names]

    def _take_in(self, command: str) -> None:
        if "<<" in command:
            command = re.sub(_HERE_DOCUMENT, r" \2", command)
        words: list[str] = []
        redirect, piped = "", False
        for word in [*re.findall(_SHELL_WORD, command[:_MOST_CHARACTERS].replace("\\\n", " ")), ";"]:
            if word in _SEPARATORS:
                self._take_in_simple_command(words, piped)
                words, redirect, piped = [], "", word == "|"
            elif word[0] in "<>" or word.startswith("&>"):
                redirect = word
                if words[-1:] in (["1"], ["2"]):
                    words.pop()
            elif redirect:
                if ">" in redirect and not redirect.endswith("&"):
                    self.written.append(joined(self.folder, _unquoted(word)))
                redirect = ""
            else:
                words.append(_unquoted(word))

    def _take_in_simple_command(self, words: list[str], piped: bool) -> None:
        while words and (words[0] in _WRAPPERS or _sets_a_variable(words[0])):
            words = words[1:]
        if not words:
            return
        program, rest = program_name(words[0]), words[1:]
        if program in _SHELLS and len(rest) > 1 and rest[0].startswith("-") and rest[0].endswith("c"):
            self._take_in(rest[1])
            return
        operands = [joined(self.folder, operand.partition("*")[0]) for operand in _path_operands(program, rest)]
        if program in ("cd", "pushd"):
            self.folder = operands[0] if operands else os.path.expanduser("~")
            return
        if program != "wtodo":
            self.runs_something = True
        existing = [operand for operand in operands if os.path.exists(operand)]
        edits_in_place = program in ("sed", "perl") and any(_is_in_place_option(word) for word in rest)
        if program == "git":
            self._take_in_git(rest)
        elif edits_in_place:
            self.written += existing
        elif program in _WRITE_EVERY_OPERAND:
            self.written += operands
        elif program in _WRITE_THE_LAST_OPERAND:
            self.read += existing[:-1]
            self.written += operands[-1:]
        elif program in _FOLDER_READERS and not piped:
            self.read += existing or [self.folder]
        elif program in _FILE_READERS or program in _FOLDER_READERS:
            self.read += existing
        elif program not in _WRITE_NOTHING:
            self._folders_of_unknown_programs.append(self.folder)

    def _take_in_git(self, words: list[str]) -> None:
        folder = self.folder
        while len(words) > 1 and words[0].startswith("-"):
            takes_value = words[0] in ("-C", "-c")
            if words[0] == "-C":
                folder = joined(folder, words[1])
            words = words[2:] if takes_value else words[1:]
        verb = words[0] if words else ""
        takes_options_of = "grep" if verb == "grep" else "git"
        operands = [joined(folder, word) for word in _path_operands(takes_options_of, words[1:])]
        if verb in ("mv", "rm", "restore") and not {"--cached", "--staged"}.intersection(words):
            self.written += operands
        else:
            self.read += [operand for operand in operands if os.path.exists(operand)] or [folder]
        if verb in ("apply", "am"):
            self._folders_of_unknown_programs.append(folder)
        if verb == "commit" and "--dry-run" not in words:
            self.committed_in = folder


def joined(folder: str, path: str) -> str:
    """The path as seen from the folder. A tool call may hold anything, and what is no path gives the folder itself."""
    if not could_be_path(path):
        return folder
    if path.startswith("/dev/"):
        return path  # on Windows too, where it is on no drive
    return os.path.join(folder, native_path(os.path.expanduser(path)))


def program_name(word: str) -> str:
    return os.path.basename(word).removesuffix(".exe")


def could_be_path(text: str) -> bool:
    return len(text) <= _LONGEST_PATH and text.isprintable()


def _unquoted(word: str) -> str:
    if len(word) > 1 and word[0] == word[-1] and word[0] in "'\"" and word[0] not in word[1:-1]:
        return word[1:-1]
    return word.replace("'", "").replace('"', "").replace("\\ ", " ")


def _sets_a_variable(word: str) -> bool:
    name, sign, _ = word.partition("=")
    return bool(sign) and name.isidentifier()


def _is_in_place_option(word: str) -> bool:
    """`-i`, `-i.bak`, `-pi` and `--in-place`."""
    return word.startswith("--in-place") or (word.startswith("-") and word.lstrip("-Enprsuwz0").startswith("i"))


def _path_operands(program: str, words: list[str]) -> list[str]:
    """Without options, their values, and the pattern: `grep api web/` does not look at api."""
    with_value = _VALUE_OPTIONS.get(program, "").split()
    with_pattern = _PATTERN_OPTIONS.get(program, "").split()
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
    if program == "sed":
        operands = [operand for operand in operands if operand]  # BSD's `-i ''` leaves an empty word before the script
    return operands[1:] if pattern_is_first else operands


def _option_in(word: str, with_value: list[str]) -> tuple[str, str]:
    """The option and the value attached to it. Of a cluster such as `-rnA3`, the first that takes a value."""
    if word.startswith("--") or word in with_value:
        option, _, attached = word.partition("=")
        return option, attached
    for position, letter in enumerate(word):
        if f"-{letter}" in with_value:
            return f"-{letter}", word[position + 1 :]
    return word, ""
