"""The task files of a checkout as they are on disk, committed or not. Paths are relative to its top."""

import os
import zlib
from contextlib import suppress

from workspace_todo.errors import Refused
from workspace_todo.model import MAX_BYTES
from workspace_todo.sources.branches.versions import VersionReader
from workspace_todo.sources.listed import is_folder
from workspace_todo.system.storage.files import modified_or_zero, read_regular, relative_path
from workspace_todo.system.storage.versions import Version, version_of


class CheckoutFiles:
    """Those that the main checkout has as sources, what is in its trackers' folders, and `more`.

    Archives may be many, so only one beside a live file is read, as `done.txt` is.
    """

    def __init__(self, reader: VersionReader, top: str, more: list[str]) -> None:
        self.top = top
        self.versions: list[Version] = []
        paths = list(more)
        live_folders = {os.path.dirname(source.path) for source in reader.sources if not source.is_put_away}
        for source in reader.sources:
            if os.path.dirname(source.path) not in live_folders:
                continue
            place = reader.folder.in_checkout(source.real_path)
            paths += self._files_below(place) if is_folder(source) else [place]
        self.files: dict[str, bytes] = {}
        """One that is missing or cannot be read is left out."""
        for path in reader.source_by_path(set(paths)):
            self._read(path)

    @property
    def checksums(self) -> dict[str, int]:
        return {path: zlib.crc32(data) for path, data in self.files.items()}

    def modified(self, path: str) -> float:
        return modified_or_zero(os.path.join(self.top, path))

    def _files_below(self, folder: str) -> list[str]:
        paths = []
        whole = os.path.join(self.top, folder)
        self.versions.append(version_of(whole))
        for below, subfolders, names in os.walk(whole):
            self.versions += [version_of(os.path.join(below, name)) for name in subfolders]
            paths += [relative_path(os.path.join(below, name), self.top) for name in names]
        return paths

    def _read(self, path: str) -> None:
        whole = os.path.normpath(os.path.join(self.top, path))
        self.versions.append(version_of(whole))
        if os.path.realpath(whole) != whole:
            return  # on another branch, it may be a link to anywhere
        with suppress(OSError, Refused):
            if (data := read_regular(whole, MAX_BYTES)) is not None:
                self.files[path] = data
