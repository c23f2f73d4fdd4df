from workspace_todo.cli.app import App, command
from workspace_todo.cli.writing import write_options
from workspace_todo.operations.transaction.undo import undo as undo_last
from workspace_todo.output.changes import outcome_data, outcome_page
from workspace_todo.output.page import GOOD, QUIET, REF, Page, Table
from workspace_todo.output.tasklist import short_path


@command("undo", "wtodo undo", "wtodo undo --dry-run")
@write_options
def undo(app: App, dry_run: bool, commit: bool | None) -> None:
    """Take back your last change; repeat it to go further.

    That is the last change of this session or, with no session, of this agent. It declines if the same
    lines have changed since.
    """
    events, outcome = undo_last(app.context, dry_run=dry_run, commit=commit)
    undone = [{"ref": event.ref, "action": event.action, "title": event.title} for event in events]

    def view() -> Page:
        page = Page().table(Table([(f"undid {e['action']}", GOOD), (e["ref"], REF), e["title"]] for e in undone))
        if outcome.files:
            page.line((f"in {', '.join(short_path(path, app.context.cwd) for path in outcome.files)}", QUIET))
        return outcome_page(outcome._replace(effects=[]), page)

    app.emit(lambda: outcome_data(outcome) | {"undone": undone}, view)
