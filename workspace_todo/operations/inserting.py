"""Writing new tasks into a file that is chosen already."""

from functools import partial
from typing import NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.formats.core.dates import with_weekday
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.outline import Outline, walk_all
from workspace_todo.formats.core.recurrence import read_rule
from workspace_todo.formats.core.writer import TaskWriter
from workspace_todo.model import UNFINISHED, Action, Task
from workspace_todo.operations.inputs import one_line
from workspace_todo.operations.transaction.change import Change
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.text.quoting import shortened


class Batch(NamedTuple):
    """New tasks that go to one place in a file."""

    outlines: list[Outline]
    parent: Task | None = None
    section: str | None = None


def write_into(
    change: Change, file: TaskFile, outlines: list[Outline], parent: Task | None = None, section: str | None = None
) -> Draft:
    """Write the tasks, and see that they read back in the state that they were given."""
    draft = change.locate(parent, Action.ADD)[0] if parent else change.draft(file)
    write_batches(change, file, [Batch(outlines, parent, section)])
    return draft


def batches_by_priority(draft: Draft, outlines: list[Outline]) -> list[Batch]:
    """Where headings give priorities, tasks of different priorities belong under different ones."""
    is_ranked = any(heading.priority is not None for heading in draft.document.blocks.headings)
    batches: dict[int | None, Batch] = {}
    for outline in outlines:
        batches.setdefault(outline.priority if is_ranked else None, Batch([])).outlines.append(outline)
    return list(batches.values())


def write_batches(change: Change, file: TaskFile, batches: list[Batch]) -> None:
    """As `write_into`, for several places. Each parent may have one batch."""
    draft = change.draft(file)
    issued = partial(change.issued, file.repo, source=file.source)
    subtasks = {batch.parent.line: batch.outlines for batch in batches if batch.parent}
    change.write_each(draft, subtasks, lambda writer, parent, outlines: writer.add(outlines, parent, issued))
    for outlines, parent, section in batches:
        if parent is None:
            with change.writing_to(draft) as writer:
                writer.add(outlines, None, issued, section and one_line(section, "section"))
    nodes = [node for batch in batches for node in walk_all(batch.outlines)]
    change.write_each(draft, {node.token: node for node in nodes}, _check_its_state)
    days = {node.token: node.original.defer if node.original else node.defer for node in nodes}
    change.write_each(draft, days, _keep_it_deferred)
    originals = {node.token: node.original for node in nodes if node.original}
    change.write_each(draft, originals, _keep_it_repeating)


def _check_its_state(_: TaskWriter, written: Task, outline: Outline) -> None:
    are_both_unfinished = written.state in UNFINISHED and outline.state in UNFINISHED
    if written.state != outline.state and not are_both_unfinished:
        raise Refused(f"“{shortened(outline.title)}” would count as {written.state} there", "Reword it.")


def _keep_it_deferred(writer: TaskWriter, task: Task, day: str | None) -> None:
    """A task that has moved says it again where its new form does not read the old one's way."""
    if day and task.defer != day:
        writer.set_defer(task, day)


def _keep_it_repeating(writer: TaskWriter, task: Task, original: Task) -> None:
    if original.every and not task.every and (rule := read_rule(original.every)):
        writer.set_every(task, rule)


def schedule_in_words(task: Task) -> list[str]:
    said = []
    if task.due:
        said.append(f"due {with_weekday(task.due)}")
    if task.defer:
        said.append(f"deferred until {with_weekday(task.defer)}")
    if task.every:
        said.append(f"every {task.every.removeprefix('every ')}")
    return said
