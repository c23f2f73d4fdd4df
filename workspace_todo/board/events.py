"""The event log: a line of JSON for each thing that wtodo did to a task."""

import json
import os
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from workspace_todo import clock
from workspace_todo.errors import explain
from workspace_todo.storage.files import list_folder
from workspace_todo.workspace.actor import Actor
from workspace_todo.workspace.model import Workspace

FORMAT = 1
Event = dict[str, Any]

_REQUIRED = ("time", "change", "agent", "action", "ref")
_OPTIONAL = ("session", "title", "family", "to", "undoes", "worktree", "text", "was", "closed", "section", "file")


def stamped(actor: Actor, details: list[dict[str, Any]]) -> list[Event]:
    common = {"v": FORMAT, "time": clock.stamp(clock.now()), "change": os.urandom(6).hex()}
    return [common | {"agent": actor.agent, "session": actor.session} | detail for detail in details]


def log_entry(workspace: Workspace, events: list[Event]) -> tuple[str, str]:
    """The file to append to, and the text. Each clone has a file for each month, so git never has to merge one."""
    path = os.path.join(workspace.state.events, f"{events[0]['time'][:7]}-{workspace.state.clone_id()}.jsonl")
    text = "".join(json.dumps(event, ensure_ascii=False) + "\n" for event in events)
    return path, text.encode("utf-8", "replace").decode()


def log_files(workspace: Workspace) -> list[str]:
    folder = workspace.state.events
    return [os.path.join(folder, name) for name in list_folder(folder) if name.endswith(".jsonl")]


def read_events(workspace: Workspace, *, since: datetime | None = None, undone: bool = False) -> list[Event]:
    """Oldest first. What was undone is left out unless asked for, and a damaged line is skipped with a warning."""
    events, problems = read_log(workspace, since)
    for problem in problems:
        workspace.warn(None, problem)
    return events if undone else without_undone(events)


def without_undone(events: list[Event]) -> list[Event]:
    undone = {event.get("undoes") for event in events}
    return [event for event in events if event["change"] not in undone and event["action"] != "undo"]


def read_log(workspace: Workspace, since: datetime | None = None) -> tuple[list[Event], list[str]]:
    earliest = since.timestamp() if since else float("-inf")
    # A month's name is in its writer's zone, so the file before the first that matters is read too.
    first_month = f"{datetime.fromtimestamp(max(earliest - 2 * 86400, 86400)):%Y-%m}"
    ordered: list[tuple[float, Event]] = []
    problems: list[str] = []
    for path in log_files(workspace):
        if os.path.basename(path) < first_month:
            continue
        latest = 0.0
        for event in _read_file(path, problems):
            # Within a file the order of lines is the truth, even where the clock was set back.
            latest = max(latest, moment := moment_of(event).timestamp())
            if moment >= earliest:
                ordered.append((latest, event))
    ordered.sort(key=lambda entry: entry[0])
    return [event for _, event in ordered], problems[:5]


def moment_of(event: Event) -> datetime:
    return datetime.fromisoformat(event["time"])


def _read_file(path: str, problems: list[str]) -> Iterator[Event]:
    try:
        with open(path, "rb") as log:
            lines = log.readlines()
    except OSError as error:
        problems.append(f"{explain(error)}, so its events are left out.")
        return
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield _checked(json.loads(line.decode("utf-8-sig" if number == 1 else "utf-8")))
        except NotImplementedError:
            problems.append(f"{path}:{number} was written by a newer wtodo and is skipped. Upgrade wtodo.")
        except (ValueError, KeyError, TypeError, RecursionError):
            problems.append(f"{path}:{number} is damaged and is skipped. Mend or delete that line.")


def _checked(event: Event) -> Event:
    if event["v"] > FORMAT:
        raise NotImplementedError
    texts = [*(event[key] for key in _REQUIRED), *(event.get(key) or "" for key in _OPTIONAL)]
    moment = moment_of(event)
    if not all(type(text) is str for text in texts) or moment.tzinfo is None or not 1970 < moment.year < 9000:
        raise ValueError
    return event
