import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.triage_questions import ask_about_the_unsure
from workspace_todo.cli.writing import write_options
from workspace_todo.errors import UsageError
from workspace_todo.operations.triage import propose
from workspace_todo.output.triage import ProposalsView, triaged


@command("triage", "wtodo triage", "wtodo triage --apply")
@click.option("--apply", "applying", is_flag=True, help="Move the sure ones, and on a terminal ask about the rest.")
@write_options
def triage(app: App, applying: bool, dry_run: bool, commit: bool | None) -> None:
    """Propose a repo for each task in the inbox.

    A goal that spans repos stays. One `undo` takes back all the moves.
    """
    if not applying:
        if dry_run or commit is not None:
            raise UsageError("--dry-run and --commit go with --apply", "Without it, triage only proposes.")
        app.show(ProposalsView(app.task_set, propose(app.task_set)))
        return
    app.workspace.require_config()
    proposals = propose(app.task_set)
    if app.may_ask and not app.as_json:
        proposals = ask_about_the_unsure(app, proposals)
    app.show(triaged(app.context, proposals, dry_run=dry_run, commit=commit))
