"""Bytes to text and back, with no guess, so that a file is written exactly as it was found.

A byte that does not decode stays in the text as a lone surrogate, U+DC00 plus its value.
"""

import codecs
import io
import re
from collections import Counter, defaultdict, deque
from typing import NamedTuple

from workspace_todo.errors import Refused

UTF8 = "utf-8"
BOTH_REMEDIES = "Save the file as UTF-8, or name its `encoding` in its [[repo]] of WORKSPACE.toml."

# UTF-32's little-endian BOM starts with UTF-16's, so it comes first.
_CODECS_BY_BOM = {
    codecs.BOM_UTF8: UTF8,
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_KEEP = "wtodo-keep"
_FIRST_SURROGATE = 0xDC00
_UNDECODED = "[\udc00-\udcff]"
# In Shift-JIS, GBK and Big5, a character may end in a byte that reads as ASCII, such as `|`. No edit may part them.
_NOT_ASCII = "(?:[^\x00-\x7f][@-}]?)++"


class Decoded(NamedTuple):
    text: str
    encoding: str
    bom: bytes
    body: bytes
    """The bytes after the BOM."""

    @property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    @property
    def undecoded_line(self) -> int | None:
        """The number of the first line with a byte that did not decode."""
        found = None if self.text.isascii() else re.search(_UNDECODED, self.text)
        return len(split_lines(self.text[: found.end()])) if found else None

    def revised(self, text: str) -> bytes:
        """The file with this text in place of its own. Refused if it cannot take what is new."""
        if line := self.undecoded_line:
            self._refuse_all_but_ascii(text, line)
        elif has_undecoded_bytes(text):
            garbled = next(filter(has_undecoded_bytes, split_lines(text))).strip()
            raise Refused(
                f"{legible(garbled[:60])!r} has bytes that could not be decoded, so it is not copied here",
                "Give it in UTF-8. If it is from a file, save that as UTF-8, or name the `encoding` of its [[repo]].",
            )
        return encode(text, self)

    def _refuse_all_but_ascii(self, text: str, undecoded_line: int) -> None:
        added = Counter(re.findall(_NOT_ASCII, text)) - Counter(re.findall(_NOT_ASCII, self.text))
        if added:
            needed = legible(next(iter(added))[:20])
            cause = f"line {undecoded_line} is not {self.encoding.upper()}, so only ASCII is written to the file"
            raise Refused(f"{cause}, and this change needs {needed!r}", BOTH_REMEDIES)


def decode(data: bytes, encoding: str = UTF8) -> Decoded:
    """A file is what its BOM says, or else `encoding`. Raises Refused for binary data."""
    bom = next(filter(data.startswith, _CODECS_BY_BOM), b"")
    encoding = _CODECS_BY_BOM.get(bom, encoding)
    body = data.removeprefix(bom)
    text = decode_part(body, encoding)
    if "\0" in text:
        raise Refused("the file holds NUL bytes, so it is binary data or UTF-16 without a BOM", "Save it as UTF-8.")
    return Decoded(text, encoding, bom, body)


def decode_part(data: bytes, encoding: str) -> str:
    """For bytes from within a file."""
    return data.decode(encoding, _KEEP)


def encode(text: str, original: Decoded, *others: Decoded) -> bytes:
    """In the encoding of `original`. Each line that it or one of the `others` has keeps its bytes.

    Refused if the result would mix encodings, or not read back as this text.
    """
    if others and _mixes_encodings(text, [original, *others]):
        raise Refused("its versions are in different encodings", "Save the file as UTF-8.")
    encoding = original.encoding
    versions = [version for version in (original, *others) if version.encoding == encoding]
    if all(bytes_of(version.text, encoding) == version.body for version in versions):
        body = bytes_of(text, encoding)
    else:
        body = _with_lines_as_they_were(text, versions)
    if decode_part(body, encoding) != text:
        raise _cannot_hold(text, encoding)
    return original.bom + body


def can_hold(encoding: str, text: str) -> bool:
    return decode_part(bytes_of(text, encoding), encoding) == text


def _mixes_encodings(text: str, versions: list[Decoded]) -> bool:
    """Whether a text that was put together from these versions of a file has more than one encoding in it."""
    garbled = [version for version in versions if version.undecoded_line]
    if not (garbled and has_undecoded_bytes(text)):
        return False
    known = {run for version in garbled for run in re.findall(_NOT_ASCII, version.text)}
    return not known.issuperset(re.findall(_NOT_ASCII, text))


def is_usable_encoding(name: str) -> bool:
    """Whether Python knows it, and it spells ASCII as ASCII does, with no shifts. Others are known by their BOM."""
    samples = [*map(chr, range(128)), "\\u0041"]
    try:
        return all(decode_part(sample.encode(), name) == sample for sample in samples) and "a".encode(name) == b"a"
    except (LookupError, ValueError):
        return False


def has_undecoded_bytes(text: str) -> bool:
    return not text.isascii() and re.search(_UNDECODED, text) is not None


def legible(text: str) -> str:
    """For showing, with U+FFFD in place of each lone surrogate."""
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)


def split_lines(text: str) -> list[str]:
    """Lines with their endings. Unlike `str.splitlines`, only LF, CRLF and CR end one, as in editors and git."""
    return io.StringIO(text, newline="").readlines()


def line_ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def _keep_bytes(error: UnicodeError) -> tuple[str, int]:
    """As Python's `surrogateescape`, but also for the bytes below 128 that damaged UTF-16 has."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return "".join([chr(_FIRST_SURROGATE + byte) for byte in error.object[error.start : error.end]]), error.end


codecs.register_error(_KEEP, _keep_bytes)


def bytes_of(text: str, encoding: str) -> bytes:
    """With no check: a character that the encoding lacks becomes a question mark."""
    if not has_undecoded_bytes(text):
        return text.encode(encoding, "replace")
    pieces = []
    for piece in re.split(f"({_UNDECODED}+)", text):
        if has_undecoded_bytes(piece):
            pieces.append(bytes(ord(surrogate) - _FIRST_SURROGATE for surrogate in piece))
        else:
            pieces.append(piece.encode(encoding, "replace"))
    return b"".join(pieces)


def _cannot_hold(text: str, encoding: str) -> Refused:
    for character in dict.fromkeys(re.sub(_UNDECODED, "", text)):
        if not can_hold(encoding, character):
            remedy = "Leave that character out, or save the file as UTF-8 and take out its repo's `encoding`."
            return Refused(f"{encoding} text cannot hold {character!r}", remedy)
    return Refused("the change would alter how the bytes beside it are read", "Save the file as UTF-8.")


def _with_lines_as_they_were(text: str, versions: list[Decoded]) -> bytes:
    """Each line that one of the versions has keeps its bytes.

    Windows-932 and Big5 have two spellings for some characters, and Python writes only one of them.
    """
    encoding = versions[0].encoding
    spellings: defaultdict[str, deque[bytes]] = defaultdict(deque)
    for version in versions:
        for spelling in version.body.splitlines():
            spellings[decode_part(spelling, encoding)].append(spelling)
    lines = []
    for line in split_lines(text):
        if unused := spellings[line.rstrip("\r\n")]:
            lines.append(unused.popleft() + line_ending(line).encode())
        else:
            lines.append(bytes_of(line, encoding))
    return b"".join(lines)
