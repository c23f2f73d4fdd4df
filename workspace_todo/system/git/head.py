"""Whether a checkout's HEAD has moved, told from the files alone. Asking git would cost a process for each repo."""

import os

from workspace_todo.system.git.checkouts import common_folder_of, git_file_text, git_folder_of, is_a_hash

_SYMBOLIC = "ref: "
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
        target = _contents(os.path.join(common, target.removeprefix(_SYMBOLIC)))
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
        target = _contents(os.path.join(common, ref)) or _packed(common, ref)
    return target if is_a_hash(target) else ""


def _packed(common: str, ref: str) -> str:
    before, is_there, _ = (_contents(f"{common}/packed-refs") + "\n").partition(f" {ref}\n")
    return before.rpartition("\n")[2] if is_there else ""


def _contents(path: str) -> str:
    return git_file_text(path).strip()


def _stamp(path: str) -> tuple[int, ...] | None:
    """Numbers that change with a file which git replaces, and never edits. None if there is no such file."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
