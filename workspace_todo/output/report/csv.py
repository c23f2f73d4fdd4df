"""A report as one table for a spreadsheet."""

import csv
import io
import re

from workspace_todo.history.reports.model import SECTIONS, Report
from workspace_todo.output.log import entry_origin_data
from workspace_todo.output.page import printable
from workspace_todo.output.report import wording

_COLUMNS = ("section", "repo", "ref", "title", "state", "time", "agent", "seconds", "due", "details")
# Where a formula could begin. A spreadsheet set up for Europe also starts a cell at each semicolon.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*+[=+\-@＝＋－＠])")


def report_csv(report: Report) -> str:
    rows: list[tuple[str | None, ...]] = [_COLUMNS]
    for section in SECTIONS:
        for item in report.sections[section]:
            task = item.task
            time = entry_origin_data(item.news)["time"] if item.news else None
            agent, seconds = wording.agent_of(report, section, item), str(round(item.seconds) or "")
            details = [wording.remark(report, section, item) * (section == "blocked"), "inferred" * task.inferred]
            about = (task.state, time, agent, seconds, task.due, ", ".join(filter(None, details)))
            rows.append((section, task.repo, task.ref, task.title, *about))
    rows += [(one.kind, one.repo, one.ref, one.title, *[None] * 5, one.message) for one in report.findings]
    text = io.StringIO()
    csv.writer(text).writerows([_FORMULA.sub(r"\1'", printable(cell or "")) for cell in row] for row in rows)
    return text.getvalue()
