"""Several files changed as one.

The new contents are staged beside their targets and listed in a journal. Renaming the journal from
`pending` to `committed` decides the change: after a crash, `recover` discards a pending one and finishes a
committed one. The caller holds the locks.
"""

import json
import os
import zlib
from typing import Any, NamedTuple

from workspace_todo.errors import Conflict, Refused, from_os_error
from workspace_todo.storage import files

FORMAT = 1
PENDING, COMMITTED = "journal.pending", "journal.committed"


class Write(NamedTuple):
    path: str
    data: bytes | None
    """None removes the file."""
    original: bytes | None = None
    """What the file must still hold, if it is the user's."""
    ours: bool = False
    """A private file that only wtodo writes, so it needs no check and no fsync."""


class ChangedMeanwhile(Conflict):
    """A program that takes no lock, such as an editor, wrote the file after we read it."""


def commit(folder: str, writes: list[Write], append: tuple[str, str] | None = None) -> None:
    """Apply `writes` in order, then append text to a log. List a file that gains a task before one that loses it."""
    targets = [os.path.realpath(write.path) for write in writes]
    temporaries = [files.temporary_beside(target) for target in targets]
    steps = [
        {
            "target": files.relative_path(target, folder),
            "staged": None if write.data is None else files.relative_path(temporary, folder),
            "expects": None if write.ours else _fingerprint(write.original),
        }
        for write, target, temporary in zip(writes, targets, temporaries, strict=True)
    ]
    log = [files.relative_path(append[0], folder), append[1]] if append else None
    journal: dict[str, Any] = {"version": FORMAT, "steps": steps, "append": log}
    pending = os.path.join(folder, PENDING)
    try:
        files.stage(pending, pending, json.dumps(journal).encode(), mode=files.PRIVATE, durable=len(writes) > 1)
        for write, target, temporary in zip(writes, targets, temporaries, strict=True):
            if write.data is not None:
                mode = files.PRIVATE if write.ours else None
                files.stage(temporary, target, write.data, mode=mode, durable=not write.ours)
        if append:
            _append_once(append[0], b"")  # an unwritable log must fail now, while nothing has changed
        for write, target in zip(writes, targets, strict=True):
            if not write.ours and files.read_if_there(target) != write.original:
                raise ChangedMeanwhile(f"{write.path} keeps changing under another program", "Try again.")
    except BaseException as error:
        _discard(folder, journal, PENDING)
        if isinstance(error, OSError):
            raise from_os_error(error, "Nothing was changed.") from None
        raise
    os.replace(pending, os.path.join(folder, COMMITTED))
    _finish(folder, journal, steps)


def recover(folder: str) -> str | None:
    """Settle what a killed process left. Returns a sentence on what was done, if a change had been decided."""
    if (pending := _load(folder, PENDING)) is not None:
        _discard(folder, pending, PENDING)
    if (journal := _load(folder, COMMITTED)) is None:
        return None
    left = [step for step in journal["steps"] if os.path.exists(_at(folder, step["staged"] or step["target"]))]
    edited = [
        step
        for step in left
        if step["expects"] not in (None, _fingerprint(files.read_if_there(_at(folder, step["target"]))))
    ]
    if edited and len(left) == len(journal["steps"]):
        _discard(folder, journal, COMMITTED)
        return f"an interrupted change was rolled back, because {_at(folder, edited[0]['target'])} has changed since"
    if edited:
        # Stop at the edited file: what follows it may depend on it.
        _finish(folder, journal, [step for step in left[: left.index(edited[0])] if step["expects"]])
        return (
            f"an interrupted change was finished except in {_at(folder, edited[0]['target'])}, which has changed "
            "since. Check it for a task that is now in two files"
        )
    _finish(folder, journal, left)
    return "an interrupted change was finished"


def _finish(folder: str, journal: dict[str, Any], steps: list[dict[str, Any]]) -> None:
    for step in steps:
        if step["staged"]:
            os.replace(_at(folder, step["staged"]), _at(folder, step["target"]))
        else:
            files.remove(_at(folder, step["target"]))
    if journal["append"]:
        _append_once(_at(folder, journal["append"][0]), journal["append"][1].encode())
    _discard(folder, journal, COMMITTED)


def _append_once(path: str, data: bytes) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "a+b") as log:
        log.seek(max(log.tell() - len(data), 0))
        tail = log.read()
        if tail != data:
            # A torn last line must not swallow the first new one.
            log.write(data if tail[-1:] in (b"", b"\n") else b"\n" + data)


def _discard(folder: str, journal: dict[str, Any], name: str) -> None:
    # The journal goes first: a committed one with staged files missing would read as partly applied.
    if name == COMMITTED:
        files.remove(os.path.join(folder, name))
    for step in journal["steps"]:
        if step["staged"]:
            files.remove(_at(folder, step["staged"]))
    files.remove(os.path.join(folder, name))


def _load(folder: str, name: str) -> dict[str, Any] | None:
    path = os.path.join(folder, name)
    if (data := files.read_if_there(path)) is None:
        return None
    try:
        journal: dict[str, Any] = json.loads(data)
    except ValueError:
        return {"steps": [], "append": None}  # killed while writing it, before anything was staged
    if journal["version"] > FORMAT:
        raise Refused(f"{path} was left by a newer wtodo", "Run any command of that version to finish its change.")
    return journal


def _at(folder: str, relative: str) -> str:
    return os.path.normpath(os.path.join(folder, relative))


def _fingerprint(data: bytes | None) -> str:
    return "absent" if data is None else f"{len(data)}-{zlib.crc32(data):08x}"
