import sys

import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.writing import write_options
from workspace_todo.errors import NotFound, UsageError
from workspace_todo.operations.routing.obstacles import obstacle_in
from workspace_todo.operations.transaction.apply import apply
from workspace_todo.operations.transaction.change import Change
from workspace_todo.operations.triage import Proposal, carry_out, propose
from workspace_todo.output.changes import outcome_data, outcome_page
from workspace_todo.output.data import tasks_data
from workspace_todo.output.page import Page, counted
from workspace_todo.output.routes import proposal_data, proposals_page

_EMPTY = "The inbox is empty."


@command("triage", "wtodo triage", "wtodo triage --apply")
@click.option("--apply", "applying", is_flag=True, help="Move the sure ones, and on a terminal ask about the rest.")
@write_options
def triage(app: App, applying: bool, dry_run: bool, commit: bool | None) -> None:
    """Propose a repo for each task in the inbox.

    A goal that spans repos stays. One `undo` takes back all the moves.
    """
    if applying:
        _apply(app, dry_run=dry_run, commit=commit)
    elif dry_run or commit is not None:
        raise UsageError("--dry-run and --commit go with --apply", "Without it, triage only proposes.")
    else:
        _show(app)


def _show(app: App) -> None:
    proposals = propose(app.task_set)
    tasks = [proposal.task for proposal in proposals]
    app.emit(
        lambda: {"routes": list(map(proposal_data, proposals)), "tasks": tasks_data(app.task_set, tasks)},
        lambda: proposals_page(proposals) if proposals else Page().line(_EMPTY),
    )
    if sure := sum(proposal.route.repo is not None for proposal in proposals):
        app.hint(f"`wtodo triage --apply` moves {counted(sure, 'task')}.")


def _apply(app: App, *, dry_run: bool, commit: bool | None) -> None:
    app.workspace.require_config()
    wanted = results = propose(app.task_set)
    if not app.as_json and sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
        wanted = _ask_about_the_rest(app, wanted)

    def operation(change: Change) -> None:
        nonlocal results
        results = carry_out(change, wanted)

    outcome = apply(app.context, operation, dry_run=dry_run, commit=commit)
    left = [proposal for proposal in results if proposal.route.repo is None]
    app.emit(
        lambda: {"routes": list(map(proposal_data, results)), **outcome_data(outcome)},
        lambda: outcome_page(outcome, proposals_page(left)) if results else Page().line(_EMPTY),
    )


def _ask_about_the_rest(app: App, proposals: list[Proposal]) -> list[Proposal]:
    unsure = [proposal for proposal in proposals if proposal.route.repo is None and not proposal.stays]
    if not unsure or not app.workspace.members:
        return proposals
    app.hint("Answer with a number or a repo. Enter leaves the task, Ctrl-D leaves the rest, Ctrl-C moves nothing.")
    chosen = {}
    for number, proposal in enumerate(unsure, 1):
        app.hint("")
        app.hint(f"[{number}/{len(unsure)}] {proposal.task.ref}  {proposal.task.title}  ({proposal.route.reason})")
        try:
            if repo := _ask(app, proposal.route.candidates):
                chosen[proposal] = proposal.to(repo, "you chose it")
        except EOFError:
            app.hint("")
            break
    app.hint("")
    return [chosen.get(proposal, proposal) for proposal in proposals]


def _ask(app: App, candidates: tuple[str, ...]) -> str | None:
    choices = {str(number): name for number, name in enumerate(candidates, 1)}
    menu = "".join(f" [{number}] {name}" for number, name in choices.items())
    while True:
        click.echo(f"Move to{menu}? ", nl=False, err=True)
        if not (line := sys.stdin.buffer.readline()):
            raise EOFError
        if not (answer := line.decode(sys.stdin.encoding, "replace").strip()):
            return None
        try:
            repo = app.context.repo(choices.get(answer, answer))
        except NotFound as error:
            app.hint(str(error))
            continue
        if obstacle := obstacle_in(app.task_set, repo):
            app.hint(f"{obstacle}. Choose another repo, or leave the task for now.")
            continue
        return None if repo is app.workspace.inbox else repo.name
