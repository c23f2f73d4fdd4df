"""`log`: a row for each thing that happened."""

from datetime import datetime

from workspace_todo.history.log import Entry, Log
from workspace_todo.history.model import Happening
from workspace_todo.model import Action, State
from workspace_todo.render.changes import PAST_TENSE
from workspace_todo.render.data import Data
from workspace_todo.render.page import BAD, GOOD, NOTICE, QUIET, REF, Page, Row, Table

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
    return Page().table(Table(map(_row, log.entries)))


def entry_data(entry: Entry) -> Data:
    happening, thread = entry
    return {
        "action": happening.action,
        "ref": thread.ref,
        "repo": thread.ref.repo,
        "title": happening.title,
        "exists": thread.task is not None,
        "from": _former_ref(happening),
        "was": happening.old_title if happening.old_title != happening.title else None,
        "text": happening.text,
        **happening_data(happening),
    }


def happening_data(happening: Happening) -> Data:
    return {
        "time": local_time(happening.time).isoformat(timespec="seconds"),
        "estimated": happening.estimated,
        "agent": happening.agent,
        "source": happening.source,
        "commit": happening.commit,
    }


def local_time(moment: float) -> datetime:
    """A commit may claim any time at all."""
    return datetime.fromtimestamp(min(max(moment, 86400), 2**37)).astimezone()


def _row(entry: Entry) -> Row:
    happening, thread = entry
    text = " ".join((happening.text or "").split())
    asides = [
        (_former_ref(happening), f"from {happening.old_ref}"),
        (happening.old_title not in (None, happening.title), f"was: {happening.old_title}"),
        (text, text[:_LONGEST_TEXT] + "..." * (len(text) > _LONGEST_TEXT)),
        (happening.action == Action.REMOVE and happening.state in (State.OPEN, State.ACTIVE), "unfinished"),
        (happening.source == "git", (happening.commit or "")[:7]),
        (happening.source == "uncommitted", "uncommitted"),
    ]
    aside = "; ".join(words for applies, words in asides if applies)
    return [
        (f"{local_time(happening.time):%Y-%m-%d %H:%M}{'~' * happening.estimated}", QUIET),
        happening.agent or ("?", QUIET),
        (_VERBS.get(happening.action, happening.action), _STYLES.get(happening.action, "")),
        (thread.ref, REF),
        [(happening.title, ""), (f"  ({aside})" if aside else "", QUIET)],
    ]


def _former_ref(happening: Happening) -> str | None:
    return happening.old_ref if happening.action in (Action.MOVE, Action.RENAME) else None
