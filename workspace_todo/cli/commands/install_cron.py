import os
import sys

import click

from workspace_todo.agents.harnesses.install.program import wtodo_command
from workspace_todo.cli.app import App, command
from workspace_todo.cli.commands.report import FORMATS, STANDARD_OUTPUT, period_start
from workspace_todo.cli.options import groups_option, repos_option
from workspace_todo.history.reports.crontab import checked_schedule, crontab_line, shell_command
from workspace_todo.history.reports.run import check_output
from workspace_todo.tasks.query import repos_in_scope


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
    """
    workspace = app.workspace
    workspace.require_config()
    output = None if output in STANDARD_OUTPUT else output
    since = since or ("7d" if output else "last")
    period_start(since)
    repos_in_scope(app.context, repos, groups)
    arguments = [*wtodo_command(), "-w", workspace.root, "report", "--since", since]
    if output:
        check_output(workspace, output)
    arguments += ["-o", os.path.abspath(output)] if output else ["--if-changed"]
    arguments += ["--format", form] if form else []
    arguments += ["--fetch"] * fetch
    arguments += [word for name in repos for word in ("--repo", app.context.repo(name).name)]
    arguments += [word for name in groups for word in ("--group", name)]
    shell = shell_command(arguments)
    line = crontab_line(checked_schedule(schedule), shell)
    app.emit(lambda: {"line": line, "command": shell}, lambda: line + "\n")
    if sys.stdout.isatty():
        app.hint("Nothing was changed. Add this line with `crontab -e`.")
