"""Reading a TODO file in whichever form it has."""

from workspace_todo.formats.core.document import Document, scan
from workspace_todo.formats.core.foreign import foreign_kind
from workspace_todo.formats.core.form import Trust
from workspace_todo.formats.markdown.blocks import Form
from workspace_todo.formats.markdown.reader import read_markdown
from workspace_todo.formats.org.reader import read_org
from workspace_todo.formats.todotxt.reader import is_todo_txt, read_todo_txt
from workspace_todo.model import Task


def read_todo_file(name: str, lines: list[str], repo: str, trust: Trust = Trust.LINES) -> Document:
    """`name` is the file's, without its folder."""
    if name.lower().endswith(".org"):
        return read_org(lines, repo)
    if name.lower().endswith("todo.txt") and is_todo_txt(lines):
        return read_todo_txt(lines, repo)
    document = read_markdown(lines, repo, trust)
    if document.form is Form.LINE and foreign_kind(name, lines, document):
        return scan(lines, repo)  # the lines of data or of code are no tasks
    return document


def keys_as_a_list(lines: list[str], tasks: list[Task]) -> dict[str, Task]:
    """Version 1.0 read every file as a list. Each key of that reading, with the task that now holds its line."""
    holders = {number: task for task in tasks for number in (*range(task.line, task.end + 1), *task.note_lines)}
    return {old.key: holders[old.line] for old in scan(lines).tasks if old.line in holders}
