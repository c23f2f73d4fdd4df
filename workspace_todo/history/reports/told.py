"""Which of the things that still stand the previous report has told already."""

from workspace_todo.history.reports.bookmarks import Bookmark, concern_about, concern_in
from workspace_todo.history.reports.model import STANDING, Report, ReportEntry
from workspace_todo.model import Ref, State

_ALWAYS_TOLD = ("unreadable", "fetch-failed", "removed")
"""The first two mean that this report lacks something, and a removal is found only while it is news."""


def with_told_marked(report: Report, previous: Bookmark) -> Report:
    concerns = set(previous.concerns)
    states = {
        Ref.of(repo, key): state for repo, seen in previous.repos.items() for key, _, _, state, _ in seen.all_tasks
    }
    newly_stale = {entry.task for entry in report.sections["stale"] if concern_in("stale", entry) not in concerns}

    def was_told(section: str, entry: ReportEntry) -> bool:
        ref = entry.task.ref
        if section == "inbox":
            return states.get(ref) in (State.OPEN, State.ACTIVE)
        if section == "in_progress":
            was_in_progress = states.get(ref) == State.ACTIVE or concern_in("started", entry) in concerns
            return was_in_progress and entry.task not in newly_stale
        return concern_in(section, entry) in concerns

    sections = dict(report.sections)
    for section in STANDING:
        sections[section] = [entry._replace(told_before=was_told(section, entry)) for entry in sections[section]]
    findings = [
        finding._replace(told_before=finding.kind not in _ALWAYS_TOLD and concern_about(finding) in concerns)
        for finding in report.findings
    ]
    return report._replace(sections=sections, findings=findings)
