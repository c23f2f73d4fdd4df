"""Merging the working file: both sides' lines, each under its own heading.

git's union merge of the whole file joins nearby changes, which puts one side's lines under the other's last heading.
A checkpoint knows its lines by their section, so it would never replace those.
"""

import os
import re
from tempfile import TemporaryDirectory

from workspace_todo.errors import Refused
from workspace_todo.merge.files import merged_bytes
from workspace_todo.merge.order import merge_order
from workspace_todo.merge.trio import clash, numbered, pick
from workspace_todo.system.git.run import call_git
from workspace_todo.system.text.encoding import Decoded, decode, line_ending

GIT_TIMEOUT = 30.0
"""A merge may have no workspace to ask for its `git_timeout`."""

_SIGNATURE = re.compile(r"^<!-- wtodo:working v[0-9a-f ]*+-->[ \t\r]*+$", re.MULTILINE)
_HEADING = re.compile(r"#{1,6} ")


def is_working_file(versions: list[bytes]) -> bool:
    """Its name is a setting, and a merge may have no workspace to ask, so a checkpoint's signature tells."""
    return any(_SIGNATURE.search(decode(data).text) for data in versions)


def merge_working_file(versions: list[bytes]) -> bytes:
    """From base, ours and theirs. Both signatures stay, so the next checkpoint replaces the lines of both."""
    files = [decode(data) for data in versions]
    newline = pick(*map(_newline_of, files)) or "\n"
    base, ours, theirs = (_sections(file.lines) for file in files)
    merged = {key: _union(base.get(key, ""), ours.get(key, ""), theirs.get(key, "")) for key in ours | theirs}
    kept = {key for key, text in merged.items() if text}
    order = merge_order(list(base), list(ours), list(theirs), kept, lambda _, our, their: our + their)
    signatures = dict.fromkeys(found.strip() + "\n" for side in files[1:] for found in _SIGNATURE.findall(side.text))
    text = "".join([*(merged[key] for key in order), *signatures])
    return merged_bytes(text.replace("\n", newline), *files)


def _newline_of(file: Decoded) -> str:
    lines = file.lines
    return line_ending(lines[0]) if lines else ""


def _sections(lines: list[str]) -> dict[object, str]:
    sections: list[list[str]] = [[""]]
    for line in lines:
        if _HEADING.match(line):
            sections.append([line.strip()])
        if not _SIGNATURE.match(line):
            sections[-1].append(line.rstrip("\r\n") + "\n")
    keys = numbered(section[0] for section in sections)
    return {key: "".join(section[1:]) for key, section in zip(keys, sections, strict=True)}


def _union(base: str, ours: str, theirs: str) -> str:
    if not clash(base, ours, theirs):
        return pick(base, ours, theirs)
    if not (ours and theirs):
        return ours or theirs
    with TemporaryDirectory() as folder:
        paths = [os.path.join(folder, name) for name in ("ours", "base", "theirs")]
        for path, text in zip(paths, (ours, base, theirs), strict=True):
            with open(path, "wb") as file:
                file.write(text.encode("utf-8", "surrogatepass"))
        union = ("-c", "merge.conflictStyle=merge", "merge-file", "--union")  # other styles repeat shared lines
        answer = call_git(folder, *union, "-p", *paths, timeout=GIT_TIMEOUT)
    if answer.status:
        raise Refused("git cannot join its sections")
    return answer.output.decode("utf-8", "surrogatepass")
