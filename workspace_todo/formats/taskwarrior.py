"""What Taskwarrior's `task export` prints: a JSON object for each task, in an array or one on each line."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from workspace_todo.errors import UsageError
from workspace_todo.formats.core.recurrence import read_rule
from workspace_todo.system.clock import local_day

_Record = dict[str, Any]

_STARTS_AS_JSON = r"""\s*+(?:\[\s*+(?:\{|\]\s*+$|"[^"\n]*+"\s*+[,\]]\s*+(?:"|$))|\{\s*+["}])"""
_BULLET = r"(?m)^(?:[-*+]|[0-9]++[.)]) "
_PRIORITIES = {"H": 1, "M": 2, "L": 3}
_UNFINISHED = ("pending", "waiting")
_FINISHED = ("completed", "deleted")
_TAKEN = {"description", "status", "project", "priority", "due", "wait", "scheduled", "start", "recur", "tags"}
_TAKEN |= {"annotations", "depends"}
_ITS_BOOKKEEPING = {"id", "uuid", "entry", "modified", "end", "urgency", "mask", "imask", "parent", "rtype"}
_PERIODS = {
    **{"bimonthly": "2m", "semiannual": "6m", "annual": "1y", "biannual": "2y", "biyearly": "2y"},
    **{"sennight": "1w", "weekdays": "weekday"},
}
_UNITS = {"d": "d", "day": "d", "w": "w", "wk": "w", "week": "w", "y": "y", "yr": "y", "year": "y"}
_UNITS |= dict.fromkeys(("m", "mo", "mth", "mnth", "month"), "m")
_QUARTERS = ("q", "qtr", "qrtr", "quarter")
_REMEDY = "`add -` takes an indented Markdown list, or the output of Taskwarrior's `task export`."


@dataclass(eq=False)
class Exported:
    """An unfinished task."""

    uuid: str
    title: str
    project: str
    is_started: bool
    priority: int | None
    due: str | None
    defer: str | None
    every: str | None
    tags: list[str]
    notes: list[str]
    depends_on: list[str]
    """By their uuids."""


class Export(NamedTuple):
    tasks: list[Exported]
    left_out: Counter[str]
    """How often each kind of thing was not taken over."""


def is_json(text: str) -> bool:
    """Whether it is meant as JSON, broken or not. A list may start with a bracket too, as in `[ ] title`."""
    text = _unfenced(text)
    follows_a_remark = re.search(r'(?m)^(?:\[\s{0,9})?\{\s{0,9}"', text) and not re.search(_BULLET, text)
    if follows_a_remark or re.match(_STARTS_AS_JSON, text):
        return True
    try:
        return isinstance(json.loads(text), list | dict)
    except (ValueError, RecursionError):
        return False


def read_export(text: str) -> Export:
    """Raises UsageError for JSON that is broken, or is not Taskwarrior's."""
    records = list({record["uuid"]: record for record in _records_in(_unfenced(text))}.values())
    left_out: Counter[str] = Counter()
    going_on = _first_rounds(records)
    finished = {record["uuid"] for record in records if record["status"] in _FINISHED}
    tasks = []
    for record in records:
        series = _text(record, "parent")
        if record["status"] == "recurring":
            if record["uuid"] not in going_on:
                tasks.append(_next_round_of(record, left_out))
        elif record["status"] in _FINISHED:
            left_out["finished or deleted tasks"] += 1
        elif record["status"] not in _UNFINISHED:
            left_out[f"tasks with the status {record['status'][:40]!r}"] += 1
        elif series and going_on[series] is not record and _rule_of(record):
            left_out["later rounds of repeating tasks, which wtodo adds in turn"] += 1
        else:
            tasks.append(_task_of(record, left_out))
    for task in tasks:
        task.depends_on = [uuid for uuid in task.depends_on if uuid not in finished]
    return Export(tasks, left_out)


def _unfenced(text: str) -> str:
    """A model may well hand JSON over in a code fence."""
    return text.strip().removeprefix("```json").strip("`")


def _records_in(text: str) -> list[_Record]:
    try:
        records = json.loads(text) if text.lstrip().startswith("[") else _objects_in(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"standard input looks like JSON, but is broken: {error}", _REMEDY) from None
    for record in records:
        if not (isinstance(record, dict) and all(_text(record, name) for name in ("uuid", "status", "description"))):
            raise UsageError("standard input is JSON, but not a list of Taskwarrior's tasks", _REMEDY)
    return list(records)


def _objects_in(text: str) -> Any:
    """With `json.array=off` there are no brackets, and older releases still put a comma after each object."""
    objects, end = [], 0
    decoder, next_one = json.JSONDecoder(), re.compile(r"[^\s,]")
    while start := next_one.search(text, end):
        found, end = decoder.raw_decode(text, start.start())
        objects.append(found)
    return objects


def _first_rounds(records: list[_Record]) -> dict[str, _Record]:
    """By the uuid of its template, the earliest unfinished round of each series."""
    first: dict[str, _Record] = {}
    for record in sorted(records, key=lambda record: _text(record, "due")):
        if record["status"] in _UNFINISHED and _text(record, "parent"):
            first.setdefault(record["parent"], record)
    return first


def _next_round_of(template: _Record, left_out: Counter[str]) -> Exported:
    """For a series whose rounds are all finished. Its mask has a sign for each round that Taskwarrior has made."""
    task = _task_of(template, left_out)
    rule = read_rule(task.every or "")
    if rule and task.due:
        first = day = date.fromisoformat(task.due)
        try:
            for _ in _text(template, "mask"):
                rule, day = rule.keeping_the_day_of(day), rule.after(day)
            task.defer = task.defer and str(date.fromisoformat(task.defer) + (day - first))
            task.due, task.every = str(day), rule.in_words()
        except OverflowError:
            left_out["dates that are out of range"] += 1
    return task


def _task_of(record: _Record, left_out: Counter[str]) -> Exported:
    left_out.update(f"values of `{name[:40]}`" for name in sorted(record.keys() - _TAKEN - _ITS_BOOKKEEPING))
    priority, every = _PRIORITIES.get(_text(record, "priority")), _rule_of(record)
    if record.get("priority") and priority is None:
        left_out["priorities other than H, M and L"] += 1
    if record.get("recur") and every is None:
        left_out[f"repeats by the rule {_text(record, 'recur')[:40]}"] += 1
    days = {name: local_day(record.get(name)) for name in ("due", "wait", "scheduled")}
    left_out.update("dates that cannot be read" for name, day in days.items() if record.get(name) and not day)
    return Exported(
        uuid=record["uuid"],
        title=record["description"],
        project=_text(record, "project"),
        is_started=bool(record.get("start")),
        priority=priority,
        due=days["due"],
        defer=max(filter(None, [days["wait"], days["scheduled"]]), default=None),
        every=every,
        tags=_names(record.get("tags")),
        notes=_notes_of(record.get("annotations")),
        depends_on=_names(record.get("depends")),
    )


def _notes_of(annotations: object) -> list[str]:
    """Each starts with its day, as Taskwarrior shows it."""
    if not isinstance(annotations, list):
        return []
    notes = []
    for annotation in annotations:
        if isinstance(annotation, dict) and _text(annotation, "description").strip():
            notes.append(" ".join(filter(None, [local_day(annotation.get("entry")), annotation["description"]])))
    return notes


def _rule_of(record: _Record) -> str | None:
    """Its `recur`, in words that wtodo reads. None if it has none, or one that is shorter than a day."""
    period = _text(record, "recur")
    if span := re.fullmatch(r"([0-9]{1,3}) ?([a-z]+?)s?", period.lower().removeprefix("p")):
        count, unit = int(span[1]), span[2]
        if unit in _QUARTERS:
            count, unit = 3 * count, "m"
        period = f"{count}{_UNITS[unit]}" if unit in _UNITS else ""
    period = _PERIODS.get(period, period)
    return period if read_rule(period) else None


def _text(record: _Record, name: str) -> str:
    value = record.get(name)
    return value if isinstance(value, str) else ""


def _names(value: object) -> list[str]:
    """Before release 2.6, several uuids were one text with commas."""
    if isinstance(value, str):
        value = value.split(",")
    return [name for name in value if name and isinstance(name, str)] if isinstance(value, list) else []
