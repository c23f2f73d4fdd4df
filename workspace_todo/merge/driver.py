"""What the merge driver does with the three files that git hands it, for a TODO file and those that go with it."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from workspace_todo.errors import Refused, WtodoError
from workspace_todo.merge.files import Merge, Renumbered, Retitled, merge_files
from workspace_todo.merge.ids import Numbering
from workspace_todo.merge.trio import Side, Unsure
from workspace_todo.merge.working_file import GIT_TIMEOUT, is_working_file, merge_working_file
from workspace_todo.merge.write import Clash
from workspace_todo.model import MAX_BYTES
from workspace_todo.sources.bookkeeping import AI_TODO_FOLDERS, ARCHIVE_NAME
from workspace_todo.sources.kinds import aitodo
from workspace_todo.system.git.run import GitFailed, call_git, run_git
from workspace_todo.system.storage.files import read_regular, write_atomically
from workspace_todo.system.text.quoting import shortened

_MOST_COMMITS_SEARCHED = 300
_WORD = re.compile(r"[^\W_]+")


class MergeRequest(NamedTuple):
    base: str
    ours: str
    """Also where the result goes."""
    theirs: str
    marker_size: int
    path: str
    """Of the file that is being merged."""
    issued: Callable[[str], int]
    """The highest root number known to have been used in a TODO file."""
    encoding: str
    """Of the repo that the file is in."""


class MergeResult(NamedTuple):
    clean: bool = True
    clashes: tuple[Clash, ...] = ()
    renumbered: tuple[Renumbered, ...] = ()
    retitled: tuple[Retitled, ...] = ()
    by_lines: str | None = None
    """Why git's own line merge was used."""


def merge_for_git(request: MergeRequest) -> MergeResult:
    """Leaves the result in the file `ours`."""
    for path in (request.base, request.ours, request.theirs):
        if not os.path.isfile(path):
            raise WtodoError(f"{path} is not a file. git runs this command by itself, after `wtodo install git`")
    path = os.path.abspath(request.path)
    if aitodo.is_serial_file(path):
        return _merge_serial(request)
    if todo_file := aitodo.todo_file_checked_by(path):
        return _merge_tamper_state(request, todo_file)
    # An archive cannot know which ids its TODO file uses, so it issues none.
    is_archive = os.path.basename(path).startswith((ARCHIVE_NAME, aitodo.ARCHIVE_PREFIX))
    try:
        contents = _contents(request)
        if is_working_file(contents):
            write_atomically(request.ours, merge_working_file(contents), durable=False)
            return MergeResult()
        merge = _merge(request, contents, None if is_archive else request.path)
        _doubt_edits_to_strangers(request, merge)
    except Unsure as doubt:
        return _merge_lines(request, str(doubt))._replace(clean=False)
    except Refused as error:
        return _merge_lines(request, error.cause)
    write_atomically(request.ours, merge.data, durable=False)
    return MergeResult(not merge.clashes, tuple(merge.clashes), tuple(merge.renumbered), tuple(merge.retitled))


def _merge(request: MergeRequest, contents: list[bytes], todo_file: str | None) -> Merge:
    base, ours, theirs = contents

    def merged(numbering: Numbering | None) -> Merge:
        return merge_files(base, ours, theirs, numbering, request.marker_size, request.encoding, request.path)

    merge = merged(Numbering() if todo_file else None)
    if not (merge.renumbered and todo_file):
        return merge
    # Only now is it worth asking git and the workspace.
    todo_file = os.path.realpath(todo_file)
    state = aitodo.state_folder_of(todo_file)
    return merged(Numbering(_keeper(), max(request.issued(todo_file), aitodo.serial_in(state) if state else 0)))


def _doubt_edits_to_strangers(request: MergeRequest, merge: Merge) -> None:
    """A cherry-pick can bring an edit of task 8 to a branch where 8 is another task.

    That looks like a new title, but this branch never had the old one. In a merge, both branches come from the base.
    """
    if not merge.retitled or _merge_heads():
        return
    history = ["log", f"--max-count={_MOST_COMMITS_SEARCHED}", "--format=", "--patch", "--text", "--no-textconv"]
    try:
        patches = _git(*history, "--no-ext-diff", "--no-color", "HEAD", "--", f":(literal){request.path}")
    except GitFailed:
        return  # it was not called by git
    words_ever_here = _words(patches.decode("utf-8", "replace"))
    for task_id, old, _ in merge.retitled:
        if patches and _words(old) not in words_ever_here:
            raise Unsure(
                f"this branch has no trace of #{task_id} “{shortened(old)}”, so its #{task_id} may be another task"
            )


