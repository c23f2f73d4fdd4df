"""The journal as it is stored. Reading one checks every path in it, since recovery writes where it says."""

import json
import os
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.system.storage import files
from workspace_todo.system.storage.format_version import DAMAGE, TooNew, check_format_version
from workspace_todo.system.storage.state import JOURNAL_PREFIX, StateFolder

FORMAT = 3
PENDING, COMMITTED = f"{JOURNAL_PREFIX}pending", f"{JOURNAL_PREFIX}committed"
MAX_FILE_BYTES = 256 * 1024 * 1024


class Step(NamedTuple):
    target: str
    staged: str | None
    """The file that is to replace the target. With none, the target is removed."""
    expects: str | None = None
    """The target's fingerprint before the step."""
    makes: str | None = None
    """And after it."""
    backup: str | None = None
    """A copy of the target as it was."""


class Append(NamedTuple):
    """Text to add to an event log."""

    path: str
    text: str


class Journal(NamedTuple):
    steps: list[Step]
    """On the user's files, in order."""
    private: list[Step]
    """On files of our own, which have no fingerprints."""
    appends: list[Append]


class UnusableJournal(Exception):
    """Its text goes on from "the journal"."""


def fingerprint(data: bytes | None) -> str:
    return "absent" if data is None else f"{len(data)}-{zlib.crc32(data):08x}"


def fingerprint_at(path: str) -> str:
    try:
        return fingerprint(files.read_regular(path, MAX_FILE_BYTES))
    except (OSError, Refused):
        return "unreadable"


def store_journal(state: StateFolder, journal: Journal, *, durable: bool) -> None:
    """As pending. Its paths are relative, so that a workspace can be moved with a change unfinished."""

    def relative(path: str | None) -> str | None:
        return path and files.relative_path(path, state.local)

    steps = [
        step._asdict()
        | {"target": relative(step.target), "staged": relative(step.staged), "backup": relative(step.backup)}
        for step in [*journal.steps, *journal.private]
    ]
    appends = [[relative(path), text] for path, text in journal.appends]
    stored = {"version": FORMAT, "steps": steps, "appends": appends}
    state.gate.write(os.path.join(state.local, PENDING), json.dumps(stored).encode(), durable=durable)


def load_journal(state: StateFolder, name: str, is_task_file: Callable[[str], bool]) -> Journal | None:
    """Raises UnusableJournal for one that is damaged or names what it may not, and TooNew for a newer one."""
    path = os.path.join(state.local, name)
    try:
        if (data := state.gate.read(path, MAX_FILE_BYTES)) is None:
            return None
        stored = json.loads(data)
        check_format_version(stored["version"], FORMAT, path, "Run any command of that version to finish its change.")
        journal = _from_json(state, stored)
        _check_paths(state, journal, is_task_file)
    except TooNew:
        raise
    except (Refused, *DAMAGE):
        raise UnusableJournal("is damaged") from None
    return _from_format_1(state, journal) if stored["version"] == 1 else journal


def _from_json(state: StateFolder, stored: dict[str, Any]) -> Journal:
    def whole(relative: str) -> str:
        if b"\0" in os.fsencode(relative):
            raise ValueError
        return os.path.normpath(os.path.join(state.local, relative))

    journal = Journal([], [], [])
    for entry in stored["steps"]:
        staged, backup = (whole(entry[key]) if entry.get(key) else None for key in ("staged", "backup"))
        step = Step(whole(entry["target"]), staged, entry["expects"], entry.get("makes"), backup)
        if step.expects is None:
            journal.private.append(step)
        else:
            journal.steps.append(step)
    # Before format 3 there was one log, and so at most one text.
    appends = stored["appends"] if stored["version"] >= 3 else filter(None, [stored["append"]])
    return journal._replace(appends=[Append(whole(log), str(text)) for log, text in appends])


def _check_paths(state: StateFolder, journal: Journal, is_task_file: Callable[[str], bool]) -> None:
    def require(is_allowed: bool, path: str) -> None:
        if not is_allowed:
            raise UnusableJournal(f"names {path}, which is neither a task file of this workspace nor its state")

    private = [step.backup for step in journal.steps]
    for step in journal.private:
        private += [step.target, step.staged]
    for path in filter(None, private):
        require(files.is_within(os.path.dirname(path), state.local), path)
    for step in journal.steps:
        require(is_task_file(step.target), step.target)
        if step.staged:
            require(files.is_temporary_beside(step.staged, step.target), step.staged)
    for log, _ in journal.appends:
        require(os.path.dirname(log) in (state.events, state.private_events) and log.endswith(".jsonl"), log)


def _from_format_1(state: StateFolder, journal: Journal) -> Journal:
    """Fills in what each step makes, which format 1 left out. Its staged file tells, or else its baseline."""
    baselines = set()
    for step in journal.private:
        try:
            copy = step.staged and state.gate.read(step.staged, MAX_FILE_BYTES)
            baselines.add(fingerprint(copy or state.gate.read(step.target, MAX_FILE_BYTES) or b""))
        except (OSError, Refused):
            continue

    def result_of(step: Step) -> str | None:
        if step.staged is None:
            return fingerprint(None)
        if os.path.lexists(step.staged):
            return fingerprint_at(step.staged)
        now = fingerprint_at(step.target)
        return now if now in baselines and now != step.expects else None

    return journal._replace(steps=[step._replace(makes=result_of(step)) for step in journal.steps])
