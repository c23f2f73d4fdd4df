"""Git's names and files as text, whatever their bytes. On Windows, `os.fsdecode` refuses bytes that are not UTF-8."""

import sys


def from_raw(data: bytes) -> str:
    """It never fails, and `to_raw` gives the same bytes back."""
    return data.decode(sys.getfilesystemencoding(), "surrogateescape")


def to_raw(text: str) -> bytes:
    return text.encode(sys.getfilesystemencoding(), "surrogateescape")
