"""From lines to tasks: which items are tasks, what belongs to each, and how they are related."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from workspace_todo.errors import Refused
from workspace_todo.formats.core.conflicts import conflict_at
from workspace_todo.formats.core.fields import LINK_KINDS, link_targets
from workspace_todo.formats.core.handles import as_windows_1252, assign_handles
from workspace_todo.formats.core.inline import STRIKE, unescape
from workspace_todo.formats.core.item_reader import attach_notes, closing_strike, read_task
from workspace_todo.formats.core.wrapping import wrapped_lines
from workspace_todo.formats.markdown.blocks import Blocks, Form, ListItem, read_blocks
from workspace_todo.model import MAX_DEPTH, Problem, Task, children_by_parent, family_of
from workspace_todo.system.text.encoding import has_undecoded_bytes

# A hand-written meta-TODO lists its repos this way.
_LINK_TO_A_TODO = (
    r"(?i)(?:\S{1,60}+(?<=[:*]) |\S{1,60}+ [-–—] )?\*{0,2}\[[^\]]{0,200}+\]\([^()]{1,300}/(?:TODO|TASKS)\.md>?\)"
)


@dataclass(eq=False, repr=False)
class Document:
    """A file's tasks, each with the item that it was read from."""

    blocks: Blocks
    tasks: list[Task] = field(default_factory=list)
    items: dict[Task, ListItem] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    uncounted: int = 0
    """Bullets that are neither a task nor part of one."""
    marks_start: bool = True
    """Whether the file has a way to say that a task is in progress."""
    is_generated: bool = False
    form: Form = Form.BULLET
    """How a new task is written in it."""

    @property
    def inferred(self) -> bool:
        return any(task.inferred for task in self.tasks)

    @property
    def is_boxless(self) -> bool:
        """It has tasks, and they have no boxes."""
        return bool(self.tasks) and not self.items[self.tasks[0]].has_box

    @cached_property
    def by_key(self) -> dict[str, Task]:
        return {task.key: task for task in self.tasks}

    @cached_property
    def children(self) -> dict[str | None, list[Task]]:
        return children_by_parent(self.tasks)

    @cached_property
    def row_numbers(self) -> dict[tuple[str | None, str], list[int]]:
        """The lines of the relationship rows, by the id and the kind of link that they are for."""
        numbers: dict[tuple[str | None, str], list[int]] = {}
        for number, row in self.blocks.relationship_rows.items():
            numbers.setdefault((row[1], row[2]), []).append(number)
        return numbers

    @cached_property
    def highest_numbers(self) -> dict[str, int]:
        ids = [item.head["id"] for item in self.items.values() if item.head["id"]]
        # A relationship row outlives its task, and a new task with that id would inherit its links.
        ids += [row[1] for row in self.blocks.relationship_rows.values()]
        highest: dict[str, int] = {}
        for task_id in ids:
            above = ""
            for part in task_id.split(".", MAX_DEPTH):
                if part.isascii() and part.isdigit() and len(part) <= 18:
                    highest[above] = max(int(part), highest.get(above, 0))
                above = f"{above}.{part}" if above else part
        return highest

    def family(self, task: Task) -> list[Task]:
        return family_of(task, self.children)

    def following(self, task: Task) -> Task | None:
        """The next task in the file."""
        position = bisect_right(self.tasks, task.line, key=lambda other: other.line)
        return self.tasks[position] if position < len(self.tasks) else None


Chooser = Callable[[list[str], Blocks], tuple[Blocks, list[ListItem]]]
"""Says which items are tasks. It may add items to the blocks, or read the lines anew."""


def scan(lines: list[str], repo: str = "", choose: Chooser | None = None, *, whole_titles: bool = False) -> Document:
    """By default as a list, each task with its first line for its title. Handles are derived from that reading."""
    blocks = read_blocks(lines)
    document = document_of(*(choose or list_items)(lines, blocks), repo, whole_titles=whole_titles)
    garbled = has_undecoded_bytes("".join(lines))
    forms = {item.form for item in document.items.values() if item.head["box"] is None}
    if garbled or blocks.has_obsidian_comment or (choose and Form.BULLET in forms and _is_no_plain_list(document)):
        # Links store handles, and the format derives them from a plainer reading: all Windows-1252, and `%%` as text.
        plainer = [as_windows_1252(line) for line in lines] if garbled else lines
        as_list = list_items(plainer, read_blocks(plainer, obsidian_comments=False), obsidian_comments=False)
        _take_handles(document, document_of(*as_list, repo))
    _check_file(document, lines)
    document.problems.sort()
    return document


def _is_no_plain_list(document: Document) -> bool:
    return bool(document.uncounted) or any(
        item.form is not Form.BULLET or item.parent for item in document.items.values()
    )


def _take_handles(document: Document, other: Document) -> None:
    by_line = {task.line: task.key for task in other.tasks if task.key != task.id}
    keys = {task.key: by_line.get(task.line, task.key) for task in document.tasks if task.key != task.id}
    if len(set(keys.values())) < len(keys):
        return
    for task in document.tasks:
        task.key = keys.get(task.key, task.key)
        task.parent = task.parent and keys.get(task.parent, task.parent)


