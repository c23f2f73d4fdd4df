"""The event log: a line of JSON for each thing that wtodo did to a task."""

import json
import os
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from workspace_todo.errors import Refused, explain
from workspace_todo.model import Action, Ref
from workspace_todo.system import clock
from workspace_todo.system.storage.format_version import DAMAGE, TooNew, check_format_version
from workspace_todo.workspace.actor import Actor
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Workspace

FORMAT = 2
_NEW_IN_FORMAT_2 = (Action.HIDE, Action.UNHIDE)
"""Any other event is written as format 1, which every release reads."""
_CLOCKS_MAY_DIFFER_BY = 86400
_MAX_FILE_BYTES = 256 * 1024 * 1024


class Event(NamedTuple):
    """One thing that wtodo did to one task. It is stored as these keys, with `v` for the format."""

    action: Action
    ref: Ref
    title: str = ""
    family: Ref | None = None
    """The ref of the task's top ancestor."""
    to: Ref | None = None
    """The new ref, after a move or a rename, or after `done` on a task that repeats in place."""
    text: str | None = None
    was: str | None = None
    """The title, context or state that this replaced."""
    closed: str | None = None
    section: str | None = None
    worktree: str | None = None
    branch: str | None = None
    file: str | None = None
    """The name of a checkpoint's file."""
    seen: str | None = None
    """For a link to a task with no id: where and what that task was. See `rewording.py`."""
    ordered: str | None = None
    """For a move among siblings: their `siblings_name`."""
    follows: Ref | None = None
    """For a new round of a repeating task: the round before it. These links are what makes a series."""
    undoes: str | None = None
    time: str = ""
    change: str = ""
    """The events of one command share this."""
    agent: str = ""
    session: str | None = None

    @property
    def moment(self) -> datetime:
        return datetime.fromisoformat(self.time)

    def as_json(self) -> dict[str, Any]:
        """In plain types, which the cache can hold too."""
        version = 2 if self.action in _NEW_IN_FORMAT_2 else 1
        head = {"v": version, "time": self.time, "change": self.change, "agent": self.agent, "session": self.session}
        return head | {name: str(value) for name, value in self._asdict().items() if value is not None}


def event_from_json(stored: dict[str, Any]) -> Event:
    """Raises TooNew for an event of a later release, and one of DAMAGE for a damaged one."""
    check_format_version(stored["v"], FORMAT, "an event")
    fields: dict[str, Any] = {name: value for name, value in stored.items() if name in _FIELDS and value is not None}
    if not all(type(value) is str for value in fields.values()) or not fields.keys() >= _REQUIRED:
        raise ValueError
    fields["action"] = Action(fields["action"])
    for name in ("ref", "family", "to", "follows"):
        if name in fields:
            fields[name] = Ref(fields[name])
    event = Event(**fields)
    moment = event.moment
    if moment.tzinfo is None or not 1970 < moment.year < 9000:
        raise ValueError
    return event


_FIELDS = frozenset(Event._fields)
_REQUIRED = {"time", "change", "agent", "action", "ref"}


def stamped(actor: Actor, events: list[Event]) -> list[Event]:
    """The events as one change that this actor makes now."""
    time, change = clock.stamp(clock.now()), os.urandom(6).hex()
    return [event._replace(time=time, change=change, agent=actor.agent, session=actor.session) for event in events]


def log_entry(workspace: Workspace, folder: str, events: list[Event]) -> tuple[str, str]:
    """The file to append to, and the text. Each clone has a file for each month, so git never has to merge one."""
    path = os.path.join(folder, f"{events[0].time[:7]}-{workspace.state.clone_id()}.jsonl")
    # After a wrong clock, this clone may have a file for a later month. What comes next must still come after it.
    path = max([path, *(other for other in log_files(workspace) if _series_of(other) == _series_of(path))])
    text = "".join(json.dumps(event.as_json(), ensure_ascii=False) + "\n" for event in events)
    return path, text.encode("utf-8", "backslashreplace").decode()  # which is how JSON writes a lone surrogate


def log_files(workspace: Workspace) -> list[str]:
    """Of the shared log, and then of this machine's log of the tasks in private files."""
    state = workspace.state
    return [
        os.path.join(folder, name)
        for folder in (state.events, state.private_events)
        for name in state.gate.names(folder)
        if name.endswith(".jsonl")
    ]


def read_events(context: Context, *, since: datetime | None = None, undone: bool = False) -> list[Event]:
    """Oldest first. What was undone is left out unless asked for, and a damaged line is skipped with a warning."""
    events, problems = read_log(context.workspace, since)
    for problem in problems:
        context.warn(None, problem)
    return events if undone else without_undone(events)


def without_undone(events: list[Event]) -> list[Event]:
    undone = {event.undoes for event in events}
    return [event for event in events if event.change not in undone and event.action != Action.UNDO]


def read_log(workspace: Workspace, since: datetime | None = None) -> tuple[list[Event], list[str]]:
    earliest = since.timestamp() if since else float("-inf")
    # A month's name is in its writer's zone, so the file before the first that matters is read too.
    first_month = f"{datetime.fromtimestamp(max(earliest - 2 * 86400, 86400)):%Y-%m}"
    ordered: list[tuple[float, Event]] = []
    problems: list[str] = []
    latest: dict[str, float] = {}
    implausible_from = clock.now().timestamp() + _CLOCKS_MAY_DIFFER_BY
    for path in log_files(workspace):
        if os.path.basename(path) < first_month:
            continue
        series = _series_of(path)
        latest.setdefault(series, 0.0)
        for event in _read_file(workspace, path, problems):
            # Within one clone the order of lines is the truth, even where the clock was ahead or was set back.
            moment = event.moment.timestamp()
            if latest[series] < moment < implausible_from:
                latest[series] = moment
            if moment >= earliest:
                ordered.append((latest[series], event))
    ordered.sort(key=lambda entry: entry[0])
    return [event for _, event in ordered], problems[:5]


def _series_of(path: str) -> str:
    """The same for all the files that one clone has in one log."""
    folder, name = os.path.split(path)
    return os.path.join(folder, name.rpartition("-")[2])


def _read_file(workspace: Workspace, path: str, problems: list[str]) -> Iterator[Event]:
    try:
        lines = (workspace.state.gate.read(path, _MAX_FILE_BYTES) or b"").split(b"\n")
    except Refused as error:
        problems.append(f"{path}: {error.cause}, so its events are left out.")
        return
    except OSError as error:
        problems.append(f"{explain(error)}, so its events are left out.")
        return
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield event_from_json(json.loads(line.decode("utf-8-sig" if number == 1 else "utf-8")))
        except TooNew:
            problems.append(f"{path}:{number} was written by a newer wtodo and is skipped. Upgrade wtodo.")
        except DAMAGE:
            problems.append(f"{path}:{number} is damaged and is skipped. Mend or delete that line.")
