"""Several files changed as one.

The new contents are staged and listed in a journal. Renaming the journal from `pending` to `committed` decides the
change. After a crash, `recover` discards a pending one. It finishes a committed one only if the files' contents prove
that every step was made or still can be, and otherwise rolls it back. The caller holds the locks.
"""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from workspace_todo.errors import Conflict, WtodoError, explain, from_os_error
from workspace_todo.system.storage import files
from workspace_todo.system.storage.busy import mend_if_torn, replace_users_file, spare_for
from workspace_todo.system.storage.incidents import note_incident
from workspace_todo.system.storage.journal_format import (
    COMMITTED,
    MAX_FILE_BYTES,
    PENDING,
    Append,
    Journal,
    Step,
    UnusableJournal,
    fingerprint,
    fingerprint_at,
    load_journal,
    store_journal,
)
from workspace_todo.system.storage.state import JOURNAL_PREFIX, StateFolder

_SET_ASIDE = "unusable-journal"


class Write(NamedTuple):
    path: str
    data: bytes | None
    """None removes the file."""
    original: bytes | None = None
    """What the file must still hold, if it is the user's."""
    ours: bool = False
    """A private file that only wtodo writes, so it needs no check and no fsync."""
    mode: int | None = None
    """For a new file of the user's, if the default would let too many read it."""


class ChangedMeanwhile(Conflict):
    """A program that takes no lock, such as an editor, wrote the file after we read it."""


class _Progress(Enum):
    """What the files say of one step."""

    MADE = auto()
    WAITING = auto()
    LOST = auto()
    """The file is as it was, and its new content is gone."""
    EDITED = auto()
    """The file is neither as it was nor as it should be."""


def commit(state: StateFolder, writes: list[Write], appends: Sequence[Append] = ()) -> None:
    """Apply `writes` in order, then append text to the logs. List a file that gains a task before one that loses it."""
    theirs = [write for write in writes if not write.ours]
    ours = [write for write in writes if write.ours]
    journal = Journal(
        [_step_for(state, write, number, keep_original=len(theirs) > 1) for number, write in enumerate(theirs)],
        [_private_step_for(state, write, number) for number, write in enumerate(ours)],
        list(appends),
    )
    try:
        store_journal(state, journal, durable=len(writes) > 1)
        _stage(state, journal, [*theirs, *ours])
        for write, step in zip(theirs, journal.steps, strict=True):
            if files.read_regular(step.target, MAX_FILE_BYTES) != write.original:
                raise ChangedMeanwhile(f"{write.path} keeps changing under another program", "Try again.")
        state.gate.rename(os.path.join(state.local, PENDING), os.path.join(state.local, COMMITTED))
    except BaseException as error:
        _discard(state, journal)
        if isinstance(error, OSError):
            raise from_os_error(error, "Nothing was changed.") from None
        if isinstance(error, WtodoError) and not isinstance(error, ChangedMeanwhile):
            raise type(error)(error.cause, f"{error.remedy} Nothing was changed.".lstrip(), place=error.place) from None
        raise
    try:
        _replace_files(journal.steps)
    except OSError as error:
        _mend_torn_files(journal.steps)
        raise from_os_error(error, _roll_back(state, journal, explain(error)) or "Nothing was changed.") from None
    _finish(state, journal)


def recover(state: StateFolder, is_task_file: Callable[[str], bool]) -> str | None:
    """Settle what a killed process left. Returns a sentence on what was done, if a change had been decided."""
    try:
        if pending := load_journal(state, PENDING, is_task_file):
            _remove_staged(state, pending)
    except UnusableJournal:
        pass  # killed while writing it, before anything was staged
    try:
        journal = load_journal(state, COMMITTED, is_task_file)
    except UnusableJournal as error:
        return _set_aside(state, error)
    if journal is None:
        _remove_journal_files(state)
        return None
    _mend_torn_files(journal.steps)
    obstacle = _obstacle(journal.steps)
    if obstacle is None:
        try:
            _replace_files([step for step in journal.steps if _progress(step) is _Progress.WAITING])
        except OSError as error:
            obstacle = explain(error)
        else:
            _finish(state, journal)
            return "an interrupted change was finished"
    if left_over := _roll_back(state, journal, obstacle):
        return f"an interrupted change could not be finished, because {obstacle}. {left_over}"
    outcome = f"an interrupted change was rolled back, because {obstacle}"
    note_incident(state, outcome, needs_a_look=False)
    return outcome


