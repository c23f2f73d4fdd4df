"""What a report says, in words that every format shares."""

from typing import NamedTuple

from workspace_todo.history.reports.model import Report, ReportEntry
from workspace_todo.model import Task
from workspace_todo.output.log import local_time
from workspace_todo.output.page import counted
from workspace_todo.system import clock
from workspace_todo.tasks.claims import claim_on
from workspace_todo.workspace.model import INBOX

LABELS = {
    "completed": "completed",
    "in_progress": "in progress",
    "overdue": "overdue",
    "blocked": "blocked",
    "added": "added",
    "dropped": "dropped",
}
"""The sections that are shown by repo, in their order. A stale task is marked where it is in progress."""

_MOST_BLOCKERS = 3


class ReportRow(NamedTuple):
    section: str
    task: Task
    remark: str


def headline(report: Report) -> str:
    sizes = {name: len(items) for name, items in report.sections.items()}
    parts = [f"{sizes[name]:,} {name.replace('_', ' ')}" for name in ("completed", "added", "in_progress")]
    parts += [f"{sizes[name]:,} {name}" for name in ("dropped", "blocked", "overdue", "stale") if sizes[name]]
    parts += [f"{sizes['inbox']:,} in the inbox"] * bool(sizes["inbox"])
    parts += [f"{len(report.findings):,} to look into"] * bool(report.findings)
    return ", ".join(parts)


def period(report: Report) -> str:
    parts = [f"{report.since:%Y-%m-%d %H:%M} to {report.until:%Y-%m-%d %H:%M %Z}".rstrip()]
    parts += ["as pushed"] * report.fetched
    parts += [f"{clock.spell_hours(report.seconds)} tracked"] * (report.seconds >= 60)
    return ", ".join(parts)


def lines_by_repo(report: Report) -> dict[str, list[ReportRow]]:
    """Every repo, in the workspace's order."""
    found: dict[str, list[ReportRow]] = {status.file.repo.name: [] for status in report.repos}
    stale = {item.task for item in report.sections["stale"]}
    blocked = {item.task for item in report.sections["blocked"]}
    inbox = {item.task for item in report.sections["inbox"]}
    for section in LABELS:
        for item in report.sections[section]:
            if section == "added" and item.task in inbox:
                continue  # the inbox is listed whole
            # A subtask that only shares its parent's wait would say the same again.
            inherits = section == "blocked" and report.task_set.parent(item.task) in blocked
            if not inherits or any(target.blocks for target in report.task_set.dependencies.of(item.task)):
                marks = [remark(report, section, item), "stale" * (section == "in_progress" and item.task in stale)]
                marks.append("inferred" * item.task.inferred)
                found[item.task.repo].append(ReportRow(section, item.task, ", ".join(filter(None, marks))))
    return found


def quiet_repos(report: Report, lines: dict[str, list[ReportRow]]) -> list[str]:
    spoken_of = {finding.repo for finding in report.findings} | {INBOX}
    return [name for name, some in lines.items() if not some and name not in spoken_of]


def remark(report: Report, section: str, item: ReportEntry) -> str:
    task_set, task, news = report.task_set, item.task, item.news
    if section == "overdue":
        return f"due {task.due}"
    if section == "blocked":
        refs = [target.ref for target in task_set.dependencies.blockers(task)]
        more = len(refs) - _MOST_BLOCKERS
        below = sum(member.unfinished for member in task_set.family(task)[1:])
        waiting = f"waits for {', '.join(refs[:_MOST_BLOCKERS])}" + (f" and {more} more" if more > 0 else "")
        return waiting + (f", with {counted(below, 'subtask')}" if below else "")
    running = section in ("in_progress", "stale")
    moment = local_time(news.time) if news else None
    timed = news and not news.estimated and moment and (report.until - moment).days < 2
    parts = [
        task.state if section == "dropped" else None,
        agent_of(report, section, item),
        moment and "since " * running + f"{moment:%b} {moment.day}" + (f" {moment:%H:%M}" if timed else ""),
        f"{clock.spell_hours(item.seconds)} spent" if item.seconds >= 60 and section != "added" else None,
    ]
    return ", ".join(part for part in parts if part)


def agent_of(report: Report, section: str, item: ReportEntry) -> str | None:
    claim = claim_on(report.task_set, item.task) if section in ("in_progress", "stale") else None
    return claim.agent if claim else item.news.agent if item.news else None


def notes(report: Report) -> list[str]:
    """The warnings, for a document that is read far from standard error. One that is a finding is left out."""
    findings = [finding.message for finding in report.findings if finding.kind == "unreadable"]
    return [
        f"{repo}: {text}" if repo and not text.startswith(repo) else text
        for repo, text in report.warnings
        if not any(text in finding for finding in findings)
    ]
