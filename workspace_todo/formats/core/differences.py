"""What happened to the tasks between two versions of a file."""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator
from operator import attrgetter
from typing import NamedTuple

from workspace_todo.formats.core.fields import LINK_KINDS, read_field
from workspace_todo.formats.core.same_title import is_surely_reworded, seems_reworded
from workspace_todo.model import ACTION_FOR_STATE, STATE_TAGS, Action, State, Task

_ALL_THAT_IS_COMPARED = attrgetter("key", "title", "state", "archived", "notes", "tags", "due", "owner")
_MOST_COMPARISONS = 2_500


class Difference(NamedTuple):
    action: Action
    key: str
    title: str
    state: State
    closed: str | None = None
    old_key: str | None = None
    old_title: str | None = None
    """These two are None for a task that is new in this version."""
    text: str | None = None


def differences(before: list[Task], after: list[Task]) -> list[Difference]:
    earlier = earlier_selves(before, after)
    kept = set(earlier.values())
    # A ticked box that comes or goes may be a README's feature. One that was seen open is a task.
    gone = [task for task in before if task not in kept and not task.unlisted]
    found = [Difference(Action.REMOVE, t.key, t.title, t.state, t.closed, t.key, t.title) for t in gone]
    archived_or_restored = {task.key for task, old in earlier.items() if task.archived != old.archived}
    for task in after:
        old = earlier.get(task)
        if task.unlisted and (old is None or old.unlisted):
            continue
        if old and _ALL_THAT_IS_COMPARED(old) == _ALL_THAT_IS_COMPARED(task):
            continue
        old_key, old_title = (old.key, old.title) if old else (None, None)
        for action, text in _changes(old, task, with_parent=task.parent in archived_or_restored):
            found.append(Difference(action, task.key, task.title, task.state, task.closed, old_key, old_title, text))
    return found


def _changes(old: Task | None, new: Task, *, with_parent: bool) -> Iterator[tuple[Action, str | None]]:
    if old is None:
        yield Action.ADD, None
        if new.state != State.OPEN:
            yield ACTION_FOR_STATE[new.state], None
        return
    if old.title != new.title or _details(old) != _details(new):
        yield Action.EDIT, None
    elif old.key != new.key:
        yield Action.RENAME, None
    if old.notes != new.notes and (gained := _notes_gained(old, new)):
        yield Action.NOTE, "\n".join(gained)
    if old.state != new.state:
        yield _action_between(old.state, new.state), None
    elif old.archived and not new.archived and not with_parent:
        yield Action.RESTORE, None
    if new.archived and not old.archived and not with_parent:
        yield Action.ARCHIVE, None


def _action_between(old: State, new: State) -> Action:
    if old == State.DELETED:
        return Action.RESTORE
    if new == State.OPEN:
        return Action.STOP if old == State.ACTIVE else Action.REOPEN
    return ACTION_FOR_STATE[new]


def _details(task: Task) -> tuple[object, ...]:
    # The priority is left out: a heading may give it, so it changes when a task is merely archived.
    return task.due, task.owner, set(task.tags).difference(STATE_TAGS)


def _notes_gained(old: Task, new: Task) -> list[str]:
    """Its new notes. Links are left out, since they are rewritten whenever their target gets a new ref."""
    had = {note.strip() for note in old.notes}
    notes = (note.strip() for note in new.notes)
    return [note for note in notes if note not in had and not _names_a_task(note)]


def _names_a_task(note: str) -> bool:
    name, _ = read_field(note) or ("", "")
    return name in (*LINK_KINDS, "id")


def earlier_selves(before: list[Task], after: list[Task]) -> dict[Task, Task]:
    """The earlier self of each task that had one. The surest evidence is used first."""
    earlier = _same_rounds(before, after)
    spoken_for = set(earlier.values())
    by_name = {(task.key, task.title): task for task in before if task not in spoken_for}
    for task in after:
        if task not in earlier and (task.key, task.title) in by_name:
            earlier[task] = by_name[task.key, task.title]
    if len(earlier) == min(len(before), len(after)):
        return earlier
    parent_title = _parent_titles(before) | _parent_titles(after)

    def pair_by(trait: Callable[[Task], Hashable], fits: Callable[[Task, Task], bool] = lambda old, new: True) -> None:
        taken = set(earlier.values())
        waiting: dict[Hashable, deque[Task]] = {}
        for old in before:
            if old not in taken and (value := trait(old)) is not None:
                waiting.setdefault(value, deque()).append(old)
        for new in after:
            if new not in earlier and (queue := waiting.get(trait(new))) and fits(queue[0], new):
                earlier[new] = queue.popleft()

    pair_by(lambda task: (task.title, task.state, parent_title[task]))
    # Two ids with one title, in different states or families, are a chore that came round again.
    pair_by(lambda task: task.title, lambda old, new: not (old.id and new.id))
    pair_by(lambda task: task.id)
    places = _places(before, {old: old for old in earlier.values()}) | _places(after, earlier)
    pair_by(lambda task: None if task.id else places.get(task), _reworded)
    return earlier | _finished_in_other_words(before, after, earlier, places)


def _finished_in_other_words(
    before: list[Task], after: list[Task], earlier: dict[Task, Task], places: dict[Task, tuple[Task | None]]
) -> dict[Task, Task]:
    """Pairs an unfinished task that is gone with a new one that is done. Whoever ticks a task often says what was done.

    They are one if their words are alike, wherever they stand, or if each is the only change at one place.
    """
    taken = set(earlier.values())
    gone = [task for task in before if task not in taken and task.unfinished and not task.id]
    arrived = [task for task in after if task not in earlier and task.state == State.DONE and not task.id]
    pairs: dict[Task, Task] = {}
    if len(gone) * len(arrived) <= _MOST_COMPARISONS:
        for new in arrived:
            alike = [old for old in gone if _reworded(old, new)]
            if len(alike) == 1:
                pairs[new] = alike[0]
                gone.remove(alike[0])
    changes_at = Counter(places.values())
    gone_from = {places[old]: old for old in gone}
    for new in arrived:
        if new not in pairs and changes_at[places[new]] == 2 and places[new] in gone_from:
            pairs[new] = gone_from[places[new]]
    return pairs


def _parent_titles(tasks: list[Task]) -> dict[Task, str | None]:
    titles = {task.key: task.title for task in tasks}
    return {task: titles.get(task.parent or "") for task in tasks}


def _same_rounds(before: list[Task], after: list[Task]) -> dict[Task, Task]:
    """Pairs the rounds of repeating tasks by their dates, since they share a title and pass their handles on."""

    def by_round(tasks: list[Task]) -> dict[Hashable, Task]:
        rounds = {task: (task.title, task.due, task.defer) for task in tasks if task.every and not task.id}
        uses = Counter(rounds.values())
        return {one: task for task, one in rounds.items() if uses[one] == 1}

    old = by_round(before)
    return {task: old[one] for one, task in by_round(after).items() if one in old}


def _places(tasks: list[Task], paired: dict[Task, Task]) -> dict[Task, tuple[Task | None]]:
    """For each task that has no pair yet, the nearest one above it that has."""
    places = {}
    above = None
    for task in tasks:
        if task in paired:
            above = paired[task]
        else:
            places[task] = (above,)
    return places


def _reworded(old: Task, new: Task) -> bool:
    return is_surely_reworded(old.title, new.title) or seems_reworded(old.title, new.title)
