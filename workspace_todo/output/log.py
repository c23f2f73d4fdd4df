"""`log`: a row for each thing that happened."""

from datetime import datetime

from workspace_todo.history.log import Log, LogRow
from workspace_todo.history.model import HistoryEntry, Origin
from workspace_todo.model import Action, State
from workspace_todo.output.changes import PAST_TENSE
from workspace_todo.output.data import Data
from workspace_todo.output.page import BAD, GOOD, NOTICE, QUIET, REF, TITLE, Page, Row, Table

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


def log_page(log: Log) -> Page:
    return Page().table(Table(map(_row, log.rows)))


def entry_data(row: LogRow) -> Data:
    entry, history = row
    return {
        "action": entry.action,
        "ref": history.ref,
        "repo": history.ref.repo,
        "task_source": history.source_name or None,
        "title": entry.title,
        "exists": history.task is not None,
        "from": _former_ref(entry),
        "was": entry.old_title if entry.old_title != entry.title else None,
        "text": entry.text,
        **entry_origin_data(entry),
    }


def entry_origin_data(entry: HistoryEntry) -> Data:
    return {
        "time": local_time(entry.time).isoformat(timespec="seconds"),
        "estimated": entry.estimated,
        "agent": entry.agent,
        "source": entry.origin,
        "commit": entry.commit,
    }


def local_time(moment: float) -> datetime:
    """A commit may claim any time at all."""
    return datetime.fromtimestamp(min(max(moment, 86400), 2**37)).astimezone()


def _row(row: LogRow) -> Row:
    entry, history = row
    text = " ".join((entry.text or "").split())
    asides = [
        (_former_ref(entry), f"from {entry.old_ref}"),
        (entry.old_title not in (None, entry.title), f"was: {entry.old_title}"),
        (text, text[:_LONGEST_TEXT] + "..." * (len(text) > _LONGEST_TEXT)),
        (entry.action == Action.REMOVE and entry.state in (State.OPEN, State.ACTIVE), "unfinished"),
        (entry.origin is Origin.GIT, (entry.commit or "")[:7]),
        (entry.origin is Origin.UNCOMMITTED, "uncommitted"),
    ]
    aside = "; ".join(words for applies, words in asides if applies)
    return [
        (f"{local_time(entry.time):%Y-%m-%d %H:%M}{'~' * entry.estimated}", QUIET),
        entry.agent or ("?", QUIET),
        (_VERBS.get(entry.action, entry.action), _STYLES.get(entry.action, "")),
        (history.ref, REF),
        [(entry.title, TITLE), (f"  ({aside})" if aside else "", QUIET)],
    ]


def _former_ref(entry: HistoryEntry) -> str | None:
    return entry.old_ref if entry.action in (Action.MOVE, Action.RENAME) else None