def _step_for(state: StateFolder, write: Write, number: int, *, keep_original: bool) -> Step:
    """`keep_original` gives it a backup. A change to one file needs none, since it is made whole or not at all."""
    target = os.path.realpath(write.path)
    staged = None if write.data is None else files.temporary_beside(target)
    backup = os.path.join(state.local, f"{JOURNAL_PREFIX}{number}.old") if keep_original else None
    return Step(target, staged, fingerprint(write.original), fingerprint(write.data), backup)


def _private_step_for(state: StateFolder, write: Write, number: int) -> Step:
    return Step(write.path, None if write.data is None else os.path.join(state.local, f"{JOURNAL_PREFIX}{number}.new"))


def _stage(state: StateFolder, journal: Journal, writes: list[Write]) -> None:
    gate = state.gate
    for write, step in zip(writes, [*journal.steps, *journal.private], strict=True):
        if step.backup and write.original is not None:
            gate.write(step.backup, write.original)
        if step.staged is None or write.data is None:
            continue
        if write.ours:
            gate.check_replaceable(step.target)
            gate.write(step.staged, write.data)
        else:
            files.stage(step.staged, step.target, write.data, mode=write.mode)
    for log, _ in journal.appends:
        _append(state, log, b"")  # an unwritable log must fail now, while nothing has changed


def _append(state: StateFolder, log: str, data: bytes) -> None:
    state.gate.append(log, data, mode=files.PRIVATE if files.is_within(log, state.local) else 0o666)


def _replace_files(steps: list[Step]) -> None:
    for step in steps:
        try:
            if step.staged:
                replace_users_file(step.staged, step.target)
            else:
                files.remove(step.target)
        except OSError as error:
            raise OSError(error.errno, error.strerror, step.target) from None


def _finish(state: StateFolder, journal: Journal) -> None:
    """Writes our own files and the logs, and removes the journal. Call it once the user's files are replaced."""
    for step in journal.private:
        # An undo record or a baseline that cannot be kept is no reason to hold up every later change.
        with suppress(OSError, WtodoError):
            if step.staged:
                state.gate.rename(step.staged, step.target)
            else:
                state.gate.remove(step.target)
    try:
        _log_once(state, journal)
    except (OSError, WtodoError) as error:
        cause = f"a change is made but not logged yet: {explain(error)}"
        raise WtodoError(cause, "The next command logs it, once that file can be written.") from None
    _discard(state, journal)


def _log_once(state: StateFolder, journal: Journal) -> None:
    for path, text in journal.appends:
        data = text.encode("utf-8", "replace")
        end = state.gate.read_end(path, len(data))
        if end != data:
            is_torn = bool(end) and not end.endswith(b"\n")
            if is_torn:
                data = b"\n" + data  # or the torn line would swallow the first new one
            _append(state, path, data)


def _mend_torn_files(steps: list[Step]) -> None:
    """A kill may have cut short a write in place, whether that was making a step or taking it back."""
    for step in steps:
        if not (step.staged and os.path.lexists(spare := spare_for(step.staged))):
            continue
        old, new = (files.read_regular(path, MAX_FILE_BYTES) for path in (spare, step.staged))
        are_whole = {fingerprint(old), fingerprint(new)} == {step.expects, step.makes}
        if are_whole and os.path.isfile(step.target) and _progress(step) is _Progress.EDITED:
            mend_if_torn(step.target, old or b"", new or b"")
        if _progress(step) is not _Progress.EDITED:
            files.remove(spare)


def _progress(step: Step) -> _Progress:
    now = fingerprint_at(step.target)
    if now == step.makes:
        return _Progress.MADE
    if now != step.expects:
        return _Progress.EDITED
    is_ready = step.staged is None or (not os.path.islink(step.staged) and fingerprint_at(step.staged) == step.makes)
    return _Progress.WAITING if is_ready else _Progress.LOST


