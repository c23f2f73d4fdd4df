"""The writer for a task's form."""

from datetime import date

from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.inferred.headed.writer import HeadingWriter
from workspace_todo.formats.inferred.row_writer import RowWriter
from workspace_todo.formats.inferred.writer import MarkedWriter
from workspace_todo.formats.markdown.blocks import Form
from workspace_todo.formats.markdown.writer import TaskWriter
from workspace_todo.formats.org.writer import OrgWriter
from workspace_todo.formats.plans.writer import PlanWriter
from workspace_todo.formats.todotxt.writer import TodoTxtWriter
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
