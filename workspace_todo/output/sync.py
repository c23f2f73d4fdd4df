"""`sync`: what became of the copies of issues, and whether the index was up to date."""

from dataclasses import dataclass

from workspace_todo.model import Task
from workspace_todo.operations.sync import index_revision, sync_workspace
from workspace_todo.operations.sync_issues import IssueSync, sync_issues, unblocked_since
from workspace_todo.output.common.page import Page, short_path
from workspace_todo.output.common.view import Data, View
from workspace_todo.output.sync_issues import add_issue_syncs, issue_sync_data
from workspace_todo.tasks.task_set import TaskSet


@dataclass
class SyncView(View):
    file: str
    was_stale: bool
    only_checked: bool
    cwd: str
    issues: list[IssueSync]
    unblocked: list[Task]

    def data(self) -> Data:
        return {
            "file": self.file,
            "stale": self.was_stale,
            "issues": [issue_sync_data(sync) for sync in self.issues],
            "unblocked": [task.ref for task in self.unblocked],
        }

    def page(self) -> Page:
        if not self.was_stale:
            verdict = "is up to date"
        elif self.only_checked:
            verdict = "is out of date. Run `wtodo sync`"
        else:
            verdict = "was rewritten"
        page = Page()
        add_issue_syncs(page, self.issues, self.unblocked)
        return page.line(f"The index in {short_path(self.file, self.cwd)} {verdict}.")

    def fails(self, *, strict: bool) -> bool:
        return (self.was_stale and self.only_checked) or any(sync.error for sync in self.issues)


def synced(task_set: TaskSet, *, only_check: bool) -> SyncView:
    """Refresh the copies of issues and rewrite the index, or only find out whether the index needs that."""
    context = task_set.context
    context.workspace.require_config()
    issues: list[IssueSync] = []
    unblocked: list[Task] = []
    if not only_check:
        blocked = task_set.dependencies.blocked_tasks
        if issues := sync_issues(task_set, context.workspace.repos):
            task_set = TaskSet(context)
            unblocked = unblocked_since(blocked, task_set)
    task_set.files()  # for its warnings
    was_stale = index_revision(context) is not None if only_check else sync_workspace(context)
    return SyncView(context.workspace.inbox.main_path(), was_stale, only_check, context.cwd, issues, unblocked)
