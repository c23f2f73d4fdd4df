import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.completion import complete_repo
from workspace_todo.cli.options import repos_option
from workspace_todo.operations.verify import accept, compare
from workspace_todo.output.page import GOOD, NOTICE, QUIET, REF, Page, counted
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.tasks.query import repos_in_scope


@command("verify", "wtodo verify", 'wtodo verify GoProX --accept "Reordered by hand"')
@click.argument("names", metavar="[REPO]...", nargs=-1, shell_complete=complete_repo)
@repos_option
@click.option("--accept", "reason", metavar="REASON", help="Take the files as they are now, and log why.")
def verify(app: App, names: tuple[str, ...], repos: tuple[str, ...], reason: str | None) -> None:
    """Show what changed outside wtodo since its last write.

    Hand edits are welcome, so it exits 1 only for a repo with `protect = true`. There, writes stop
    until the change is accepted.
    """
    scope = repos_in_scope(app.context, names + repos)
    accepted = reason is not None
    diffs = compare(app.task_set, scope) if reason is None else accept(app.context, scope, reason)
    app.status = int(not accepted and any(diff and (file.repo.protect or app.strict) for file, diff in diffs.items()))
    rows = [
        {"name": file.repo.name, "file": file.path, "changed": bool(diff), "diff": diff, "protected": file.repo.protect}
        for file, diff in diffs.items()
    ]
    app.emit(lambda: {"repos": rows, "accepted": accepted}, lambda: _page(diffs, accepted))


def _page(diffs: dict[TaskFile, str | None], accepted: bool) -> Page:
    page = Page()
    for file, diff in diffs.items():
        if diff:
            stopped = ", so writes are stopped until `wtodo verify --accept REASON`" * file.repo.protect
            verdict = (" accepted", GOOD) if accepted else (f" was changed outside wtodo{stopped}", NOTICE)
            page.line((file.repo.name, REF), verdict).diff(diff).gap()
    same, unknown = (sum(diff == wanted for diff in diffs.values()) for wanted in ("", None))
    page.line(f"{counted(same, 'file')} as wtodo left {'it' if same == 1 else 'them'}.")
    if unknown and not accepted:
        page.line((f"{counted(unknown, 'file')} that wtodo has not written yet, with nothing to compare.", QUIET))
    return page
