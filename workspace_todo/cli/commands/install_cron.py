import sys

import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.commands.report import STANDARD_OUTPUT, period_start
from workspace_todo.cli.options import groups_option, repos_option
from workspace_todo.output.install_cron import CronJob, cron_line_for
from workspace_todo.output.report.view import FORMATS


@command(
    "cron",
    "wtodo install cron",
    "wtodo install cron --schedule @hourly --fetch -o ~/www/tasks.html",
    "(crontab -l; wtodo install cron) | crontab -",
)
@click.option("--schedule", default="0 8 * * *", metavar="FIELDS", help="When, as cron says it [default: 0 8 * * *].")
@click.option("--since", metavar="WHEN", help="The report's period [default: last, or 7d with -o].")
@click.option("--format", "form", type=click.Choice(FORMATS), help="The report's format.")
@click.option(
    "-o", "--output", metavar="FILE", type=click.Path(dir_okay=False), help="Keep a file fresh; send no mail."
)
@click.option("--fetch", is_flag=True, help="Report on what was pushed.")
@repos_option
@groups_option
def cron(
    app: App,
    schedule: str,
    since: str | None,
    form: str | None,
    output: str | None,
    fetch: bool,
    repos: tuple[str, ...],
    groups: tuple[str, ...],
) -> None:
    """Print a crontab line that runs `wtodo report`.

    The line mails the news each morning, and stays quiet when there is none. Your crontab is not changed.

    On Windows it is a line of PowerShell for the Task Scheduler, hourly or daily, and needs -o.
    """
    app.workspace.require_config()
    if output in STANDARD_OUTPUT:
        output = None
    if not since:
        since = "7d" if output else "last"
    period_start(since)  # to refuse now what the report would refuse
    app.show(cron_line_for(app.context, CronJob(schedule, since, form, output, fetch, repos, groups)))
    if sys.stdout.isatty():
        step = "Run this line in PowerShell" if sys.platform == "win32" else "Add this line with `crontab -e`"
        app.hint(f"Nothing was changed. {step}.")
