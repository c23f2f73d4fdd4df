"""Which reader takes which file, and which writer which task. Each is loaded when it is first needed."""

import os
from datetime import date
from importlib import import_module
from itertools import islice, takewhile
from typing import TYPE_CHECKING, Any, NamedTuple

from workspace_todo.formats.core.assembly import handles_without_days
from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.foreign import foreign_kind
from workspace_todo.formats.core.form import Trust
from workspace_todo.formats.core.inline import STRIKE
from workspace_todo.formats.core.items import Blocks
from workspace_todo.formats.markdown import reader as markdown
from workspace_todo.model import Problem, Task

if TYPE_CHECKING:
    from workspace_todo.formats.core.writer import TaskWriter


class FileFormat(NamedTuple):
    reader: str
    """As `module:function`. It takes the lines and the repo's name, and returns None for a file of another format."""
    ending: str | None = None
    """How the name of a TODO file in this format ends."""


FORMATS = {
    "org": FileFormat("org.reader:read_org", ending=".org"),
    "todo.txt": FileFormat("todotxt.reader:read_if_todo_txt", ending="todo.txt"),
    "done.txt": FileFormat("todotxt.reader:read_todo_txt"),
    "plan": FileFormat("plans.reader:read_plan"),
    "readme": FileFormat("inferred.readme:read_readme"),
}
"""Any other file is read as Markdown."""
_PLAIN_SUFFIXES = ("", ".txt", ".text", ".rst")


def read_todo_file(name: str, lines: list[str], repo: str, trust: Trust = Trust.LINES) -> Document:
    """Read a file in the format that its name suggests. `name` is without the folder."""
    for format_name, file_format in FORMATS.items():
        if file_format.ending and name.lower().endswith(file_format.ending):
            document = read_as(format_name, lines, repo, trust)
            break
    else:
        document = read_markdown(lines, repo, trust)
    document.blocks.is_plain_text = _is_plain_text(name, lines, document)
    if document.form.is_plain_text and foreign_kind(name, lines, document):
        return _without_plain_lines(lines, repo)
    return document


def _without_plain_lines(lines: list[str], repo: str) -> Document:
    """The lines of data or of code are no tasks."""
    document = markdown.scan(lines, repo)
    if document.tasks:
        message = "plain lines are not counted, since they look like data or code"
        remedy = "Write those that are tasks as `- [ ] title`."
        document.problems.insert(0, Problem(1, "not-counted", message, remedy))
    return document


def _is_plain_text(name: str, lines: list[str], document: Document) -> bool:
    if not document.form.is_markdown or os.path.splitext(name)[1].lower() not in _PLAIN_SUFFIXES:
        return False
    has_a_heading = any(lines[heading.line - 1].startswith("#") for heading in document.blocks.headings)
    return not (has_a_heading or any(item.text.startswith(STRIKE) for item in document.items.values()))


def read_as(format_name: str, lines: list[str], repo: str, trust: Trust = Trust.LINES, **options: object) -> Document:
    """Read a file in one of FORMATS, or as Markdown if its reader declines it. `options` are for that reader."""
    document: Document | None = _load(FORMATS[format_name].reader)(lines, repo, **options)
    return document or read_markdown(lines, repo, trust)


def read_markdown(lines: list[str], repo: str, trust: Trust) -> Document:
    """Its boxes are its tasks. `trust` says what else may be taken for one in a file that has no box."""
    if _is_a_kanban_board(lines):
        board: Document = _load("kanban.reader:read_board")(lines, repo)
        return board

    def infer(lines: list[str], repo: str, blocks: Blocks) -> Document:
        document: Document = _load("inferred.reader:read_inferred")(lines, repo, blocks, trust)
        return document

    return markdown.read_markdown(lines, repo, infer)


def _is_a_kanban_board(lines: list[str]) -> bool:
    if not lines or lines[0].rstrip() != "---":
        return False
    front_matter = takewhile(lambda line: line.rstrip() != "---", islice(lines, 1, None))
    return any(line.startswith("kanban-plugin:") for line in front_matter)


def former_keys(lines: list[str], tasks: list[Task], document: Document, source: str) -> dict[str, Task]:
    """A TODO file's tasks by the keys that earlier releases gave them. `document` is a fresh reading of its lines."""
    by_line = {task.line: task for task in tasks}
    prefix = f"{source}/" if source else ""
    undated = {prefix + key: by_line[line] for key, line in handles_without_days(document).items() if line in by_line}
    return undated if source else markdown.keys_as_a_list(lines, tasks) | undated


def writer_for(draft: Draft, task: Task | None, today: date) -> "TaskWriter":
    """The writer for a task's form. With no task, the one that adds new tasks to the file."""
    form = draft.document.items[task].form if task else draft.document.form
    writer: TaskWriter = _load(form.writer)(draft, today)
    return writer


def _load(name: str) -> Any:
    module, _, attribute = name.partition(":")
    return getattr(import_module(f"workspace_todo.formats.{module}"), attribute)
