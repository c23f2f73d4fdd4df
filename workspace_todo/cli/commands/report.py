import io
import os
import sys
from datetime import datetime

import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import groups_option, repos_option, source_option
from workspace_todo.errors import UsageError
from workspace_todo.history.reports.model import Report
from workspace_todo.history.reports.privacy import fit_for
from workspace_todo.history.reports.run import ReportRequest, check_output, run_report
from workspace_todo.output.data import answer_json
from workspace_todo.output.page import counted
from workspace_todo.output.plain import plain_text
from workspace_todo.output.report.csv import report_csv
from workspace_todo.output.report.data import report_data
from workspace_todo.output.report.markdown import report_markdown
from workspace_todo.output.report.text import report_page
from workspace_todo.system import clock
from workspace_todo.system.storage.files import write_atomically
from workspace_todo.tasks.query import repos_in_scope

FORMATS = ("text", "markdown", "html", "csv", "json")
STANDARD_OUTPUT = ("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")
_BY_SUFFIX = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".csv": "csv",
    ".json": "json",
}


def period_start(text: str) -> datetime | None:
    """None for `last`."""
    if text.strip().lower() == "last":
        return None
    try:
        moment = clock.parse_moment(text)
    except ValueError:
        raise UsageError(f"--since takes a span such as 24h or 7d, a date, or `last`, not {text[:60]!r}") from None
    if moment > clock.now():
        raise UsageError(f"--since {text} is in the future", "Give a time that has passed.")
    return max(moment, datetime.fromtimestamp(2 * 86400).astimezone())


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
    path = os.path.abspath(output) if output and output not in STANDARD_OUTPUT else None
    app.as_json |= form == "json" and not path
    start = period_start(since)
    chosen = form or _BY_SUFFIX.get(os.path.splitext(path or "")[1].lower()) or ("json" if app.as_json else "text")
    if path:
        check_output(app.workspace, path)

    def deliver(made: Report) -> bool:
        if path:
            fitted, left_out = fit_for(made, path)
            write_atomically(path, _document(fitted, chosen).encode("utf-8", "replace"))
            if left_out:
                app.hint(
                    f"The report leaves out {counted(len(left_out), 'private task file')}, such as {left_out[0]}. "
                    "Without -o it is whole."
                )
            app.emit(lambda: report_data(made), lambda: "")
        elif chosen == "text":
            app.emit(lambda: report_data(made), lambda: report_page(made))
        else:
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # a document's, whatever the locale
            app.emit(lambda: report_data(made), lambda: _document(made, chosen))
        return not (app.strict and app.warnings)

    scope = repos_in_scope(app.context, repos, groups)
    request = ReportRequest(scope, start, fetch, if_changed, chosen == "html", path, sources)
    if not run_report(app.task_set, request, deliver):
        app.context.warnings.clear()  # cron mails standard error too


def _document(made: Report, form: str) -> str:
    if form == "json":
        return answer_json(report_data(made), list(made.warnings)) + "\n"
    if form == "html":
        from workspace_todo.output.report.html import report_html

        return report_html(made)
    if form == "markdown":
        return report_markdown(made)
    if form == "csv":
        return report_csv(made)
    return plain_text(report_page(made, with_notes=True))