def _words(text: str) -> str:
    """Without badges, escapes and line breaks, in which a title differs from its lines."""
    return f" {' '.join(_WORD.findall(text))} "


def _keeper() -> Side:
    """The side whose ids others may know already. In a rebase that is ours, but in a pull it is theirs."""

    def is_pushed(commit: str) -> bool:
        return bool(_git("for-each-ref", "--count=1", "--contains", commit, "refs/remotes"))

    try:
        merged = _merge_heads()
        return "theirs" if merged and all(map(is_pushed, merged)) and not is_pushed("HEAD") else "ours"
    except GitFailed:
        return "ours"


def _merge_heads() -> list[str]:
    # `git merge` exports GITHEAD_<commit> for each commit that it brings in. MERGE_HEAD is written only afterwards.
    names = (name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_"))
    return [name for name in names if name.isalnum()]


def _merge_serial(request: MergeRequest) -> MergeResult:
    _, ours, theirs = _contents(request)
    if not all(data.strip().isdigit() and len(data) < 20 for data in (ours, theirs)):
        return _merge_lines(request, "it does not hold a number")
    write_atomically(request.ours, max(ours, theirs, key=int), durable=False)
    return MergeResult()


def _merge_tamper_state(request: MergeRequest, todo_file: str) -> MergeResult:
    """The copy and the checksum become those of the merge of the two texts that ai-todo accepted.

    So an edit that it did not accept still shows. Where that fails ours stays, and ai-todo sees an edit by hand.
    """
    is_checksum = os.path.basename(request.path) == "checksum"
    try:
        contents = _texts_with(_contents(request), todo_file) if is_checksum else _contents(request)
        merge = _merge(request, contents, todo_file)
    except WtodoError:
        return MergeResult()
    if not merge.clashes:
        write_atomically(
            request.ours, aitodo.checksum_of(merge.data) + b"\n" if is_checksum else merge.data, durable=False
        )
    return MergeResult()


def _texts_with(checksums: list[bytes], todo_file: str) -> list[bytes]:
    """git hands over one file at a time and in no promised order, so the texts come from its history."""
    wanted = [checksum.strip() for checksum in checksums]
    copy = aitodo.accepted_copy_of(os.path.join(os.path.dirname(todo_file), AI_TODO_FOLDERS[0]))
    tips = ["--all", *_merge_heads(), "--full-history", f"--max-count={_MOST_COMMITS_SEARCHED}"]
    listing = _git("rev-list", "--objects", *tips, "--", f":(literal){todo_file}", f":(literal){copy}")
    texts = {b"": b""}
    for line in listing.splitlines():
        if line.endswith(b"TODO.md"):
            text = _git("cat-file", "blob", line.split()[0].decode())
            texts[aitodo.checksum_of(text)] = text
            if texts.keys() >= set(wanted):
                return [texts[checksum] for checksum in wanted]
    raise GitFailed("no commit has the text that the checksum is of")


def _merge_lines(request: MergeRequest, reason: str) -> MergeResult:
    labels = ["-L", "ours", "-L", "base", "-L", "theirs", f"--marker-size={request.marker_size}"]
    files = [os.path.abspath(path) for path in (request.ours, request.base, request.theirs)]
    status = call_git(os.curdir, "merge-file", *labels, *files, timeout=GIT_TIMEOUT).status
    if not 0 <= status <= 127:  # up to there, it counts conflicts
        raise Refused(
            f"{request.path} was not merged, and holds only our side: {reason}, and git cannot merge it by lines",
            f"`git show :3:{request.path}` prints their side.",
        )
    return MergeResult(clean=status == 0, by_lines=reason)


def _contents(request: MergeRequest) -> list[bytes]:
    return [read_regular(path, MAX_BYTES) or b"" for path in (request.base, request.ours, request.theirs)]


def _git(*arguments: str) -> bytes:
    return run_git(os.curdir, *arguments, timeout=GIT_TIMEOUT)
