import click

from workspace_todo.board.board import Board
from workspace_todo.changes.apply import apply
from workspace_todo.cli.app import App, command
from workspace_todo.doctor.integrations import examine_integrations
from workspace_todo.doctor.workspace import Finding, examine
from workspace_todo.operations.renumber import links_to_renumbered, repair_duplicate_ids
from workspace_todo.operations.sync import sync_workspace
from workspace_todo.render.page import BAD, GOOD, QUIET, Page, counted
from workspace_todo.render.tasklist import short_path


@command("doctor", "wtodo doctor", "wtodo doctor --fix")
@click.option("--fix", is_flag=True, help="Renumber duplicate ids and refresh the index. It deletes nothing.")
def doctor(app: App, fix: bool) -> None:
    """Find what is wrong, with a remedy for each finding.

    It exits 1 if there is a problem. A mere remark does that only with --strict.
    """
    board = app.board
    fixed: list[str] = []
    if fix:
        renumbered = apply(app.context, repair_duplicate_ids).steps
        fixed += [f"{step.task.ref} is the new id of “{step.task.title}”, which {step.remark}" for step in renumbered]
        if sync_workspace(app.context, add_index=False):
            fixed.append("refreshed the index")
        board = Board(app.context)
    findings = [*examine(board), *links_to_renumbered(board), *examine_integrations(app.workspace)]
    app.status = int(any(app.strict or not finding.minor for finding in findings))
    app.emit(
        lambda: {"findings": [finding._asdict() for finding in findings], "fixed": fixed},
        lambda: _page(findings, fixed, app.context.cwd),
    )


def _page(findings: list[Finding], fixed: list[str], cwd: str) -> Page:
    page = Page()
    for repair in fixed:
        page.line(("fixed: ", GOOD), repair)
    for finding in sorted(findings, key=lambda finding: finding.minor):
        label = ("remark: ", QUIET) if finding.minor else ("problem: ", BAD)
        page.line((f"{short_path(finding.file, cwd)}:{finding.line}: ", "bold"), label, f"{finding.message}.")
        page.line((finding.remedy, QUIET), indent=2)
    problems = sum(not finding.minor for finding in findings)
    return page.line(f"{counted(problems, 'problem')}." if problems else ("No problems.", GOOD))
