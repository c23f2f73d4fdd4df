"""Whether a checkout's HEAD has moved, told from the files alone. Asking git would cost a process for each repo."""

import os

from workspace_todo.errors import Refused
from workspace_todo.system.git.checkouts import common_folder_of, git_folder_of
from workspace_todo.system.storage.files import read_regular
from workspace_todo.system.text.raw import from_raw

_MAX_BYTES = 1024 * 1024
_SYMBOLIC = b"ref: "
_MOST_HOPS = 5  # as in git


def head_stamp(top: str) -> tuple[object, ...]:
    """Plain data that changes when HEAD comes to mean another commit, or a shallow clone gets another depth.

    It may also change when neither has happened.
    """
    own = git_folder_of(top)
    common = common_folder_of(own) or own
    target = _contents(f"{own}/HEAD")
    for _ in range(_MOST_HOPS):
        if not target.startswith(_SYMBOLIC):
            break
        target = _contents(os.path.join(common, from_raw(target.removeprefix(_SYMBOLIC))))
    depth = _stamp(f"{common}/shallow")
    if target:
        return target, depth
    # The branch has no file of its own: it is packed, is kept in a reftable, or has no commit yet.
    tables = [_contents(f"{folder}/reftable/tables.list") for folder in (own, common)]
    return _contents(f"{own}/HEAD"), depth, _stamp(f"{common}/packed-refs"), *tables


def head_commit(top: str) -> str:
    """The hash of the commit that is checked out. Empty if there is none yet, or if the refs are in a reftable."""
    own = git_folder_of(top)
    common = common_folder_of(own) or own
    target = _contents(f"{own}/HEAD")
    if target.startswith(_SYMBOLIC):
        ref = target.removeprefix(_SYMBOLIC)
        target = _contents(os.path.join(common, from_raw(ref))) or _packed(common, ref)
    return target.decode() if is_a_hash(target.decode("ascii", "replace")) else ""


def is_a_hash(text: str) -> bool:
    return len(text) in (40, 64) and not text.strip("0123456789abcdef")


def _packed(common: str, ref: bytes) -> bytes:
    before, is_there, _ = (_contents(f"{common}/packed-refs") + b"\n").partition(b" " + ref + b"\n")
    return before.rpartition(b"\n")[2] if is_there else b""


def _contents(path: str) -> bytes:
    try:
        return (read_regular(path, _MAX_BYTES) or b"").strip()
    except (OSError, Refused, ValueError):
        return b""


def _stamp(path: str) -> tuple[int, ...] | None:
    """Numbers that change with a file which git replaces, and never edits. None if there is no such file."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
