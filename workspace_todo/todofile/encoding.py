"""Bytes to lines and back, so that a file is written exactly as it was found."""

import codecs
import io
import re
from functools import cache

from workspace_todo.errors import Refused

MOSTLY_UTF8 = "utf-8 with stray bytes"
"""In text of this encoding each stray byte is a lone surrogate, so that it can be written back as it was."""

_STRAY_BYTE = "[\udc80-\udcff]"
# Windows-1252 can be valid UTF-8 by chance, as `ß“` is. That gives one odd letter, and no accent, sign or word.
_SURELY_UTF8 = "[\xa0-\u017f\u2000-\u2bff\U0001f000-\U0001faff]|[^\x00-\x7f\udc80-\udcff]{2}"
_BOMS = {"utf-8-sig": codecs.BOM_UTF8, "utf-16-le": codecs.BOM_UTF16_LE, "utf-16-be": codecs.BOM_UTF16_BE}


def decode(data: bytes) -> tuple[str, str]:
    """The text, without its BOM, and the name of the encoding that `encode` needs to give the bytes back."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        raise Refused("the file is UTF-32", "Save it as UTF-8.")
    encoding = next((name for name, bom in _BOMS.items() if data.startswith(bom)), "utf-8")
    try:
        text = data.removeprefix(_BOMS.get(encoding, b"")).decode(encoding.removesuffix("-sig"))
    except UnicodeDecodeError as error:
        if encoding != "utf-8":
            name = encoding.removesuffix("-sig").upper()
            raise Refused(
                f"the file is marked as {name} but is damaged at byte {error.start}", "Save it again."
            ) from None
        text, encoding = data.decode("utf-8", "surrogateescape"), MOSTLY_UTF8
        if not _is_mostly_utf8(text):
            text, encoding = as_windows_1252(text), "windows-1252"
    if "\0" in text:
        raise Refused("the file holds NUL bytes, so it is binary data or UTF-16 without a BOM", "Save it as UTF-8.")
    return text, encoding


def encode(text: str, encoding: str) -> bytes:
    try:
        if encoding == "windows-1252":
            return codecs.charmap_encode(text, "strict", codecs.charmap_build(_windows_1252()))[0]
        if encoding == MOSTLY_UTF8:
            return text.encode("utf-8", "surrogateescape")
        return _BOMS.get(encoding, b"") + text.encode(encoding.removesuffix("-sig"))
    except UnicodeEncodeError as error:
        remedy = "Save the file as UTF-8, or leave" if encoding == "windows-1252" else "Leave"
        character = error.object[error.start]
        raise Refused(f"{encoding} text cannot hold {character!r}. {remedy} that character out") from None


def split_lines(text: str) -> list[str]:
    """Lines with their endings. Unlike `str.splitlines`, only LF, CRLF and CR end one, as in editors and git."""
    return io.StringIO(text, newline="").readlines()


def line_ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def has_stray_bytes(text: str) -> bool:
    return not text.isascii() and re.search(_STRAY_BYTE, text) is not None


def without_stray_bytes(text: str) -> str:
    """Each becomes its character in Windows-1252, which is where most come from. Offsets stay the same."""
    return text if text.isascii() else re.sub(_STRAY_BYTE, lambda stray: as_windows_1252(stray[0]), text)


def as_windows_1252(text: str) -> str:
    """What the same bytes say in that encoding."""
    return codecs.charmap_decode(text.encode("utf-8", "surrogateescape"), "strict", _windows_1252())[0]


def _is_mostly_utf8(text: str) -> bool:
    stray = len(text) - len(text.encode("utf-8", "ignore").decode())
    sound = len(text) - len(text.encode("ascii", "ignore")) - stray
    return sound >= stray or re.search(_SURELY_UTF8, text) is not None


@cache
def _windows_1252() -> str:
    # Python's cp1252 rejects five bytes that Windows passes through, and every byte must survive a round trip.
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
