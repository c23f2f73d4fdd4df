"""`list --format ics`: the dated tasks as an iCalendar file."""

from datetime import UTC, date, timedelta
from uuid import NAMESPACE_URL, uuid5

from icalendar import Alarm, Calendar, Event

from workspace_todo import __version__
from workspace_todo.model import State, Task
from workspace_todo.output.common.task_rows import file_and_line
from workspace_todo.output.list import Listing
from workspace_todo.system import clock
from workspace_todo.system.text.encoding import UTF8, legible
from workspace_todo.system.text.quoting import counted, printable
from workspace_todo.tasks.query import Filters, matching
from workspace_todo.tasks.task_set import TaskSet

_REMINDER = timedelta(hours=9)
"""After the start of the day."""
_PRIORITIES = (1, 3, 5, 9)
"""By wtodo's level. To a calendar, 1 to 4 are high, 5 is medium and 6 to 9 are low."""


class CalendarView(Listing):
    """Each task is an event that lasts its whole day. Most calendars do not show iCalendar's to-dos."""

    def __init__(self, task_set: TaskSet, filters: Filters) -> None:
        found = matching(task_set, filters)
        dated = [task for task in found if task.planned]
        self._undated = len(found) - len(dated)
        super().__init__(task_set, dated, filters.limit)

    def page(self) -> str:
        calendar = Calendar()
        calendar.add("prodid", f"-//wtodo//wtodo {__version__}//EN")
        calendar.add("version", "2.0")
        calendar.add("x-wr-calname", "wtodo")
        for task, uid in _ids_of(self.task_set, self.tasks).items():
            calendar.add_component(self._event_for(task, uid))
        text: str = calendar.to_ical().decode()
        return text

    def encoding(self) -> str:
        return UTF8

    def hints(self) -> list[str]:
        undated = [f"Left out {counted(self._undated, 'task')} with no date."] if self._undated else []
        return [*undated, *super().hints()]

    def _event_for(self, task: Task, uid: str) -> Event:
        summary = _as_text(f"{task.repo}: {task.title}")
        where = f"{task.ref} ({file_and_line(self.task_set, task)})"
        event = Event()
        event.add("uid", uid)
        event.add("dtstamp", clock.now().astimezone(UTC))
        event.add("dtstart", date.fromisoformat(str(task.planned)))
        event.add("duration", timedelta(days=1))
        event.add("summary", summary if task.state != State.DONE else f"✓ {summary}")
        event.add("description", "\n".join(map(_as_text, [where, *task.notes])))
        event.add("transp", "TRANSPARENT")  # it makes nobody busy
        if task.tags:
            event.add("categories", [_as_text(tag) for tag in task.tags])
        if task.priority is not None:
            event.add("priority", _PRIORITIES[task.priority])
        if task.state in (State.CANCELLED, State.DELETED):
            event.add("status", "CANCELLED")
        if task.unfinished:
            event.add_component(_reminder(summary))
        return event


def _reminder(summary: str) -> Alarm:
    alarm = Alarm()
    alarm.add("action", "DISPLAY")
    alarm.add("description", summary)
    alarm.add("trigger", _REMINDER)
    return alarm


def _ids_of(task_set: TaskSet, tasks: list[Task]) -> dict[Task, str]:
    """An id comes from the first ref that the task had, so it outlasts a new title and a move."""
    names = {task: task_set.ledger.first_name_of(task.ref) for task in tasks}
    return {task: str(uuid5(NAMESPACE_URL, f"wtodo:{legible(name)}")) for task, name in names.items()}


def _as_text(text: str) -> str:
    return legible(printable(text))
