"""A source with bytes that do not decode: what is said of it, and how its handles are found again."""

import codecs

from workspace_todo.errors import Refused
from workspace_todo.formats.core.handles import as_windows_1252, undecoded_as_windows_1252
from workspace_todo.model import Problem
from workspace_todo.sources.source import Contents, Source
from workspace_todo.system.text.encoding import BOTH_REMEDIES, decode

UNDECODED = "stray-byte"


def undecoded_problems(source: Source, parts: dict[str, bytes], contents: Contents) -> list[Problem]:
    """One for each such file. A README or the like that gave no task is none of our business."""
    if source.name and not contents.tasks:
        return []
    problems = []
    for path, data in parts.items():
        try:
            decoded = source.decode(data)
        except Refused:
            continue  # reading it has said so
        if line := decoded.undecoded_line:
            problems.append(undecoded_problem(source, line, decoded.encoding, path))
    return problems


def undecoded_problem(source: Source, line: int, encoding: str, path: str) -> Problem:
    message = f"this line is not {encoding.upper()}, so the file's text may be shown garbled"
    has_a_repo_table = source.repo.name != source.workspace.inbox.name
    return Problem(line, UNDECODED, message, BOTH_REMEDIES if has_a_repo_table else "Save the file as UTF-8.", path)


def readings_for_handles(data: bytes) -> list[bytes]:
    """The file as stored handles may have been derived from it: as UTF-8, and partly or wholly as Windows-1252.

    Each has a BOM, so that a repo's `encoding` does not apply to it.
    """
    decoded = decode(data)
    if decoded.bom or data.isascii():
        return []
    readings = [data, undecoded_as_windows_1252(decoded.text).encode(), as_windows_1252(decoded.text).encode()]
    return [codecs.BOM_UTF8 + reading for reading in dict.fromkeys(readings)]