def _has_changed_its_file(step: Step) -> bool:
    return step.makes != step.expects and _progress(step) is _Progress.MADE


def _is_still_staged(step: Step) -> bool:
    """Whether its staged file is there unused, which proves that it was not made. A missing one proves nothing."""
    return step.staged is not None and os.path.lexists(step.staged) and not os.path.lexists(spare_for(step.staged))


def _obstacle(steps: list[Step]) -> str | None:
    """Why the change cannot be finished, if it cannot."""
    progress = [_progress(step) for step in steps]
    for position, step in enumerate(steps):
        if progress[position] is _Progress.LOST:
            return f"the new text of {step.target} is gone"
        if progress[position] is _Progress.EDITED:
            # Steps are made in order, so a later one vouches for this one. That is never enough to write a file on.
            a_later_one_was_made = any(map(_has_changed_its_file, steps[position + 1 :]))
            is_vouched_for = a_later_one_was_made and _Progress.WAITING not in progress
            if _is_still_staged(step) or not is_vouched_for:
                return f"{step.target} has changed since"
    return None


def _roll_back(state: StateFolder, journal: Journal, obstacle: str) -> str | None:
    """Returns what the user must check, if not every file is known to be as it was."""
    steps = list(journal.steps)
    # The last first, and no further than the first that fails: a file gives up a task only once the other has it back.
    while steps and _put_back(state, steps[-1], earlier=steps[:-1]):
        steps.pop()
    advice = None
    if steps:
        names = " and ".join(step.target for step in journal.steps[:3])
        advice = f"Check {names} for an edit that is missing, or a task that is now in two files."
        note_incident(state, f"a change was left half made, because {obstacle}. {advice}", needs_a_look=True)
        if any(map(_has_changed_its_file, steps)):
            with suppress(OSError, WtodoError):
                _log_once(state, journal)  # the ids that it issued are in use
    _discard(state, journal)
    return advice


def _put_back(state: StateFolder, step: Step, earlier: list[Step]) -> bool:
    """Takes one step back. Returns whether its file is now known to be free of the change."""
    if _progress(step) is _Progress.EDITED:
        # Whoever edited it may have gone by what the change had done so far, unless that is nothing.
        return all(map(_is_still_staged, [*earlier, step]))
    if not _has_changed_its_file(step):
        return True
    try:
        original = state.gate.read(step.backup, MAX_FILE_BYTES) if step.backup else None
        if fingerprint(original) != step.expects:
            return False
        if original is None:
            files.remove(step.target)
        else:
            # Under the name that the journal lists, so that a kill leaves nothing behind for good.
            temporary = step.staged or files.temporary_beside(step.target)
            files.remove(temporary)
            files.stage(temporary, step.target, original)
            replace_users_file(temporary, step.target)
    except (OSError, WtodoError):
        return False
    return True


def _set_aside(state: StateFolder, error: UnusableJournal) -> str:
    kept = os.path.join(state.local, _SET_ASIDE)
    state.gate.remove_tree(kept)
    state.gate.rename(os.path.join(state.local, COMMITTED), kept)
    _remove_journal_files(state)
    outcome = f"the journal of an interrupted change {error}, so it was not followed. It is kept as {kept}"
    note_incident(state, f"{outcome}. Check the files of your last change.", needs_a_look=True)
    return outcome


def _discard(state: StateFolder, journal: Journal) -> None:
    # From here on it is undecided again, so a kill leaves the next process only the tidying up.
    committed = os.path.join(state.local, COMMITTED)
    if state.gate.stat(committed):
        state.gate.rename(committed, os.path.join(state.local, PENDING))
    _remove_staged(state, journal)
    _remove_journal_files(state)


def _remove_staged(state: StateFolder, journal: Journal) -> None:
    for step in journal.steps:
        if step.staged:
            for path in (step.staged, spare_for(step.staged)):
                with suppress(OSError):
                    os.unlink(path)
    for step in journal.private:
        if step.staged:
            with suppress(OSError, WtodoError):
                state.gate.remove(step.staged)


def _remove_journal_files(state: StateFolder) -> None:
    for name in state.gate.names(state.local):
        if name.startswith(JOURNAL_PREFIX):
            state.gate.remove_tree(os.path.join(state.local, name))
