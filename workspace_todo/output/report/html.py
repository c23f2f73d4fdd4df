"""A report as one page that needs no network and runs no script. `page.html` lays out what is gathered here."""

from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from workspace_todo.history.reports.model import Concern, Report
from workspace_todo.output.common.needs import in_one_sentence, place_of
from workspace_todo.output.common.page import INFERRED_MEANS, QUIET
from workspace_todo.output.common.repos import branch_of, git_news
from workspace_todo.output.common.task_rows import shown_title
from workspace_todo.output.report import wording
from workspace_todo.output.report.chart import chart_of
from workspace_todo.sessions.needs.model import Need
from workspace_todo.system.text.quoting import counted, printable
from workspace_todo.tasks.overview import RepoStatus

_TILES = ("completed", "added", "in_progress", "blocked", "overdue", "stale")
_HEADINGS = wording.LABELS | {"inbox": "inbox", "concerns": "to look into"}


class CardRow(NamedTuple):
    ref: str
    title: str
    remark: str
    kind: str = "task"


class Card(NamedTuple):
    status: RepoStatus
    chips: list[tuple[str, str]]
    """The class and the text of each."""
    groups: dict[str, list[CardRow]]


def report_html(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader("workspace_todo.output.report", "."),
        autoescape=True,
        finalize=_without_controls,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "number": "{:,}".format,
        "position": "{:.2f}".format,
        "counted": counted,
        "shown_title": shown_title,
    }
    cards = _cards(report)
    with_tasks = {file.repo.name for file in report.files if file.total}
    worth_a_card = [card for card in cards if card.status.git or card.status.file.repo.name in with_tasks]
    has_inferred = any(entry.task.inferred for entries in report.sections.values() for entry in entries)
    return environment.get_template("page.html").render(
        name=report.task_set.workspace.name,
        headline=wording.headline(report),
        period=wording.period(report),
        tiles={section: len(report.sections[section]) for section in _TILES},
        chart=chart_of(report.trend, report.since.date()),
        needs=[_need_row(need) for need in report.needs],
        concerns=[_concern_row(concern) for concern in wording.new_findings(report)],
        goals=report.goals,
        finished=[row for card in cards for row in card.groups.get("completed", [])],
        legend=INFERRED_MEANS if has_inferred else "",
        busy=[card for card in cards if card.groups],
        quiet=[card for card in worth_a_card if not card.groups],
        told_before=wording.told_before(report),
        headings=_HEADINGS,
        notes=wording.notes(report),
    )


def _without_controls(value: object) -> object:
    """The value without the characters that reverse or hide text, which escaping leaves in."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _cards(report: Report) -> list[Card]:
    groups: dict[str, dict[str, list[CardRow]]] = {status.file.repo.name: {} for status in report.repos}
    for name, rows in wording.rows_by_repo(report).items():
        for section, task, remark in rows:
            groups[name].setdefault(section, []).append(CardRow(task.ref, shown_title(task), remark))
    for task in wording.new_in_inbox(report):
        remark = "inferred" if task.inferred else ""
        groups[task.repo].setdefault("inbox", []).append(CardRow(task.ref, shown_title(task), remark))
    for concern in wording.new_findings(report):
        groups[concern.repo].setdefault("concerns", []).append(_concern_row(concern))
    return [Card(status, _chips(report, status), groups[status.file.repo.name]) for status in report.repos]


def _chips(report: Report, status: RepoStatus) -> list[tuple[str, str]]:
    chips = []
    if status.git:
        chips.append(("", branch_of(status.git)))
    for text, style in git_news(report.task_set, status):
        chips.append(("" if style == QUIET else "notice", text))
    if status.file.error:
        chips.append(("failure", "unreadable"))
    return chips


def _need_row(need: Need) -> CardRow:
    if need.task is None:
        return CardRow("", place_of(need), in_one_sentence(need), "concern")
    return CardRow(need.task.ref, shown_title(need.task), in_one_sentence(need), "concern")


def _concern_row(concern: Concern) -> CardRow:
    kind = "failure" if concern.kind in ("unreadable", "fetch-failed") else "concern"
    return CardRow(concern.ref or "", concern.title or concern.repo, concern.message, kind)
