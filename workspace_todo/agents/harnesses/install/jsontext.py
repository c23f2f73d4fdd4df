"""Adding to and removing from a JSON document as text, so that every other byte of someone's settings stays."""

import json
import re
from typing import Any, NamedTuple

Path = tuple[str | int, ...]

_STRING_OR_COMMENT = r'"(?:\\.|[^"\\])*+"?|(//[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z))'
_SPACE = re.compile(r"[ \t\r\n]*+")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


class _Container(NamedTuple):
    """An object or an array: where its brackets are, and what is between them."""

    opening: int
    entries: list[_Member]
    closing: int


class JsonText:
    def __init__(self, text: str, *, comments: bool = False) -> None:
        """Raises `json.JSONDecodeError`."""
        self._comments = comments
        self._set(text)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        indent = re.search(r'\n([ \t]+)"', self._bare)
        self._indent = indent[1] if indent else "  "

    def append(self, path: Path, value: Any, key: str | None = None) -> None:
        """Add a member to the object at `path`, or with no key, an element to the array there."""
        opening, entries, closing = self._container(path)
        label = "" if key is None else f"{json.dumps(key)}: "
        if entries and "\n" not in self.text[opening : entries[0].start]:
            addition = f" {label}{json.dumps(value)}"
        else:
            margin = self._margin_at(entries[-1].start) if entries else self._margin_at(opening) + self._indent
            lines = (label + json.dumps(value, indent=self._indent)).split("\n")
            addition = "".join(self._newline + margin + line for line in lines)
        if entries:
            self._splice(entries[-1].end, entries[-1].end, "," + addition)
        else:
            inside = self.text[opening + 1 : closing].rstrip()
            self._splice(opening + 1, closing, inside + addition + self._newline + self._margin_at(opening))

    def remove(self, path: Path) -> None:
        """Undoes `append`. Comments around the entry stay."""
        _, entries, closing = self._container(path[:-1])
        position = max(n for n, entry in enumerate(entries) if entry.key == path[-1])
        start, end = entries[position].start, entries[position].end
        before, after = self.text[:start], self.text[end:]
        if position:
            comma = self._bare.index(",", entries[position - 1].end)
            before = before[:comma] + before[comma + 1 :]
        elif len(entries) > 1:
            comma = self._bare.index(",", end)
            after = self.text[end:comma] + self.text[comma + 1 :]
        elif not self.text[end:closing].strip() and before.rstrip()[-1] in "[{":
            after = self.text[closing:]
        # What follows must not slide into a comment that runs to the end of its line.
        in_comment = len(self._bare[:start].rstrip()) < len(self.text[:start].rstrip())
        if not in_comment or after.startswith(("\r", "\n")):
            before = before.rstrip()
        self._set(before + after)

    def _set(self, text: str) -> None:
        def blank(found: re.Match[str]) -> str:
            return re.sub(r"[^\n]", " ", found[1]) if found[1] else found[0]

        self.text = text
        self._bare = re.sub(_STRING_OR_COMMENT, blank, text) if self._comments else text
        self.value: Any = json.loads(self._bare)

    def _splice(self, start: int, end: int, new: str) -> None:
        self._set(self.text[:start] + new + self.text[end:])

    def _container(self, path: Path) -> _Container:
        """The one at `path`. Of two equal keys the last counts, as in JavaScript."""
        container = self._container_at(self._skip(0))
        for key in path:
            matching = [entry for entry in container.entries if entry.key == key]
            container = self._container_at(matching[-1].value_start)
        return container

    def _container_at(self, opening: int) -> _Container:
        entries: list[_Member] = []
        at = self._skip(opening + 1)
        while self._bare[at] not in "]}":
            start, key = at, len(entries)
            if self._bare[opening] == "{":
                key, at = _DECODER.raw_decode(self._bare, at)
                at = self._skip(self._skip(at) + 1)
            end = _DECODER.raw_decode(self._bare, at)[1]
            entries.append(_Member(key, start, at, end))
            at = self._skip(end)
            if self._bare[at] == ",":
                at = self._skip(at + 1)
        return _Container(opening, entries, at)

    def _skip(self, at: int) -> int:
        space = _SPACE.match(self._bare, at)
        return space.end() if space else at

    def _margin_at(self, at: int) -> str:
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip(" \t"))]
