"""A report as one page that needs no network and runs no script. `page.html` lays out what is gathered here."""

from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from workspace_todo.board.overview import RepoStatus
from workspace_todo.render.page import counted, printable
from workspace_todo.render.report import wording
from workspace_todo.render.report.chart import chart_of
from workspace_todo.render.status import branch_of, git_news
from workspace_todo.reports.model import Concern, Report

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
        loader=PackageLoader("workspace_todo.render.report", "."),
        autoescape=True,
        finalize=_without_controls,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"number": "{:,}".format, "position": "{:.2f}".format, "counted": counted}
    cards = _cards(report)
    with_tasks = {file.repo.name for file in report.files if file.total}
    worth_a_card = [card for card in cards if card.status.git or card.status.file.repo.name in with_tasks]
    return environment.get_template("page.html").render(
        name=report.board.workspace.name,
        headline=wording.headline(report),
        period=wording.period(report),
        tiles={section: len(report.sections[section]) for section in _TILES},
        chart=chart_of(report.trend, report.since.date()),
        concerns=[_concern_row(concern) for concern in report.findings],
        busy=[card for card in cards if card.groups],
        quiet=[card for card in worth_a_card if not card.groups],
        headings=_HEADINGS,
        notes=wording.notes(report),
    )


def _without_controls(value: object) -> object:
    """Escaping leaves in the characters that reverse or hide text."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _cards(report: Report) -> list[Card]:
    groups: dict[str, dict[str, list[CardRow]]] = {status.file.repo.name: {} for status in report.repos}
    for name, rows in wording.lines_by_repo(report).items():
        for section, task, remark in rows:
            groups[name].setdefault(section, []).append(CardRow(task.ref, task.title, remark))
    for task, *_ in report.sections["inbox"]:
        groups[task.repo].setdefault("inbox", []).append(CardRow(task.ref, task.title, "inferred" * task.inferred))
    for concern in report.findings:
        groups[concern.repo].setdefault("concerns", []).append(_concern_row(concern))
    return [Card(status, _chips(status), groups[status.file.repo.name]) for status in report.repos]


def _chips(status: RepoStatus) -> list[tuple[str, str]]:
    chips = []
    if status.git:
        chips += [("", branch_of(status.git)), *(("notice", text.strip()) for text, _ in git_news(status.git))]
    if status.file.error:
        chips.append(("failure", "unreadable"))
    return chips


def _concern_row(concern: Concern) -> CardRow:
    kind = "failure" if concern.kind in ("unreadable", "fetch-failed") else "concern"
    return CardRow(concern.ref or "", concern.title or concern.repo, concern.message, kind)
