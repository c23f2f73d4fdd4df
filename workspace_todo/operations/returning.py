"""What the event log remembers of the heading that a task stood under, so that it can return there."""

from collections.abc import Iterable

from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.headings import priority_in
from workspace_todo.formats.core.sections import Standing, standing_of
from workspace_todo.model import PRIORITY_TAGS, Action, Ref, Task
from workspace_todo.operations.transaction.change import Change, EventDetails
from workspace_todo.tasks.events import Event

_NO_PRIORITY = "none"


def standing_for_the_log(change: Change, task: Task) -> EventDetails:
    """For the event that puts the task away. Its heading may have its priority from one further out."""
    if task.put_away:
        return {}
    section, priority = standing_of(*change.locate(task, Action.ARCHIVE))
    return {"section": section, "was": _NO_PRIORITY if priority is None else f"p{priority}"}


def last_departures(events: Iterable[Event]) -> dict[Ref, Event]:
    """For each task that is put away, the event with which it left its heading."""
    departures: dict[Ref, Event] = {}
    for event in events:
        if event.action == Action.RESTORE:
            departures.pop(event.ref, None)
        elif event.action in (Action.ARCHIVE, Action.PRUNE, Action.DELETE) and (event.section or _has_priority(event)):
            departures[event.ref] = event
    return departures


def standing_before(draft: Draft, departure: Event | None) -> Standing:
    if departure is None:
        return Standing(None, None)
    section = departure.section
    if _has_priority(departure):
        return Standing(section, PRIORITY_TAGS.get(departure.was or ""))
    heading = next((heading for heading in draft.document.blocks.headings if heading.title == section), None)
    return Standing(section, heading.priority if heading else priority_in(section or ""))


def _has_priority(event: Event) -> bool:
    return event.was == _NO_PRIORITY or event.was in PRIORITY_TAGS
