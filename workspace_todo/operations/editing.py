"""Changing what tasks say: notes, titles, tags and fields, and a plain list's boxes."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from workspace_todo.errors import Refused, UsageError
from workspace_todo.formats.core.dates import with_weekday
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.fields import field_values
from workspace_todo.formats.core.recurrence import Recurrence, read_rule
from workspace_todo.formats.core.writer import TaskWriter
from workspace_todo.model import PRIORITY_TAGS, STATE_TAGS, Action, Task
from workspace_todo.operations import hiding
from workspace_todo.operations.inputs import MAX_NOTE, note_lines, one_line, priority_level, tag_names
from workspace_todo.operations.transaction.change import Change
from workspace_todo.operations.typed_dates import dates_in_title, due_date
from workspace_todo.system.text.quoting import shortened
from workspace_todo.workspace.model import Repo

NONE = "none"
"""Given for a priority, a date, a rule or an owner, it takes the value away."""


class Edits(NamedTuple):
    title: str | None = None
    tags: tuple[str, ...] = ()
    untags: tuple[str, ...] = ()
    priority: str | None = None
    due: str | None = None
    owner: str | None = None
    defer: str | None = None
    every: str | None = None
    hide: bool | None = None


def add_note(change: Change, task: Task, text: str, *, action: Action = Action.NOTE) -> None:
    lines = note_lines(text)
    if task.notes[-len(lines) :] == tuple(lines):
        change.leave(task, "already has that note")
        return
    with change.writing(task, Action.NOTE) as (writer, current):
        writer.add_notes(current, lines)
    change.record_for(action, task, text="\n".join(lines))


def set_context(change: Change, task: Task, text: str) -> None:
    """The file holds the latest value; the event log keeps every one. An empty text clears it."""
    context = one_line(text, "context", MAX_NOTE) if text.strip() else ""
    if field_values(task.notes, "context") == ([context] if context else []):
        change.leave(task, "already has that context")
        return
    with change.writing(task, Action.CONTEXT) as (writer, current):
        writer.set_field(current, "context", context)
    change.record_for(Action.CONTEXT, task, text=context, was=next(reversed(field_values(task.notes, "context")), None))


def edit(change: Change, tasks: list[Task], edits: Edits) -> None:
    if edits == Edits():
        raise UsageError("say what to change: the title, a tag, the priority, a date, the rule or the owner")
    if edits.title is not None and tasks[1:]:
        raise UsageError("--title is for one task at a time")
    if edits.hide is not None:
        set_hidden = hiding.hide if edits.hide else hiding.unhide
        set_hidden(change, tasks)
        if edits == Edits(hide=edits.hide):
            return
    if edits.title:
        dated = dates_in_title(one_line(edits.title, "title"))
        edits = edits._replace(title=dated.title, due=edits.due or dated.due, defer=edits.defer or dated.defer)
    for task in tasks:
        source = change.task_set.file_of(task).source
        if not source.actions and (refusal := source.refusal_of_edits(task, _values_of(edits))):
            raise refusal
    drafts = {task: change.locate(task)[0] for task in tasks}
    before = {task: _lines_of(draft, draft.task(task.line)) for task, draft in drafts.items()}
    for draft in dict.fromkeys(drafts.values()):
        write_edits(change, draft, [task.line for task, its_draft in drafts.items() if its_draft is draft], edits)
    for task, draft in drafts.items():
        now = draft.task(task.line)
        if now.state != task.state and task not in change.task_set.file_of(task).started_unmarked:
            raise Refused(f"that text would make {task.ref} {now.state}", "Reword it.")
        if edits.priority == NONE and now.priority is not None:
            change.context.warn(task.repo, f"{now.ref} keeps priority {now.priority} from its heading, {now.section}")
        if _lines_of(draft, now) == before[task]:
            change.leave(task, "already so")
        else:
            old_title = task.title if now.title != task.title else None
            change.record_for(Action.EDIT, task, what_changed(task, now), was=old_title)


def repeat_rule(typed: str) -> Recurrence:
    if (rule := read_rule(typed)) is None:
        remedy = (
            "Write it as 1w, monthly, friday, weekday, `3 business days`, `month on the 1st` or "
            "`month on the last friday`, perhaps with `when done` after it."
        )
        raise UsageError(f"wtodo cannot follow the rule {typed[:60]!r}", remedy)
    return rule


def _values_of(edits: Edits) -> dict[str, list[str]]:
    """Those that were asked for, with each date and priority in its one spelling."""
    spellings: dict[str, Callable[[str], object]] = {"priority": priority_level, "due": due_date, "defer": due_date}
    values = {"tags": tag_names(list(edits.tags)), "untags": tag_names(list(edits.untags))}
    for name, typed in edits._asdict().items():
        if isinstance(typed, str):
            is_taken_away = typed in (NONE, "") and name != "title"
            values[name] = ["" if is_taken_away else str(spellings.get(name, str)(typed))]
    return values


def write_edits(change: Change, draft: Draft, tokens: list[int], edits: Edits) -> None:
    """Make the edits to the tasks with these tokens. Each kind of edit sees the lines as the one before left them."""
    for step in _steps_of(edits):
        with change.writing_each(draft, tokens) as tasks:
            for writer, task in tasks:
                step(writer, task)


def what_changed(was: Task, now: Task) -> str:
    """The differences in words. A date comes with its weekday, which shows whether it is the day that was meant."""
    changes = [f"was “{shortened(was.title, 80)}”"] if was.title != now.title else []
    values = {
        "priority": (was.priority, now.priority),
        "due": (was.due, now.due),
        "defer": (was.defer, now.defer),
        "every": (was.every, now.every),
        "owner": (was.owner, now.owner),
    }
    for name, (old, new) in values.items():
        if old == new:
            continue
        spelled = NONE if new is None else str(new)
        if new is not None and name in ("due", "defer"):
            spelled = with_weekday(spelled)
        changes.append(f"{name} {spelled}" if old is None else f"{name} {spelled}, was {old}")
    changes += [f"+#{tag}" for tag in now.tags if tag not in was.tags and tag not in PRIORITY_TAGS]
    changes += [f"-#{tag}" for tag in was.tags if tag not in now.tags and tag not in PRIORITY_TAGS]
    return "; ".join(changes)


def _lines_of(draft: Draft, task: Task) -> list[str]:
    """Its own, and not those of its subtasks."""
    following = draft.document.following(task)
    end = min(task.end, following.line - 1) if following else task.end
    return [draft.text(number) for number in sorted({*range(task.line, end + 1), *task.note_lines})]


def convert(change: Change, repo: Repo, *, ids: bool = False) -> None:
    file = change.task_set.files([repo])[0]
    draft = change.draft(file)
    before = draft.texts()
    with change.writing_to(draft) as writer:
        if not writer.can_be_rearranged:
            raise Refused(f"it is {writer.description}, which wtodo reads as it is", "Only a plain list is converted.")
        writer.add_boxes()
    if ids:
        with change.writing_to(draft) as writer:
            writer.add_ids(partial(change.issued, repo))
    for task in file.tasks:
        if draft.text(task.line) != before[task.line - 1]:
            change.record_for(Action.CONVERT, task)


def _steps_of(edits: Edits) -> list[Callable[[TaskWriter, Task], None]]:
    steps: list[Callable[[TaskWriter, Task], None]] = []
    if edits.title is not None:
        title = one_line(edits.title, "title")
        steps.append(lambda writer, task: writer.set_title(task, title))
    if edits.tags or edits.untags:
        add, remove = tag_names(list(edits.tags)), tag_names(list(edits.untags))
        if reserved := set(STATE_TAGS).intersection(add + remove):
            raise UsageError(f"#{reserved.pop()} is a state", "Use start, stop, cancel, delete or reopen.")
        steps.append(lambda writer, task: writer.change_tags(task, add, remove))
    if edits.priority is not None:
        priority = None if edits.priority == NONE else priority_level(edits.priority)
        steps.append(lambda writer, task: writer.set_priority(task, priority))
    if edits.due is not None:
        due = None if edits.due in (NONE, "") else due_date(edits.due)
        steps.append(lambda writer, task: writer.set_due(task, due))
    if edits.defer is not None:
        defer = None if edits.defer in (NONE, "") else due_date(edits.defer)
        steps.append(lambda writer, task: writer.set_defer(task, defer))
    if edits.every is not None:
        rule = None if edits.every in (NONE, "") else repeat_rule(edits.every)
        steps.append(lambda writer, task: writer.set_every(task, rule))
    if edits.owner is not None:
        owner = None if edits.owner in (NONE, "") else one_line(edits.owner, "owner")
        steps.append(lambda writer, task: writer.set_owner(task, owner))
    return steps
