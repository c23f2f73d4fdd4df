"""`checkpoint`: what was saved, and how much was forgotten."""

from dataclasses import dataclass

from workspace_todo.operations.memory import forgetting
from workspace_todo.operations.memory.checkpointing import Notes, Saved, save_checkpoint
from workspace_todo.output.common.page import GOOD, QUIET, REF, Page, Row, Table, short_path
from workspace_todo.output.common.task_json import tasks_data
from workspace_todo.output.common.task_rows import title_span
from workspace_todo.output.common.view import Data, View
from workspace_todo.workspace.context import Context


@dataclass
class CheckpointView(View):
    saved: Saved | None
    """None if the caller only wanted to forget."""
    forgotten: int | None
    """How many things were dropped. None if the caller did not ask for that."""

    def data(self) -> Data:
        saved = self.saved
        return {
            "tasks": tasks_data(saved.task_set, saved.tasks) if saved else [],
            "files": saved.files if saved else [],
            "forgotten": self.forgotten or 0,
        }

    def page(self) -> Page:
        page = _saved_page(self.saved) if self.saved else Page()
        if self.forgotten is not None:
            what = f"  {self.forgotten} of the sentences, commands and items that the hooks had kept"
            page.line(("forgot", GOOD), what)
        return page


def checkpointed(context: Context, notes: Notes, forget: str | None) -> CheckpointView:
    """Drop whatever holds the text `forget`, and then save the notes. With `forget` alone, nothing is saved."""
    if forget is None:
        return CheckpointView(save_checkpoint(context, notes), None)
    forgotten = forgetting.forget(context, forget)
    saved = save_checkpoint(context, notes) if any(notes) else None
    return CheckpointView(saved, forgotten)


def _saved_page(saved: Saved) -> Page:
    rows: list[Row] = [[("checkpoint", GOOD), (task.ref, REF), title_span(task)] for task in saved.tasks]
    page = Page().table(Table(rows))
    if not saved.tasks:
        page.line(("checkpoint", GOOD), "  with no active task")
    cwd = saved.task_set.context.cwd
    markdown_files = [short_path(path, cwd) for path in saved.files if not path.endswith(".json")]
    if markdown_files:
        page.line((f"in {', '.join(markdown_files)}", QUIET))
    return page
