import os
from datetime import datetime

import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import groups_option, repos_option, source_option
from workspace_todo.errors import UsageError
from workspace_todo.history.reports.model import Report
from workspace_todo.history.reports.run import ReportRequest, check_output, run_report
from workspace_todo.output.report.view import FORMATS, delivered, format_of_file
from workspace_todo.system import clock
from workspace_todo.tasks.query import repos_in_scope

STANDARD_OUTPUT = ("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")
_EARLIEST_START = 2 * 86400  # a timestamp that every time zone can show


def period_start(text: str) -> datetime | None:
    """The moment that `--since` names, or None for `last`."""
    if text.strip().lower() == "last":
        return None
    try:
        moment = clock.parse_moment(text)
    except ValueError:
        raise UsageError(f"--since takes a span such as 24h or 7d, a date, or `last`, not {text[:60]!r}") from None
    if moment > clock.now():
        raise UsageError(f"--since {text} is in the future", "Give a time that has passed.")
    return max(moment, datetime.fromtimestamp(_EARLIEST_START).astimezone())


@command(
    "report",
    "wtodo report --since 7d",
    "wtodo report --since 30d -o month.html",
    "wtodo -w ~/work report --since last --if-changed",
)
@click.option("--since", default="24h", metavar="WHEN", help="A span, a date, or `last` [default: 24h].")
@click.option("--format", "form", type=click.Choice(FORMATS), help="[default: by the suffix of FILE, or text]")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(dir_okay=False, readable=False),
    help="Replace this file, in one step.",
)
@click.option("--if-changed", is_flag=True, help="Say nothing if there is no news since the last such run.")
@click.option("--fetch", is_flag=True, help="Fetch each repo, and report on what was pushed to its upstream.")
@repos_option
@groups_option
@source_option
def report(
    app: App,
    since: str,
    form: str | None,
    output: str | None,
    if_changed: bool,
    fetch: bool,
    repos: tuple[str, ...],
    groups: tuple[str, ...],
    sources: tuple[str, ...],
) -> None:
    """Sum up a period, and say where tasks and git disagree.

    Edits by hand and by other tools count too, since it reads each file's git history. `--since last` tells
    exactly what the previous report had not seen.
    """
    path = None
    if output and output not in STANDARD_OUTPUT:
        path = os.path.abspath(output)
    if form == "json" and not path:
        app.as_json = True
    start = period_start(since)
    usual_form = "json" if app.as_json else "text"
    chosen = form or format_of_file(path) or usual_form
    if path:
        check_output(app.workspace, path)

    def deliver(made: Report) -> bool:
        app.show(delivered(made, chosen, path))
        has_failed = app.strict and app.warnings
        return not has_failed

    scope = repos_in_scope(app.context, repos, groups)
    request = ReportRequest(scope, start, fetch, if_changed, with_trend=chosen == "html", output=path, sources=sources)
    had_news = run_report(app.task_set, request, deliver)
    if not had_news:
        app.context.warnings.clear()  # cron mails standard error too
