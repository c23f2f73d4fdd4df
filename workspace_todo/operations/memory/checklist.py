"""The session checklist: an agent's steps for the job at hand, too small to be tasks."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple

from workspace_todo.errors import Refused, UsageError, WtodoError
from workspace_todo.operations.inputs import one_line
from workspace_todo.sessions import snapshots
from workspace_todo.sessions.masking import masked
from workspace_todo.sessions.paths import checklist_file
from workspace_todo.sessions.records import newest_first, read_record, text, write_record
from workspace_todo.system import clock
from workspace_todo.system.storage.files import PRIVATE
from workspace_todo.tasks.refs import resolve_ref
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.agent_settings import agent_settings
from workspace_todo.workspace.context import Context

SYMBOLS = {"pending": "☐", "in_progress": "◐", "completed": "☑"}
MAX_ITEMS = 200

_SHAPE = '{"todos": [{"content": "…", "activeForm": "…", "status": "pending"}]}'
_MOST_OTHERS_READ = 20


class ChecklistItem(NamedTuple):
    content: str
    active_form: str
    status: str
    ref: str | None = None

    @property
    def with_ref(self) -> str:
        return f"{self.content} ({self.ref})" if self.ref else self.content

    def as_json(self) -> dict[str, str]:
        fields = {"content": self.content, "activeForm": self.active_form, "status": self.status}
        if self.ref:
            fields["ref"] = self.ref
        return fields


class Checklist(NamedTuple):
    items: list[ChecklistItem]
    own: bool = True
    """Whether it is the caller's. Otherwise it is the unfinished list of the same agent's earlier session."""
    agent: str = ""
    session: str | None = None

    @property
    def done(self) -> int:
        return sum(item.status == "completed" for item in self.items)

    @property
    def tally(self) -> str:
        return f"▣ {self.done}/{len(self.items)}"


def parse_items(payload: object) -> list[ChecklistItem]:
    entries = payload.get("todos") if isinstance(payload, dict) else None
    if not isinstance(entries, list):
        raise UsageError(f"the checklist must look like {_SHAPE}", "The earlier one is kept.")
    if len(entries) > MAX_ITEMS:
        raise Refused(
            f"a checklist holds at most {MAX_ITEMS} items", "Put a longer plan into tasks, with `wtodo add -`."
        )
    return [_parse_item(number, entry) for number, entry in enumerate(entries, 1)]


def with_full_refs(task_set: TaskSet, items: list[ChecklistItem]) -> list[ChecklistItem]:
    def checked(item: ChecklistItem) -> ChecklistItem:
        try:
            return item._replace(ref=resolve_ref(task_set, item.ref, pruned=True).ref) if item.ref else item
        except WtodoError as error:
            task_set.context.warn(None, f"the checklist names a task that was not found: {error}")
            return item

    return [checked(item) for item in items]


def read_checklist(context: Context, fits: Callable[[str | None], bool] = lambda _: True) -> Checklist:
    """The session's own list. Without one, the latest of the same agent's from a session that `fits`."""
    path = checklist_file(context)
    if own := read_record(context, path, _build):
        return own
    for other_path in _all_checklist_files(context)[:_MOST_OTHERS_READ]:
        other = read_record(context, other_path, _build)
        if other and other.agent == context.actor.agent and fits(other.session):
            is_unfinished = other.done < len(other.items)
            return other._replace(own=False) if is_unfinished else Checklist([])
    return Checklist([])


def write_checklist(context: Context, items: list[ChecklistItem], flags: dict[str, Any] | None = None) -> Checklist:
    """Replace the session's list, and leave a snapshot of it."""
    context.workspace.require_config()
    settings = agent_settings(context.workspace, flags)
    is_enabled, set_by = settings["enabled"]
    if not is_enabled:
        raise Refused(f"the checklist is turned off by {set_by}", "`wtodo todos config` shows the settings.")
    context.workspace.state.prepare()
    checklist = Checklist(items, agent=context.actor.agent, session=context.actor.session)
    path = checklist_file(context)
    record = {"time": clock.stamp(clock.now()), "agent": context.actor.agent, "session": context.actor.session}
    write_record(path, record | {"todos": [item.as_json() for item in items]}, _build, mode=PRIVATE)
    if items:
        lines = [f"{SYMBOLS[item.status]} {item.with_ref}" for item in items]
        snapshots.take(context, checklist.tally, lines, every_call=settings["snapshot_every_call"][0])
    snapshots.prune(context.workspace, os.path.dirname(path), settings["prune_snapshots_days"][0])
    in_progress = sum(item.status == "in_progress" for item in items)
    if in_progress != 1 and checklist.done < len(items):
        context.warn(None, f"the checklist is saved, but {in_progress} items are in_progress. Keep exactly one so.")
    return checklist


def drop_items(context: Context, is_unwanted: Callable[[str], bool]) -> int:
    """Take each item with such a text out of every session's list, and say how many that was."""
    dropped = 0
    for path in reversed(_all_checklist_files(context)):
        record = read_record(context, path, _as_stored)
        if record is None:
            continue
        kept = [item for item in record["todos"] if not is_unwanted("\n".join(map(str, item.values())))]
        if len(kept) < len(record["todos"]):
            write_record(path, record | {"todos": kept}, _build, mode=PRIVATE)
            dropped += len(record["todos"]) - len(kept)
    return dropped


def _all_checklist_files(context: Context) -> list[str]:
    """Newest first."""
    gate, folder = context.workspace.state.gate, os.path.dirname(checklist_file(context))
    return newest_first(gate, [os.path.join(folder, name) for name in gate.names(folder) if name.endswith(".json")])


def _as_stored(record: dict[str, Any]) -> dict[str, Any]:
    """Checked, but not masked: a list that an earlier release wrote may hold the very secret that is to go."""
    _build(record)
    return record


def _parse_item(number: int, entry: object) -> ChecklistItem:
    def fault(what: str) -> UsageError:
        return UsageError(f"item {number} of the checklist {what}", "The earlier list is kept.")

    if not isinstance(entry, dict) or not isinstance(entry.get("content"), str) or not entry["content"].strip():
        raise fault('needs a text for "content"')
    status = entry.get("status")
    if not isinstance(status, str) or status not in SYMBOLS:
        raise fault(f"has the status {str(status)[:40]!r}, which is none of {', '.join(SYMBOLS)}")
    active_form = entry.get("activeForm") or entry["content"]
    ref = entry.get("ref") or None
    if not isinstance(active_form, str) or not isinstance(ref, str | None):
        raise fault('needs texts for "activeForm" and "ref"')
    content = masked(one_line(entry["content"], f"content of item {number}"))
    active_form = masked(one_line(active_form, f"activeForm of item {number}"))
    if ref:
        ref = masked(one_line(ref, f"ref of item {number}"))
    return ChecklistItem(content, active_form, status, ref)


def _build(record: dict[str, Any]) -> Checklist:
    return Checklist(parse_items(record), True, text(record["agent"]), record["session"] and text(record["session"]))
