"""`time`: the time spent, summed in one way."""

from datetime import datetime
from typing import NamedTuple

from workspace_todo.history import timing
from workspace_todo.output.data import Data
from workspace_todo.output.page import NOTICE, REF, Page, Row, Table
from workspace_todo.system import clock
from workspace_todo.tasks.events import read_events
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo

_MOST_NAMED = 10


class Timesheet(NamedTuple):
    by: str
    stints: list[timing.Stint]
    since: datetime | None

    @property
    def forgotten(self) -> list[str]:
        return sorted({stint.ref for stint in self.stints if stint.forgotten})

    def data(self) -> Data:
        totals = timing.totals(self.stints, self.by, self.since)
        return {
            "by": self.by,
            "totals": [{"key": key, "seconds": round(seconds)} for key, seconds in totals.items()],
            "seconds": round(timing.seconds_in(self.stints, self.since)),
            "forgotten": self.forgotten,
        }

    def page(self) -> Page:
        titles: dict[str, str] = {stint.ref: stint.title for stint in self.stints if self.by == "task"}
        running = {stint.ref for stint in self.stints if stint.running}
        forgotten = set(self.forgotten)
        rows: list[Row] = []
        for key, seconds in timing.totals(self.stints, self.by, self.since).items():
            flags = " (running)" * (key in running) + " (forgotten)" * (key in forgotten)
            rows.append([clock.spell_hours(seconds), (key, REF), [(titles.get(key, ""), ""), (flags, NOTICE)]])
        rows.append([clock.spell_hours(timing.seconds_in(self.stints, self.since)), ("total", "bold"), ""])
        return Page().table(Table(rows, numbers=(0,)))


def timesheet_of(task_set: TaskSet, by: str, since: datetime | None, repos: list[Repo] | None) -> Timesheet:
    """With no repos, those that have left the workspace count too."""
    stints = timing.stints_of(task_set, read_events(task_set.context))
    if repos is not None:
        names = {repo.name for repo in repos}
        stints = [stint for stint in stints if stint.ref.repo in names]
    sheet = Timesheet(by, [stint for stint in stints if since is None or stint.moments[-1] >= since], since)
    if forgotten := sheet.forgotten:
        more = len(forgotten) - _MOST_NAMED
        named = ", ".join(forgotten[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
        task_set.context.warn(None, f"a timer was forgotten on {named}: each silence of over 8h counts as 1h")
    return sheet
