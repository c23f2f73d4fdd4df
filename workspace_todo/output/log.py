"""`log`: a row for each thing that happened."""

from dataclasses import dataclass
from datetime import datetime

from workspace_todo.history.log import Log, LogRow
from workspace_todo.history.model import HistoryEntry, Origin
from workspace_todo.model import UNFINISHED, Action
from workspace_todo.output.common.page import BAD, GOOD, NOTICE, QUIET, REF, TITLE, Page, Row, Table, aside
from workspace_todo.output.common.task_rows import PAST_TENSE
from workspace_todo.output.common.view import Data, View

_VERBS = PAST_TENSE | {Action.REMOVE: "removed", Action.RENAME: "renumbered"}
_STYLES = {
    Action.DONE: GOOD,
    Action.START: NOTICE,
    Action.ADD: "blue",
    Action.REMOVE: BAD,
    Action.DELETE: BAD,
    Action.CANCEL: BAD,
}
_LONGEST_TEXT = 80
# A commit may claim any time at all. These can be shown in every time zone.
_EARLIEST_TIME = 86400
_LATEST_TIME = 2**37


@dataclass
class LogView(View):
    log: Log

    def data(self) -> Data:
        return {"entries": [_entry_data(row) for row in self.log.rows], "more": self.log.more}

    def page(self) -> Page:
        return Page().table(Table([_row(row) for row in self.log.rows]))

    def hints(self) -> list[str]:
        if self.log.more:
            return ["There is more: raise --limit, or give --since."]
        if not self.log.rows:
            return ["Nothing is on record."]
        return []


def entry_origin_data(entry: HistoryEntry) -> Data:
    """When it happened, who did it, and how wtodo knows."""
    return {
        "time": local_time(entry.time).isoformat(timespec="seconds"),
        "estimated": entry.estimated,
        "agent": entry.agent,
        "source": entry.origin,
        "commit": entry.commit,
    }


def local_time(timestamp: float) -> datetime:
    timestamp = min(max(timestamp, _EARLIEST_TIME), _LATEST_TIME)
    return datetime.fromtimestamp(timestamp).astimezone()


def _entry_data(row: LogRow) -> Data:
    entry, history = row
    return {
        "action": entry.action,
        "ref": history.ref,
        "repo": history.ref.repo,
        "task_source": history.source_name or None,
        "title": entry.title,
        "exists": history.task is not None,
        "from": _former_ref(entry),
        "was": _former_title(entry),
        "text": entry.text,
        **entry_origin_data(entry),
    }


def _row(row: LogRow) -> Row:
    entry, history = row
    time = f"{local_time(entry.time):%Y-%m-%d %H:%M}"
    if entry.estimated:
        time += "~"
    return [
        (time, QUIET),
        entry.agent or ("?", QUIET),
        (_VERBS.get(entry.action, entry.action), _STYLES.get(entry.action, "")),
        (history.ref, REF),
        [(entry.title, TITLE), aside("; ".join(_details(entry)))],
    ]


def _details(entry: HistoryEntry) -> list[str]:
    details = []
    if _former_ref(entry):
        details.append(f"from {entry.old_ref}")
    if _former_title(entry) is not None:
        details.append(f"was: {entry.old_title}")
    text = " ".join((entry.text or "").split())
    if len(text) > _LONGEST_TEXT:
        details.append(f"{text[:_LONGEST_TEXT]}...")
    elif text:
        details.append(text)
    if entry.action == Action.REMOVE and entry.state in UNFINISHED:
        details.append("unfinished")
    if entry.origin is Origin.GIT and entry.commit:
        details.append(entry.commit[:7])
    if entry.origin is Origin.UNCOMMITTED:
        details.append("uncommitted")
    return details


def _former_ref(entry: HistoryEntry) -> str | None:
    return entry.old_ref if entry.action in (Action.MOVE, Action.RENAME) else None


def _former_title(entry: HistoryEntry) -> str | None:
    return entry.old_title if entry.old_title != entry.title else None
