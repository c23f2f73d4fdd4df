"""Putting a task back among the open ones, with the priority that its heading gave it before it was put away."""

from collections.abc import Iterable
from typing import NamedTuple

from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.headings import priority_in
from workspace_todo.formats.core.item_reader import stated_priority
from workspace_todo.formats.core.relocate import move_families
from workspace_todo.formats.core.sections import end_of_section
from workspace_todo.formats.markdown.blocks import Form
from workspace_todo.formats.markdown.placement import Spot, spot_for_root, spot_in_section
from workspace_todo.formats.markdown.values import set_priority
from workspace_todo.model import PRIORITY_TAGS, Action, Ref, Task
from workspace_todo.operations.transaction.change import Change, EventDetails
from workspace_todo.tasks.events import Event

_NO_PRIORITY = "none"


class FormerPlace(NamedTuple):
    """The heading that a task stood under."""

    section: str | None
    priority: int | None


def place_of(draft: Draft, task: Task) -> FormerPlace:
    heading = draft.document.items[task].heading
    return FormerPlace(task.section, heading.priority if heading else None)


def place_for_the_log(change: Change, task: Task) -> EventDetails:
    """For the event that puts the task away. Its heading may have its priority from one further out."""
    if task.put_away:
        return {}
    section, priority = place_of(*change.edit(task, Action.ARCHIVE))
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


def former_place(draft: Draft, departure: Event | None) -> FormerPlace:
    if departure is None:
        return FormerPlace(None, None)
    section = departure.section
    if _has_priority(departure):
        return FormerPlace(section, PRIORITY_TAGS.get(departure.was or ""))
    heading = next((heading for heading in draft.document.blocks.headings if heading.title == section), None)
    return FormerPlace(section, heading.priority if heading else priority_in(section or ""))


def spot_to_return_to(draft: Draft, task: Task, place: FormerPlace) -> Spot:
    headings = draft.document.blocks.headings
    if any((heading.title, heading.priority) == place and heading.kind in (None, "open") for heading in headings):
        return spot_for_root(draft, place.priority, place.section)
    return spot_for_root(draft, place.priority if task.priority is None else task.priority)


def return_to_the_open(draft: Draft, task: Task) -> None:
    token, place = draft.token(task), place_of(draft, task)
    move_families(draft, [task], spot_to_return_to(draft, task, place))
    keep_priority(draft, token, place)


def move_cards(draft: Draft, columns: dict[int, int]) -> None:
    """`columns` has, by each card's token, that of the heading to move it under."""
    for column in dict.fromkeys(columns.values()):
        cards = [draft.task(token) for token, its_column in columns.items() if its_column == column]
        places = {draft.token(card): place_of(draft, card) for card in cards}
        heading = next(one for one in draft.document.blocks.headings if draft.lines[one.line - 1].token == column)
        spot = spot_in_section(draft, heading)
        if draft.document.items[cards[0]].form is Form.HEADING:
            spot = Spot(end_of_section(draft, heading), "", "", spaced=True, before=("",))
        move_families(draft, cards, spot)
        for token, place in places.items():
            keep_priority(draft, token, place)


def keep_priority(draft: Draft, token: int, place: FormerPlace) -> None:
    """For a family that has returned. If its heading no longer gives the priority that it had, tags do."""
    for member in draft.document.family(draft.task(token)):
        lost_it = place.priority is not None and member.priority != place.priority
        if lost_it and stated_priority(member, draft.document.items[member]) is None:
            set_priority(draft, member, place.priority)
    draft.settle()


def _has_priority(event: Event) -> bool:
    return event.was == _NO_PRIORITY or event.was in PRIORITY_TAGS