def list_items(lines: list[str], blocks: Blocks, *, obsidian_comments: bool = True) -> tuple[Blocks, list[ListItem]]:
    """The boxes, or in a file with none the top-level bullets."""
    if boxes := [item for item in blocks.items if item.has_box and item.has_title]:
        return blocks, boxes
    return _infer(blocks, read_blocks(lines, indented_code=False, obsidian_comments=obsidian_comments))


def document_of(blocks: Blocks, chosen: list[ListItem], repo: str, *, whole_titles: bool = False) -> Document:
    """`chosen` are those of the blocks' items that are tasks, in order."""
    document = Document(blocks)
    tasks, handle_titles = {}, {}
    for item in chosen:
        if whole_titles and item.body and item.body[0][2] == "wrap":
            item.wraps = wrapped_lines(item)
        task, handle_title = read_task(item, repo, document.problems)
        tasks[item], handle_titles[task] = task, handle_title
    document.tasks = list(tasks.values())
    document.items = {task: item for item, task in tasks.items()}

    indented_under = _gather_notes(document, tasks)
    by_id = _index_ids(document)
    parents = _find_parents(document, by_id, indented_under)
    assign_handles(document.tasks, parents, handle_titles, lambda task: _line_under(task, document.items[task]))
    for task, parent in parents.items():
        task.parent = parent.key
    _attach_relationships(blocks, by_id)
    return document


def _line_under(task: Task, item: ListItem) -> tuple[str, ...]:
    """Its first note, as that is while titles are not joined."""
    if not item.wraps:
        return task.notes[:1]
    number, text = item.wraps[0]
    return (unescape("".join(text.rsplit(STRIKE, 1)) if number == closing_strike(item) else text),)


def highest_number(document: Document, parent_id: str) -> int:
    """The highest number in use directly under an id, or among the roots for an empty one."""
    return document.highest_numbers.get(parent_id, 0)


def _infer(blocks: Blocks, without_indented_code: Blocks) -> tuple[Blocks, list[ListItem]]:
    """The top-level bullets of a file with no box. Plain-text habit indents a whole list, so that is tried too."""
    for reading in (blocks, without_indented_code):
        chosen = [
            item
            for item in reading.items
            if item.parent is None
            and item.has_title
            and not ("](" in item.text and re.match(_LINK_TO_A_TODO, item.text))
        ]
        if chosen and all(item.head["box"] is None for item in chosen):
            return reading, chosen
    return blocks, []


def _gather_notes(document: Document, tasks: dict[ListItem, Task]) -> dict[Task, Task]:
    """Hand each line to the task it lies under. Returns each task's parent by indentation."""
    owners: dict[ListItem | None, Task] = {}
    indented_under = {}
    notes = defaultdict(list)
    for item in document.blocks.items:
        owner = owners.get(item.parent)
        if task := tasks.get(item):
            if owner:
                indented_under[task] = owner
            owner = task
        elif owner is None:
            document.uncounted += item.head["box"] is None and item.has_title
            continue
        elif item.has_title:
            notes[owner].append((item.line, item.head.string[item.head.end("gap") :].strip(), "text"))
        owners[item] = owner
        if item.body:
            closing = closing_strike(item)
            notes[owner] += [
                (number, "".join(text.rsplit(STRIKE, 1)) if number == closing else text, kind)
                for number, text, kind in item.body[len(item.wraps) :]
            ]
    for task, lines in notes.items():
        attach_notes(task, sorted(lines), document.problems)
    return indented_under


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
        for task in (task for task in holders[1:] if document.items[task].stated is None):
            message = f"the id {task_id} is also on line {first.line}"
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


def _check_file(document: Document, lines: list[str]) -> None:
    blocks, problems = document.blocks, document.problems
    if blocks.conflict:
        problems.append(conflict_at(blocks.conflict))
    if blocks.unclosed:
        message = "a code fence or comment is never closed, and hides the rest of the file"
        problems.append(Problem(blocks.unclosed, "unclosed", message, "Close it."))
    for number in blocks.quoted_boxes:
        message = "an open box in a callout or a quote is not counted as a task"
        problems.append(Problem(number, "quoted-box", message, "If it is one, move it out of the quote."))
    with_escapes = ((number, line) for number, line in enumerate(lines, 1) if "\x1b" in line)
    if coloured := next((number for number, line in with_escapes if "\x1b[" in line[:80]), None):
        message = "terminal colour codes were pasted here, and a task that starts with one is not recognised"
        problems.append(Problem(coloured, "colour-codes", message, "Take them out."))
    if not document.tasks and any(line.strip() for line in lines) and not _is_empty_list(blocks, lines):
        problems.append(Problem(1, "no-tasks", "no task was recognised", "Write tasks as `- [ ] title`."))


def _is_empty_list(blocks: Blocks, lines: list[str]) -> bool:
    """Whether the file has a Tasks heading with nothing under it, as ai-todo and `wtodo init` leave one."""
    heading = next((heading for heading in blocks.headings if heading.title == "Tasks"), None)
    if heading is None:
        return False
    following = next((line for line in lines[heading.last_line :] if line.strip()), "---")
    return following.startswith(("---", "<!--", "#" * heading.level + " "))
