import click

from workspace_todo.cli.app import App, command
from workspace_todo.output.doctor.examine import examine, repair
from workspace_todo.output.doctor.finding import Finding
from workspace_todo.output.page import BAD, GOOD, QUIET, Page, counted
from workspace_todo.output.tasklist import short_path


@command("doctor", "wtodo doctor", "wtodo doctor --fix")
@click.option(
    "--fix", is_flag=True, help="Mend duplicate ids, links to reworded tasks and the index. It deletes nothing."
)
def doctor(app: App, fix: bool) -> None:
    """Find what is wrong, with a remedy for each finding.

    It exits 1 if there is a problem. A mere remark does that only with --strict.
    """
    fixed = repair(app.context) if fix else []
    findings = examine(app.task_set)
    app.status = int(any(app.strict or not finding.minor for finding in findings))
    app.emit(
        lambda: {"findings": [finding._asdict() for finding in findings], "fixed": fixed},
        lambda: _page(findings, fixed, app.context.cwd),
    )


def _page(findings: list[Finding], fixed: list[str], cwd: str) -> Page:
    page = Page()
    for made in fixed:
        page.line(("fixed: ", GOOD), made)
    for finding in sorted(findings, key=lambda finding: finding.minor):
        label = ("remark: ", QUIET) if finding.minor else ("problem: ", BAD)
        page.line((f"{short_path(finding.file, cwd)}:{finding.line}: ", "bold"), label, f"{finding.message}.")
        page.line((finding.remedy, QUIET), indent=2)
    problems = sum(not finding.minor for finding in findings)
    return page.line(f"{counted(problems, 'problem')}." if problems else ("No problems.", GOOD))
