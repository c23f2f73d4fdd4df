"""The part of `sync` that tells what became of each repo's copy of its issues."""

from workspace_todo.model import Task
from workspace_todo.operations.sync_issues import IssueSync
from workspace_todo.output.common.page import BAD, GOOD, QUIET, REF, Page, Row, Table
from workspace_todo.output.common.task_rows import title_span
from workspace_todo.output.common.view import Data
from workspace_todo.sources.forges.issue import ISSUES, PULLS
from workspace_todo.system.text.quoting import counted


def issue_sync_data(sync: IssueSync) -> Data:
    done = sync.refreshed
    return {
        "repo": sync.repo,
        "url": done.url if done else None,
        "open_issues": done.open_counts[ISSUES] if done else None,
        "open_pulls": done.open_counts[PULLS] if done else None,
        "changed": done.changed if done else None,
        "cut": done.is_cut if done else None,
        "error": sync.error,
        "skipped": sync.skipped,
    }


def add_issue_syncs(page: Page, syncs: list[IssueSync], unblocked: list[Task]) -> None:
    if syncs:
        page.table(Table([_row(sync) for sync in syncs]))
    if unblocked:
        page.table(Table([[("unblocked", GOOD), (task.ref, REF), title_span(task)] for task in unblocked]))


def _row(sync: IssueSync) -> Row:
    if sync.error:
        return [(sync.repo, REF), [("not synced: ", BAD), (sync.error, "")]]
    if not (done := sync.refreshed):
        return [(sync.repo, REF), (f"skipped: {sync.skipped}", QUIET)]
    counts = f"{counted(done.open_counts[ISSUES], 'issue')} and {counted(done.open_counts[PULLS], 'pull request')} open"
    news = f"{done.changed:,} new or changed" if done.changed else "nothing new"
    if done.is_cut:
        news += "; older closed ones are left out"
    return [(sync.repo, REF), [(f"{counts}, {news}", ""), (f"  {done.url}", QUIET)]]
