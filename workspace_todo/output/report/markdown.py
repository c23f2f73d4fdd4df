"""A report as a Markdown document."""

import re

from workspace_todo.history.reports.model import Concern, Report
from workspace_todo.output.common import needs
from workspace_todo.output.common.page import INFERRED_MEANS
from workspace_todo.output.report import wording
from workspace_todo.sessions.needs.model import Need
from workspace_todo.system.text.markdown import escape_text

_PLAIN_REF = re.compile(r"[\w#./ +-]+")


def report_markdown(report: Report) -> str:
    blocks = [f"# {escape_text(report.task_set.workspace.name)}: {wording.headline(report)}", wording.period(report)]
    if report.needs:
        blocks += [f"## {needs.HEADING}", _bullets([_need(need) for need in report.needs])]
    if findings := wording.new_findings(report):
        blocks += ["## To look into", _bullets([_finding(finding) for finding in findings])]
    rows_by_repo = wording.rows_by_repo(report)
    for repo, rows in rows_by_repo.items():
        if rows:
            blocks += [f"## {escape_text(repo)}", _table(rows)]
    inbox = wording.new_in_inbox(report)
    if inbox:
        blocks += ["## Inbox", _bullets([f"{_ref(task.ref)} {escape_text(task.title)}" for task in inbox])]
    quiet = wording.quiet_repos(report, rows_by_repo)
    if quiet:
        blocks.append(f"No news in {escape_text(', '.join(quiet))}.")
    if told_before := wording.told_before(report):
        blocks.append(told_before)
    if any(row.task.inferred for rows in rows_by_repo.values() for row in rows):
        blocks.append(INFERRED_MEANS)
    notes = wording.notes(report)
    if notes:
        blocks += ["## Notes", _bullets([f"Warning: {escape_text(note)}" for note in notes])]
    return "\n\n".join(blocks) + "\n"


def _bullets(items: list[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _need(need: Need) -> str:
    words = needs.in_one_sentence(need)
    if need.task:
        words = f'"{need.task.title}": {words}'
    return f"{_ref(needs.place_of(need))} {escape_text(words)}"


def _finding(finding: Concern) -> str:
    words = finding.message
    if finding.title:
        words = f'"{finding.title}" {words}'
    return f"{_ref(finding.ref or finding.repo)} {escape_text(words)}"


def _table(rows: list[wording.ReportRow]) -> str:
    lines = ["| What | Ref | Task | Details |", "|---|---|---|---|"]
    for section, task, remark in rows:
        cells = [wording.LABELS[section], _ref(task.ref), escape_text(task.title), escape_text(remark)]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def _ref(ref: str) -> str:
    """The ref as code, so that a forge does not link `#12` to an issue."""
    return f"`{ref}`" if _PLAIN_REF.fullmatch(ref) else escape_text(ref)
