"""Adding the next round of each task that repeats. A file's rounds are added together, so the work stays linear."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from workspace_todo.formats.core.dates import with_weekday
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.outline import Outline, outline_from
from workspace_todo.formats.core.recurrence import Recurrence, read_rule, recurrence_of
from workspace_todo.formats.core.wrapping import whole_text
from workspace_todo.formats.core.writer import TaskWriter
from workspace_todo.model import Action, State, Task
from workspace_todo.operations.inserting import Batch, write_batches
from workspace_todo.operations.states import write_states
from workspace_todo.operations.transaction.change import Change
from workspace_todo.tasks.series import Series

_OF_ONE_ROUND = ("context", "id", "renumbered-from", "depends-on", "blocks", "duplicate-of")
_NOT_FOLLOWED = "wtodo cannot follow that rule here"
_OUT_OF_RANGE = "its next date would be past the year 9999"


@dataclass(eq=False)
class Round:
    """One that is being added."""

    follows: Task
    rule: Recurrence
    day: date
    draft: Draft
    token: int = 0


class _Place(NamedTuple):
    parent: Task | None
    section: str | None


def rules_of(change: Change, tasks: Iterable[Task], action: Action) -> dict[Task, str]:
    """Those of the tasks that repeat, each with its rule as it is written."""
    rules = {}
    for task in tasks:
        draft, current = change.locate(task, action)
        if rule := recurrence_of(current, whole_text(draft.document.items[current])):
            rules[task] = rule
    return rules


def warn_of_ended_series(change: Change, tasks: Iterable[Task], action: Action) -> None:
    """For tasks that are being cancelled or deleted."""
    for task, rule in rules_of(change, (task for task in tasks if task.unfinished), action).items():
        change.context.warn(task.repo, f"{task.ref} recurs ({rule[:60]}), and `{action}` ends that. `done` goes on.")


def move_on_in_place(change: Change, rules: dict[Task, str]) -> list[Task]:
    """Move the dates of tasks whose form repeats in place. Returns those that go on, and so stay unfinished."""
    moved = []
    for draft, tasks in _by_draft(change, rules).items():
        with change.writing_each(draft, [task.line for task in tasks]) as currents:
            for task, (writer, current) in zip(tasks, currents, strict=True):
                try:
                    if writer.move_on(current, read_rule(rules[task])):
                        moved.append(task)
                    else:
                        _warn_of_no_next_one(change, task, rules[task], _NOT_FOLLOWED)
                except OverflowError:
                    _warn_of_no_next_one(change, task, rules[task], _OUT_OF_RANGE)
    return moved


def add_next_rounds(change: Change, rules: dict[Task, str]) -> list[Round]:
    """Add a copy of each task, with every step open and its dates moved on. Call this before they are finished."""
    series = Series(change.task_set)
    # A step that comes round with its parent is copied with that.
    followed = {task for task, rule in rules.items() if read_rule(rule)}
    heads = [task for task in rules if followed.isdisjoint(change.task_set.ancestors(task))]
    added = []
    for draft, tasks in _by_draft(change, heads).items():
        rounds = [one for task in tasks if (one := _round_after(change, series, task, rules[task]))]
        _copy(change, draft, rounds)
        _start_afresh(change, draft, rounds)
        _move_the_dates_on(change, draft, rounds)
        added += rounds
    return added


def record_rounds(change: Change, rounds: list[Round]) -> None:
    """Call this once the last rounds are finished, and have the refs that they keep."""
    for one in rounds:
        following, *steps = one.draft.family(one.token)
        last = one.draft.task(one.follows.line)
        change.record(Action.ADD, one.draft, one.token, f"the next one, {days_of(following)}", follows=last.ref)
        for step in steps:
            change.record(Action.ADD, one.draft, one.draft.token(step))


def days_of(task: Task) -> str:
    days = {"due": task.due, "from": task.defer}
    return ", ".join(f"{name} {with_weekday(day)}" for name, day in days.items() if day)


def _by_draft(change: Change, tasks: Iterable[Task]) -> dict[Draft, list[Task]]:
    by_draft: dict[Draft, list[Task]] = {}
    for task in tasks:
        by_draft.setdefault(change.locate(task, Action.DONE)[0], []).append(task)
    return by_draft


def _round_after(change: Change, series: Series, task: Task, written_rule: str) -> Round | None:
    """None if no round is to be added, which the answer then says."""
    rule = read_rule(written_rule)
    if rule is None or not change.may(Action.ADD, task):
        _warn_of_no_next_one(change, task, written_rule, _NOT_FOLLOWED)
        return None
    if following := series.round_after(task):
        change.leave(following, "the next one, which was added before")
        return None
    draft, current = change.locate(task, Action.DONE)
    planned = date.fromisoformat(current.planned) if current.planned else None
    days = [day for member in draft.document.family(current) for day in (member.due, member.defer) if day]
    try:
        day = rule.next_round(planned, change.today)
        if days and date.max - date.fromisoformat(max(days)) < day - (planned or change.today):
            raise OverflowError
    except OverflowError:
        _warn_of_no_next_one(change, task, written_rule, _OUT_OF_RANGE)
        return None
    return Round(task, rule, day, draft)


def _warn_of_no_next_one(change: Change, task: Task, written_rule: str, reason: str) -> None:
    cause = f"{task.ref} recurs ({written_rule[:60]}), but {reason}, so no next one was made"
    change.context.warn(task.repo, f"{cause}. Add it with `wtodo add`, perhaps with --every.")


def _copy(change: Change, draft: Draft, rounds: list[Round]) -> None:
    """Gives each round its token. A family with ids is written anew, which gives it new ones."""
    outlines: dict[Round, Outline] = {}
    by_place: dict[_Place, list[Outline]] = {}
    with change.writing_each(draft, [one.follows.line for one in rounds]) as tasks:
        for one, (writer, task) in zip(rounds, tasks, strict=True):
            if any(member.id and member.key.endswith(member.id) for member in draft.document.family(task)):
                outlines[one] = _open_outline(writer, task)
                place = _Place(change.task_set.parent(one.follows), _section_for_a_copy(writer, task))
                by_place.setdefault(place, []).append(outlines[one])
            else:
                one.token = writer.copy_for_next_round(task)
    write_batches(change, change.files[draft], [Batch(copies, *place) for place, copies in by_place.items()])
    for one, outline in outlines.items():
        one.token = outline.token


def _open_outline(writer: TaskWriter, task: Task) -> Outline:
    if writer.item(task).stated is None:
        outline = writer.outline_of(task, lambda name, _: name in _OF_ONE_ROUND)
    else:
        outline = outline_from(task)
        if not writer.holds_notes:
            outline.notes = [f"due: {task.due}"] if task.due else []
    for node in outline.walk():
        node.state, node.closed = State.OPEN, None
        node.badges = [(kind, written) for kind, written in node.badges if kind not in ("closed", "ended")]
    return outline


def _section_for_a_copy(writer: TaskWriter, task: Task) -> str | None:
    heading = writer.item(task).heading
    if heading is None or heading.kind not in (None, "open") or task.parent or writer.draft.dialect.layout:
        return None
    return heading.title


def _start_afresh(change: Change, draft: Draft, rounds: list[Round]) -> None:
    """Take from the copies what belongs to the last round: its context, ids, dependencies and progress."""
    spent = [step for one in rounds for step in _earlier_rounds_of_steps(draft, one.token)]
    if spent:
        with change.writing_at(draft, draft.token(spent[0])) as (writer, _):
            writer.remove(spent)
    states = {draft.token(member): member.state for one in rounds for member in draft.family(one.token)}
    change.write_each(draft, states, lambda writer, member, _: writer.start_afresh(member, _OF_ONE_ROUND))
    begun = [member for member, state in states.items() if state in (State.ACTIVE, State.DONE)]
    write_states(change, draft, dict.fromkeys(begun, State.OPEN))


def _earlier_rounds_of_steps(draft: Draft, token: int) -> list[Task]:
    """A step that repeats by itself has left a line for each of its rounds. The copy needs only the latest."""
    repeating = [step for step in draft.family(token)[1:] if step.every]
    going_on = {(step.parent, step.title) for step in repeating if step.unfinished}
    return [step for step in repeating if not step.unfinished and (step.parent, step.title) in going_on]


def _move_the_dates_on(change: Change, draft: Draft, rounds: list[Round]) -> None:
    """All keep their distance from the due date. A task that had no date is due when its time has come round."""
    shifts: dict[int, timedelta] = {}
    first_dates: dict[int, str] = {}
    rules: dict[int, Recurrence] = {}
    for one in rounds:
        task, *steps = draft.family(one.token)
        planned = date.fromisoformat(task.planned) if task.planned else change.today
        shifts.update(dict.fromkeys(map(draft.token, [task, *steps]), one.day - planned))
        if task.planned is None:
            first_dates[one.token] = one.day.isoformat()
        elif (rule := one.rule.keeping_the_day_of(planned)) != one.rule:
            rules[one.token] = rule
    change.write_each(draft, shifts, lambda writer, task, by: writer.shift_dates(task, by))
    change.write_each(draft, first_dates, lambda writer, task, day: writer.set_due(task, day))
    change.write_each(draft, rules, lambda writer, task, rule: writer.keep_day_of_month(task, rule))
