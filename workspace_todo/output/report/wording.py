"""What a report says, in words that every format shares."""

from typing import NamedTuple

from workspace_todo.history.model import HistoryEntry
from workspace_todo.history.reports.model import Concern, Report, ReportEntry
from workspace_todo.model import Task
from workspace_todo.output.common.copies import oldest_copy_age
from workspace_todo.output.log import local_time
from workspace_todo.system.text.durations import spell_hours
from workspace_todo.system.text.quoting import counted, first_few
from workspace_todo.tasks.branches.model import in_words
from workspace_todo.tasks.claims import claim_on
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import INBOX

LABELS = {
    "completed": "completed",
    "in_progress": "in progress",
    "overdue": "overdue",
    "blocked": "blocked",
    "added": "added",
    "dropped": "dropped",
}
"""The sections that are shown by repo, in their order. A stale task is shown as in progress, with a remark."""

_OF_RUNNING_TASKS = ("in_progress", "stale")
_MOST_BLOCKERS = 3
_LEAST_SECONDS_SHOWN = 60
_DAYS_WITH_A_TIME_OF_DAY = 2


class ReportRow(NamedTuple):
    section: str
    task: Task
    remark: str


def headline(report: Report) -> str:
    sizes = {section: len(entries) for section, entries in report.sections.items()}
    parts = [f"{sizes[section]:,} {LABELS[section]}" for section in ("completed", "added", "in_progress")]
    for section in ("dropped", "blocked", "overdue", "stale"):
        if sizes[section]:
            parts.append(f"{sizes[section]:,} {section}")
    if sizes["inbox"]:
        parts.append(f"{sizes['inbox']:,} in the inbox")
    if report.findings:
        parts.append(f"{len(report.findings):,} to look into")
    return ", ".join(parts)


def period(report: Report) -> str:
    text = f"{report.since:%Y-%m-%d %H:%M} to {report.until:%Y-%m-%d %H:%M %Z}".rstrip()
    if report.fetched:
        text += ", as pushed"
    if report.seconds >= _LEAST_SECONDS_SHOWN:
        text += f", {spell_hours(report.seconds)} tracked"
    if age := oldest_copy_age(report.files):
        text += f", issues {age}"
    return text


def rows_by_repo(report: Report) -> dict[str, list[ReportRow]]:
    """The rows of every repo, in the workspace's order."""
    rows: dict[str, list[ReportRow]] = {status.file.repo.name: [] for status in report.repos}
    stale = {entry.task for entry in report.sections["stale"]}
    blocked = {entry.task for entry in report.sections["blocked"]}
    inbox = set(new_in_inbox(report))
    for section in LABELS:
        for entry in report.sections[section]:
            task = entry.task
            if entry.told_before:
                continue
            if section == "added" and task in inbox:
                continue  # the inbox lists it
            if section == "blocked" and _only_shares_its_parents_wait(report.task_set, task, blocked):
                continue  # its row would say the same again
            details = _details(report, section, entry)
            if section == "in_progress" and task in stale:
                details.append("stale")
            if on_branches := report.task_set.branches.worth_saying(task):
                details.append(in_words(on_branches))
            if task.inferred:
                details.append("inferred")
            rows[task.repo].append(ReportRow(section, task, ", ".join(details)))
    return rows


def new_in_inbox(report: Report) -> list[Task]:
    return [entry.task for entry in report.sections["inbox"] if not entry.told_before]


def new_findings(report: Report) -> list[Concern]:
    return [finding for finding in report.findings if not finding.told_before]


def told_before(report: Report) -> str:
    """One sentence that counts what is left out because the previous report said it. Empty if nothing is."""
    labels = {**LABELS, "inbox": "in the inbox"}
    sizes = {label: sum(entry.told_before for entry in report.sections[name]) for name, label in labels.items()}
    sizes["to look into"] = sum(finding.told_before for finding in report.findings)
    counts = [f"{size:,} {label}" for label, size in sizes.items() if size]
    if not counts:
        return ""
    return f"As in the previous report: {', '.join(counts)}. A report with --since 1d lists them."


def quiet_repos(report: Report, rows: dict[str, list[ReportRow]]) -> list[str]:
    """The members with no row, no finding and nothing that waits for the user."""
    spoken_of = {INBOX, *(finding.repo for finding in new_findings(report)), *(need.repo for need in report.needs)}
    return [repo for repo in rows if not rows[repo] and repo not in spoken_of]


def what_it_waits_for(task_set: TaskSet, task: Task) -> str:
    refs = [target.ref for target in task_set.dependencies.blockers(task)]
    text = f"waits for {first_few(refs, _MOST_BLOCKERS)}"
    subtasks = sum(member.unfinished for member in task_set.family(task) if member is not task)
    if subtasks:
        text += f", with {counted(subtasks, 'subtask')}"
    return text


def agent_of(report: Report, section: str, entry: ReportEntry) -> str | None:
    """Who holds the task if it is running, and otherwise who made the news."""
    if section in _OF_RUNNING_TASKS and (claim := claim_on(report.task_set, entry.task)):
        return claim.agent
    return entry.news.agent if entry.news else None


def notes(report: Report) -> list[str]:
    """The warnings, for a document that is read far from standard error. One that is a finding is left out."""
    unreadable = [finding.message for finding in report.findings if finding.kind == "unreadable"]
    lines = []
    for repo, text in report.warnings:
        if any(text in finding for finding in unreadable):
            continue
        if repo and not text.startswith(repo):
            text = f"{repo}: {text}"
        lines.append(text)
    return lines


def _only_shares_its_parents_wait(task_set: TaskSet, task: Task, blocked: set[Task]) -> bool:
    has_its_own_blocker = any(target.blocks for target in task_set.dependencies.of(task))
    return task_set.parent(task) in blocked and not has_its_own_blocker


def _details(report: Report, section: str, entry: ReportEntry) -> list[str]:
    if section == "overdue":
        return [f"due {entry.task.due}"]
    if section == "blocked":
        return [what_it_waits_for(report.task_set, entry.task)]
    details: list[str] = []
    if section == "dropped":
        details.append(entry.task.state)
    if agent := agent_of(report, section, entry):
        details.append(agent)
    if entry.news:
        when = _when(report, entry.news)
        details.append(f"since {when}" if section in _OF_RUNNING_TASKS else when)
    if entry.seconds >= _LEAST_SECONDS_SHOWN and section != "added":
        details.append(f"{spell_hours(entry.seconds)} spent")
    return details


def _when(report: Report, news: HistoryEntry) -> str:
    """The day, with the time of day if that is recent and known."""
    moment = local_time(news.time)
    day = f"{moment:%b} {moment.day}"
    is_recent = (report.until - moment).days < _DAYS_WITH_A_TIME_OF_DAY
    if is_recent and not news.estimated:
        return f"{day} {moment:%H:%M}"
    return day
