"""A report as a Markdown document."""

import re

from workspace_todo.history.reports.model import Report
from workspace_todo.output.page import INFERRED_MEANS
from workspace_todo.output.report import wording
from workspace_todo.system.text.markdown import escape_text

_PLAIN_REF = re.compile(r"[\w#./ +-]+")


def report_markdown(report: Report) -> str:
    blocks = [
        [f"# {escape_text(report.task_set.workspace.name)}: {wording.headline(report)}"],
        [wording.period(report)],
    ]
    if report.findings:
        found = [
            f"- {_ref(one.ref or one.repo)} " + escape_text((f'"{one.title}" ' if one.title else "") + one.message)
            for one in report.findings
        ]
        blocks += [["## To look into"], found]
    lines = wording.lines_by_repo(report)
    for name, some in lines.items():
        if some:
            rows = [
                f"| {wording.LABELS[section]} | {_ref(task.ref)} | {escape_text(task.title)} | {escape_text(remark)} |"
                for section, task, remark in some
            ]
            blocks += [[f"## {escape_text(name)}"], ["| What | Ref | Task | Details |", "|---|---|---|---|", *rows]]
    if inbox := report.sections["inbox"]:
        blocks += [["## Inbox"], [f"- {_ref(item.task.ref)} {escape_text(item.task.title)}" for item in inbox]]
    if quiet := wording.quiet_repos(report, lines):
        blocks.append([f"No news in {escape_text(', '.join(quiet))}."])
    if any(row.task.inferred for rows in lines.values() for row in rows):
        blocks.append([INFERRED_MEANS])
    if notes := wording.notes(report):
        blocks += [["## Notes"], [f"- Warning: {escape_text(note)}" for note in notes]]
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def _ref(ref: str) -> str:
    """As code, or a forge would link `#12` to an issue."""
    return f"`{ref}`" if _PLAIN_REF.fullmatch(ref) else escape_text(ref)
