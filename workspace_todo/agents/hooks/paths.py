"""Paths as they come in a tool call, which may be anything."""

import os


def joined(folder: str, path: str) -> str:
    return os.path.join(folder, os.path.expanduser(path)) if could_be_path(path) else folder


def could_be_path(text: str) -> bool:
    return len(text) <= 4096 and text.isprintable()
