"""The writer for a task's form."""

from datetime import date

from workspace_todo.formats.forms.writing.headings import HeadingWriter
from workspace_todo.formats.forms.writing.marked import MarkedWriter
from workspace_todo.formats.forms.writing.org import OrgWriter
from workspace_todo.formats.forms.writing.plans import PlanWriter
from workspace_todo.formats.forms.writing.rows import RowWriter
from workspace_todo.formats.forms.writing.todotxt import TodoTxtWriter
from workspace_todo.formats.forms.writing.writer import TaskWriter
from workspace_todo.formats.todofile.blocks import Form
from workspace_todo.formats.todofile.draft import Draft
from workspace_todo.model import Task


def writer_for(draft: Draft, task: Task | None, today: date) -> TaskWriter:
    """With no task, the one that adds new tasks to the file. Each is imported only for a file that needs it."""
    document = draft.document
    match document.items[task].form if task else document.form:
        case Form.BULLET | Form.LINE if not document.is_boxless:
            return TaskWriter(draft, today)
        case Form.BULLET | Form.LINE:
            return MarkedWriter(draft, today)
        case Form.HEADING:
            return HeadingWriter(draft, today)
        case Form.ROW:
            return RowWriter(draft, today)
        case Form.TODO_TXT:
            return TodoTxtWriter(draft, today)
        case Form.ORG:
            return OrgWriter(draft, today)
        case _:
            return PlanWriter(draft, today)
