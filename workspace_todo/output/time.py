"""`time`: the time spent, summed in one way."""

from dataclasses import dataclass
from datetime import datetime

from workspace_todo.history import timing
from workspace_todo.output.common.page import NOTICE, REF, Page, Row, Table
from workspace_todo.output.common.view import Data, View
from workspace_todo.system.text.durations import spell_hours
from workspace_todo.system.text.quoting import first_few
from workspace_todo.tasks.events import read_events
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo

_MOST_NAMED = 10


@dataclass
class TimeView(View):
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
        titles: dict[str, str] = {}
        if self.by == "task":
            titles = {stint.ref: stint.title for stint in self.stints}
        running = {stint.ref for stint in self.stints if stint.running}
        forgotten = set(self.forgotten)
        rows: list[Row] = []
        for key, seconds in timing.totals(self.stints, self.by, self.since).items():
            title = [(titles.get(key, ""), "")]
            if key in running:
                title.append((" (running)", NOTICE))
            if key in forgotten:
                title.append((" (forgotten)", NOTICE))
            rows.append([spell_hours(seconds), (key, REF), title])
        total = timing.seconds_in(self.stints, self.since)
        rows.append([spell_hours(total), ("total", "bold"), ""])
        return Page().table(Table(rows, numbers=(0,)))


def time_spent(task_set: TaskSet, by: str, since: datetime | None, repos: list[Repo] | None) -> TimeView:
    """The time spent in these repos. None means all, even those that have left the workspace."""
    stints = timing.stints_of(task_set, read_events(task_set.context))
    if repos is not None:
        names = {repo.name for repo in repos}
        stints = [stint for stint in stints if stint.ref.repo in names]
    if since is not None:
        stints = [stint for stint in stints if stint.moments[-1] >= since]
    view = TimeView(by, stints, since)
    if view.forgotten:
        named = first_few(view.forgotten, _MOST_NAMED)
        task_set.context.warn(None, f"a timer was forgotten on {named}: each silence of over 8h counts as 1h")
    return view
