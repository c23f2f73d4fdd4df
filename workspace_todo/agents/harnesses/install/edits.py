"""Working out every edit of an install or uninstall before any is made, and then making them."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from workspace_todo.agents.harnesses.install.folders import note_new_folders, remove_noted_folders
from workspace_todo.agents.harnesses.install.targets import InstallTarget, Part
from workspace_todo.errors import Conflict, Refused
from workspace_todo.system.digests import digest
from workspace_todo.system.storage import files
from workspace_todo.system.storage.format_version import DAMAGE, TooNew, check_format_version
from workspace_todo.system.text.encoding import decode

FORMAT = 1
_MAX_FILE_BYTES = 2 * 1024 * 1024


class FileEdit(NamedTuple):
    path: str
    before: bytes | None
    after: bytes | None
    receipt: bytes | None = None

    @property
    def action(self) -> str:
        if self.before == self.after:
            return "unchanged"
        if self.before is None:
            return "created"
        if self.after is None:
            return "removed"
        return "changed"


def plan_install(target: InstallTarget) -> list[FileEdit]:
    edits = []
    for part in target.parts():
        with naming(part):
            target.check_place(part.path)
            before, text = read_part(part)
            new = part.installed(text)
            is_first = text is not None and part.removed(text) == text
            receipt = _receipt(text, part.removed(new)) if is_first else None
            edits.append(FileEdit(part.path, before, _revised(before, new), receipt))
    return edits


def plan_uninstall(target: InstallTarget) -> list[FileEdit]:
    edits = []
    for part in target.parts():
        with naming(part):
            before, text = read_part(part)
            if text is not None and (rest := part.removed(text)) != text:
                target.check_place(part.path)
                rest = _as_it_was(target, part.path, rest)
                edits.append(FileEdit(part.path, before, None if rest is None else _revised(before, rest)))
    return edits


def make_edits(target: InstallTarget, edits: list[FileEdit], *, uninstalling: bool = False) -> None:
    if created := [edit.path for edit in edits if edit.action == "created"]:
        note_new_folders(target, created, afresh=len(created) == len(edits))
    for edit in (edit for edit in edits if edit.action != "unchanged"):
        if files.read_regular(edit.path, _MAX_FILE_BYTES) != edit.before:
            raise Conflict(f"{edit.path} was changed by another program just now", "Try again.")
        if edit.after is None:
            os.unlink(os.path.realpath(edit.path))
        else:
            files.write_atomically(edit.path, edit.after)
        if uninstalling:
            target.remove_record(_receipt_file(target, edit.path))
        elif edit.receipt:
            target.write_record(_receipt_file(target, edit.path), edit.receipt)
    if uninstalling and edits:
        remove_noted_folders(target, [edit.path for edit in edits])


def read_part(part: Part) -> tuple[bytes | None, str | None]:
    """The bytes and the text."""
    data = files.read_regular(part.path, _MAX_FILE_BYTES)
    return data, None if data is None else decode(data).text


def _revised(before: bytes | None, text: str) -> bytes:
    try:
        return decode(before or b"").revised(text)
    except Refused as error:
        raise Refused(error.cause, "Save the file as UTF-8.") from None


@contextmanager
def naming(part: Part) -> Iterator[None]:
    try:
        yield
    except Refused as error:
        raise Refused(error.cause, f"{error.remedy} Nothing was changed.".lstrip(), place=part.path) from None


def _receipt(original: str | None, after_removal: str | None) -> bytes | None:
    """A record of the original text, where taking our part out again would not give it back.

    Removal cannot tell an empty file, table or list that was there before from one that we made.
    """
    if original == after_removal:
        return None
    return json.dumps({"version": FORMAT, "instead_of": _digest(after_removal), "original": original}).encode()


def _as_it_was(target: InstallTarget, path: str, rest: str | None) -> str | None:
    with suppress(TooNew, *DAMAGE):
        receipt = json.loads(target.read_record(_receipt_file(target, path)) or b"{}")
        check_format_version(receipt["version"], FORMAT, path)
        if receipt["instead_of"] == _digest(rest):
            return str(receipt["original"])
    return rest


def _digest(text: str | None) -> str:
    return digest("sha256", (text or "").encode("utf-8", "surrogatepass")).hex()


def _receipt_file(target: InstallTarget, path: str) -> str:
    return target.record_file(target.relative(path))
