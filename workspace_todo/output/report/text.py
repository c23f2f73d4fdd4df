"""A report for a terminal or a mail. Its own words are ASCII, which every locale can print."""

from workspace_todo.history.reports.model import Concern, Report
from workspace_todo.output.page import BAD, GOOD, INFERRED, NOTICE, QUIET, REF, TITLE, Page, Row, Table
from workspace_todo.output.report import wording
from workspace_todo.output.tasklist import title_span

_STYLES = {"completed": GOOD, "in_progress": NOTICE, "overdue": BAD, "blocked": BAD, "added": "blue", "dropped": QUIET}


def report_page(report: Report, *, with_notes: bool = False) -> Page:
    page = Page().line((f"{report.task_set.workspace.name}: {wording.headline(report)}", "bold"))
    page.line((wording.period(report), QUIET))
    if report.findings:
        page.heading("To look into").table(Table(map(_finding_row, report.findings), indent=2))
    lines = wording.lines_by_repo(report)
    for name, some in lines.items():
        if some:
            page.heading(name).table(Table(map(_row, some), indent=2))
    if inbox := report.sections["inbox"]:
        page.heading("Inbox").table(Table([[(item.task.ref, REF), title_span(item.task)] for item in inbox], indent=2))
    if quiet := wording.quiet_repos(report, lines):
        page.gap().line((f"No news in {', '.join(quiet)}.", QUIET))
    if with_notes and (notes := wording.notes(report)):
        page.heading("Notes")
        for note in notes:
            page.line(note, indent=2)
    return page.explaining_inferred()


def _finding_row(finding: Concern) -> Row:
    title = [('"', ""), (finding.title, TITLE), ('" ', "")] if finding.title else []
    return [(finding.ref or finding.repo, REF), [*title, (finding.message, NOTICE)]]


def _row(line: wording.ReportRow) -> Row:
    title = [
        title_span(line.task),
        (f"  ({line.remark})" if line.remark else "", INFERRED if line.task.inferred else QUIET),
    ]
    return [(wording.LABELS[line.section], _STYLES[line.section]), (line.task.ref, REF), title]
