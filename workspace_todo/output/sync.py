"""`sync`: whether the index was up to date."""

from dataclasses import dataclass

from workspace_todo.operations.sync import index_revision, sync_workspace
from workspace_todo.output.common.page import Page, short_path
from workspace_todo.output.common.view import Data, View
from workspace_todo.tasks.task_set import TaskSet


@dataclass
class SyncView(View):
    file: str
    was_stale: bool
    only_checked: bool
    cwd: str

    def data(self) -> Data:
        return {"file": self.file, "stale": self.was_stale}

    def page(self) -> Page:
        if not self.was_stale:
            verdict = "is up to date"
        elif self.only_checked:
            verdict = "is out of date. Run `wtodo sync`"
        else:
            verdict = "was rewritten"
        return Page().line(f"The index in {short_path(self.file, self.cwd)} {verdict}.")

    def fails(self, *, strict: bool) -> bool:
        return self.was_stale and self.only_checked


def synced(task_set: TaskSet, *, only_check: bool) -> SyncView:
    """Rewrite the index, or only find out whether it needs that."""
    context = task_set.context
    context.workspace.require_config()
    task_set.files()  # for its warnings
    was_stale = index_revision(context) is not None if only_check else sync_workspace(context)
    return SyncView(context.workspace.inbox.main_path(), was_stale, only_check, context.cwd)
