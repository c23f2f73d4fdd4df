"""`report`: its JSON and its page, and the choice among its formats."""

import os
from dataclasses import dataclass

from workspace_todo.history.reports.model import SECTIONS, Concern, Report, ReportEntry
from workspace_todo.history.reports.privacy import fit_for
from workspace_todo.output.common.needs import add_needs, need_data
from workspace_todo.output.common.page import BAD, GOOD, INFERRED, NOTICE, QUIET, REF, TITLE, Page, Row, Table, aside
from workspace_todo.output.common.plain import plain_text
from workspace_todo.output.common.repos import repo_data
from workspace_todo.output.common.task_json import task_data
from workspace_todo.output.common.task_rows import title_span
from workspace_todo.output.common.view import Data, View, answer_json
from workspace_todo.output.log import entry_origin_data
from workspace_todo.output.report import wording
from workspace_todo.output.report.csv import report_csv
from workspace_todo.output.report.markdown import report_markdown
from workspace_todo.system.storage.files import write_atomically
from workspace_todo.system.text.quoting import counted

FORMATS = ("text", "markdown", "html", "csv", "json")
_FORMAT_OF_SUFFIX = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".csv": "csv",
    ".json": "json",
}
_STYLES = {"completed": GOOD, "in_progress": NOTICE, "overdue": BAD, "blocked": BAD, "added": "blue", "dropped": QUIET}
_NO_ORIGIN = {"time": None, "estimated": False, "source": None, "commit": None}


@dataclass
class ReportView(View):
    """A report for standard output."""

    report: Report
    form: str

    def data(self) -> Data:
        return _report_data(self.report)

    def page(self) -> Page | str:
        if self.form == "text":
            return _report_page(self.report, with_notes=False)
        return _document(self.report, self.form)

    def encoding(self) -> str:
        return "utf-8"  # a document's, whatever the locale


@dataclass
class SavedReportView(View):
    """A report that went to a file."""

    report: Report
    private_files: list[str]
    """Those that were left out of the file."""

    def data(self) -> Data:
        return _report_data(self.report)

    def page(self) -> str:
        return ""

    def hints(self) -> list[str]:
        if not self.private_files:
            return []
        files = counted(len(self.private_files), "private task file")
        return [f"The report leaves out {files}, such as {self.private_files[0]}. Without -o it is whole."]


def delivered(report: Report, form: str, path: str | None) -> View:
    """Write the report to the file, if there is one, and return what is left to show."""
    if path is None:
        return ReportView(report, form)
    fitted, private_files = fit_for(report, path)
    write_atomically(path, _document(fitted, form).encode("utf-8", "replace"))
    return SavedReportView(report, private_files)


def format_of_file(path: str | None) -> str | None:
    """The format that a file's suffix asks for, if it does."""
    _, suffix = os.path.splitext(path or "")
    return _FORMAT_OF_SUFFIX.get(suffix.lower())


def _document(report: Report, form: str) -> str:
    if form == "json":
        return answer_json(_report_data(report), list(report.warnings))
    if form == "html":
        from workspace_todo.output.report.html import report_html  # it loads Jinja2

        return report_html(report)
    if form == "markdown":
        return report_markdown(report)
    if form == "csv":
        return report_csv(report)
    return plain_text(_report_page(report, with_notes=True))


def _report_data(report: Report) -> Data:
    data: Data = {
        "summary": wording.headline(report),
        "since": report.since.isoformat(timespec="seconds"),
        "until": report.until.isoformat(timespec="seconds"),
        "fetched": report.fetched,
        "seconds": round(report.seconds),
        "needs_you": [need_data(need) for need in report.needs],
    }
    for section in SECTIONS:
        data[section] = [_entry_data(report, section, entry) for entry in report.sections[section]]
    data["findings"] = [finding._asdict() for finding in report.findings]
    data["repos"] = [repo_data(report.task_set, status) for status in report.repos]
    return data


def _entry_data(report: Report, section: str, entry: ReportEntry) -> Data:
    origin = entry_origin_data(entry.news) if entry.news else _NO_ORIGIN
    return {
        **task_data(report.task_set, entry.task),
        "task_source": entry.task.source or None,  # the origin takes the key `source`
        "line": entry.task.line or None,
        **origin,
        "agent": wording.agent_of(report, section, entry),
        "told_before": entry.told_before,
        "seconds": round(entry.seconds),
        "seconds_in_period": round(entry.seconds_in_period),
    }


def _report_page(report: Report, *, with_notes: bool) -> Page:
    """For a terminal or a mail. Its own words are ASCII, which every locale can print."""
    page = Page().line((f"{report.task_set.workspace.name}: {wording.headline(report)}", "bold"))
    page.line((wording.period(report), QUIET))
    add_needs(page, report.needs)
    _add_part(page, "To look into", [_finding_row(finding) for finding in wording.new_findings(report)])
    rows_by_repo = wording.rows_by_repo(report)
    for repo, rows in rows_by_repo.items():
        _add_part(page, repo, [_task_row(row) for row in rows])
    inbox = wording.new_in_inbox(report)
    _add_part(page, "Inbox", [[(task.ref, REF), title_span(task)] for task in inbox])
    quiet = wording.quiet_repos(report, rows_by_repo)
    if quiet:
        page.gap().line((f"No news in {', '.join(quiet)}.", QUIET))
    if told_before := wording.told_before(report):
        page.gap().line((told_before, QUIET))
    notes = wording.notes(report)
    if with_notes and notes:
        page.heading("Notes")
        for note in notes:
            page.line(note, indent=2)
    return page.explaining_inferred()


def _add_part(page: Page, heading: str, rows: list[Row]) -> None:
    if rows:
        page.heading(heading).table(Table(rows, indent=2))


def _finding_row(finding: Concern) -> Row:
    words = [(finding.message, NOTICE)]
    if finding.title:
        words = [('"', ""), (finding.title, TITLE), ('" ', ""), *words]
    return [(finding.ref or finding.repo, REF), words]


def _task_row(row: wording.ReportRow) -> Row:
    section, task, remark = row
    title = [title_span(task), aside(remark, INFERRED if task.inferred else QUIET)]
    return [(wording.LABELS[section], _STYLES[section]), (task.ref, REF), title]
