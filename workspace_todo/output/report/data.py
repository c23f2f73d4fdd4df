"""A report as JSON."""

from workspace_todo.history.reports.model import SECTIONS, Report, ReportEntry
from workspace_todo.output.data import Data, repo_data, task_data
from workspace_todo.output.log import entry_origin_data
from workspace_todo.output.report import wording

_NO_ORIGIN = {"time": None, "estimated": False, "source": None, "commit": None}


def report_data(report: Report) -> Data:
    return {
        "summary": wording.headline(report),
        "since": report.since.isoformat(timespec="seconds"),
        "until": report.until.isoformat(timespec="seconds"),
        "fetched": report.fetched,
        "seconds": round(report.seconds),
        **{name: [_item_data(report, name, item) for item in report.sections[name]] for name in SECTIONS},
        "findings": [finding._asdict() for finding in report.findings],
        "repos": [repo_data(report.task_set, status) for status in report.repos],
    }


def _item_data(report: Report, section: str, item: ReportEntry) -> Data:
    return {
        **task_data(report.task_set, item.task),
        "task_source": item.task.source or None,  # here `source` is where the news was learnt from
        "line": item.task.line or None,
        **(entry_origin_data(item.news) if item.news else _NO_ORIGIN),
        "agent": wording.agent_of(report, section, item),
        "seconds": round(item.seconds),
        "seconds_in_period": round(item.seconds_in_period),
    }
