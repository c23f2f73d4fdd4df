"""A report as one table for a spreadsheet."""

import csv
import io
import re

from workspace_todo.history.reports.model import SECTIONS, Concern, Report, ReportEntry
from workspace_todo.output.common.needs import in_one_sentence, need_data
from workspace_todo.output.log import entry_origin_data
from workspace_todo.output.report import wording
from workspace_todo.sessions.needs.model import Need
from workspace_todo.system.text.quoting import printable

_COLUMNS = ("section", "repo", "ref", "title", "state", "time", "agent", "seconds", "due", "details")
# Where a formula could begin. A spreadsheet set up for Europe also starts a cell at each semicolon.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*+[=+\-@＝＋－＠])")


def report_csv(report: Report) -> str:
    rows = [_need_row(need) for need in report.needs]
    rows += [_entry_row(report, section, entry) for section in SECTIONS for entry in report.sections[section]]
    rows += [_finding_row(finding) for finding in report.findings]
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS)
    writer.writeheader()
    for row in rows:
        writer.writerow({column: _as_mere_text(cell or "") for column, cell in row.items()})
    return text.getvalue()


def _entry_row(report: Report, section: str, entry: ReportEntry) -> dict[str, str | None]:
    task = entry.task
    details = []
    if section == "blocked":
        details.append(wording.what_it_waits_for(report.task_set, task))
    if task.inferred:
        details.append("inferred")
    seconds = round(entry.seconds)
    return {
        "section": section,
        "repo": task.repo,
        "ref": task.ref,
        "title": task.title,
        "state": task.state,
        "time": entry_origin_data(entry.news)["time"] if entry.news else None,
        "agent": wording.agent_of(report, section, entry),
        "seconds": str(seconds) if seconds else None,
        "due": task.due,
        "details": ", ".join(details),
    }


def _need_row(need: Need) -> dict[str, str | None]:
    data = need_data(need)
    return {
        "section": "needs_you",
        **{column: data[column] for column in ("repo", "ref", "title", "agent")},
        "state": need.kind,
        "time": data["since"],
        "details": in_one_sentence(need),
    }


def _finding_row(finding: Concern) -> dict[str, str | None]:
    return {
        "section": finding.kind,
        "repo": finding.repo,
        "ref": finding.ref,
        "title": finding.title,
        "details": finding.message,
    }


def _as_mere_text(cell: str) -> str:
    """With an apostrophe before whatever a spreadsheet would run as a formula."""
    return _FORMULA.sub(r"\1'", printable(cell))
