"""From items to a document: what belongs to each task, what it is called, and how the tasks are related."""

from collections import defaultdict
from dataclasses import replace

from workspace_todo.errors import Refused
from workspace_todo.formats.core.conflicts import conflict_at
from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.fields import LINK_KINDS, link_targets
from workspace_todo.formats.core.form import Form
from workspace_todo.formats.core.handles import assign_handles, with_day
from workspace_todo.formats.core.inline import unescape, without_last_strike
from workspace_todo.formats.core.item_reader import attach_notes, closing_strike, read_task
from workspace_todo.formats.core.items import Blocks, BodyLine, Item
from workspace_todo.formats.core.wrapping import wrapped_lines
from workspace_todo.model import MAX_DEPTH, Problem, Task


def document_of(
    form: Form,
    blocks: Blocks,
    chosen: list[Item],
    repo: str,
    *,
    whole_titles: bool = False,
    rounds: dict[Item, str] | None = None,
) -> Document:
    """Make a task of each of `chosen`, which are among the blocks' items and in order.

    With `whole_titles`, a title that wraps takes in its further lines. Otherwise those are notes.
    In a form that repeats in place, `rounds` has what tells each repeating task's present round from its others.
    """
    document = Document(form, blocks)
    tasks, handle_titles = {}, document.handle_titles
    for item in chosen:
        if whole_titles and item.body and item.body[0].kind == "wrap":
            item.wraps = wrapped_lines(item)
        task, handle_title = read_task(item, repo, blocks.legend, document.problems)
        tasks[item], handle_titles[task] = task, handle_title
    document.tasks = list(tasks.values())
    document.items = {task: item for item, task in tasks.items()}

    indented_under = _gather_notes(document, tasks)
    by_id = _index_ids(document)
    parents = _find_parents(document, by_id, indented_under)
    _assign_handles(document, parents, rounds or {})
    for task, parent in parents.items():
        task.parent = parent.key
    _attach_relationships(blocks, by_id)
    return document


def _assign_handles(document: Document, parents: dict[Task, Task], rounds: dict[Item, str]) -> None:
    titles = document.handle_titles
    days = {task: task.planned for task in document.tasks if task.every and task.planned}
    if document.form.repeats_in_place:
        # Such a round has no twin, and must not have the last one's handle either.
        days |= {task: rounds[item] for task, item in document.items.items() if item in rounds}
        titles = {task: with_day(title, days.get(task)) for task, title in titles.items()}
        days = {}
    for task, parent in parents.items():
        if parent in days:
            days.setdefault(task, days[parent])
    assign_handles(document.tasks, parents, titles, lambda task: _line_under(task, document.items[task]), days)


def handles_without_days(document: Document) -> dict[str, int]:
    """The line of each task by the handle that it had up to version 1.1, where no round's day counted."""
    copies = {task: replace(task, key="") for task in document.tasks}
    for task, copy in copies.items():
        if task.key == task.id:
            copy.key = task.key
    parents = {copy: copies[document.by_key[task.parent]] for task, copy in copies.items() if task.parent}
    titles = {copy: document.handle_titles[task] for task, copy in copies.items()}
    items = {copy: document.items[task] for task, copy in copies.items()}
    assign_handles(list(copies.values()), parents, titles, lambda copy: _line_under(copy, items[copy]))
    return {copy.key: copy.line for copy in copies.values()}


def _line_under(task: Task, item: Item) -> tuple[str, ...]:
    """What its first note would be if titles did not wrap. The handles of identical twins depend on that."""
    if not item.wraps:
        return task.notes[:1]
    number, text = item.wraps[0]
    if number == closing_strike(item):
        text = without_last_strike(text)
    return (unescape(text),)


def _gather_notes(document: Document, tasks: dict[Item, Task]) -> dict[Task, Task]:
    """Hand each line to the task it lies under. Returns each task's parent by indentation."""
    owners: dict[Item | None, Task] = {}
    indented_under = {}
    notes = defaultdict(list)
    for item in document.blocks.items:
        owner = owners.get(item.parent)
        if task := tasks.get(item):
            if owner:
                indented_under[task] = owner
            owner = task
        elif owner is None:
            if item.has_title and not item.has_box:
                document.uncounted += 1
            continue
        elif item.has_title:
            notes[owner].append(BodyLine(item.line, item.head.string[item.head.end("gap") :].strip(), "text"))
        owners[item] = owner
        if item.body:
            notes[owner] += _body_after_the_title(item)
    for task, lines in notes.items():
        attach_notes(task, sorted(lines), document.problems)
    return indented_under


def _body_after_the_title(item: Item) -> list[BodyLine]:
    body = item.body[len(item.wraps) :]
    closing = closing_strike(item)
    return [line._replace(text=without_last_strike(line.text)) if line.number == closing else line for line in body]


def _index_ids(document: Document) -> dict[str, list[Task]]:
    by_id: dict[str, list[Task]] = {}
    for task in document.tasks:
        if task.id:
            by_id.setdefault(task.id, []).append(task)
    for task_id, holders in by_id.items():
        first = holders[0]
        if len(holders) == 1:
            first.key = task_id
            continue
        message = f"the id {task_id} is also on line {first.line}"
        for task in holders[1:]:
            can_be_renumbered = document.items[task].stated is None
            if can_be_renumbered:
                document.problems.append(Problem(task.line, "duplicate-id", message, "Run `wtodo doctor --fix`."))
    return by_id


def _find_parents(
    document: Document, by_id: dict[str, list[Task]], indented_under: dict[Task, Task]
) -> dict[Task, Task]:
    parents = {}
    nearest_above: dict[str, Task] = {}
    for task, item in document.items.items():
        if not (task_id := item.head["id"]):
            if task in indented_under:
                parents[task] = indented_under[task]
            continue
        nearest_above[task_id] = task
        if "." not in task_id:
            continue
        if task_id.count(".") >= MAX_DEPTH:
            raise Refused(f"the id on line {task.line} is over {MAX_DEPTH} levels deep", "Flatten the list.")
        ancestor = parent_id = task_id.rpartition(".")[0]
        while ancestor and not (ancestor in by_id and document.items[by_id[ancestor][0]].head["id"]):
            ancestor = ancestor.rpartition(".")[0]
        if ancestor:
            parents[task] = nearest_above.get(ancestor, by_id[ancestor][0])
        if ancestor != parent_id and task.unfinished:
            message = f"subtask {task_id} has no parent {parent_id}"
            document.problems.append(Problem(task.line, "orphan", message, "Restore the parent, or change the id."))
    return parents


def _attach_relationships(blocks: Blocks, by_id: dict[str, list[Task]]) -> None:
    links: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for row in blocks.relationship_rows.values():
        if row[2] in LINK_KINDS and row[1] in by_id:
            links[row[1]] += [(row[2], target) for target in link_targets(",".join(row[3].split()))]
    for task_id, found in links.items():
        task = by_id[task_id][0]
        task.links = tuple(dict.fromkeys([*task.links, *found]))


def problems_of_any_text(lines: list[str], blocks: Blocks) -> list[Problem]:
    """What can hide tasks in a file of any format."""
    problems = []
    if blocks.conflict:
        problems.append(conflict_at(blocks.conflict))
    for number, line in enumerate(lines, 1):
        if "\x1b" in line and "\x1b[" in line[:80]:
            message = "terminal colour codes were pasted here, and a task that starts with one is not recognised"
            problems.append(Problem(number, "colour-codes", message, "Take them out."))
            break
    return problems
