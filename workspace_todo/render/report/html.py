"""A report as one page that needs no network and runs no script."""

import html
from importlib.resources import files

from workspace_todo.board.overview import RepoStatus
from workspace_todo.render.page import counted, printable
from workspace_todo.render.report import wording
from workspace_todo.render.report.chart import chart_html
from workspace_todo.render.status import branch_of, git_news
from workspace_todo.reports.model import Concern, Report

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_TILES = ("completed", "added", "in_progress", "blocked", "overdue", "stale")
_HEADINGS = wording.LABELS | {"inbox": "inbox", "concerns": "to look into"}
_SHOWN = 4
_ROOM_FOR = 9
"""With more repos than this, a card shows only its counts until they are clicked, so that the board stays a board."""


def report_html(report: Report) -> str:
    name = _text(report.board.workspace.name)
    style = files(__package__).joinpath("page.css").read_text("utf-8")
    panels = [chart_html(report.trend, report.since.date()), _findings(report.findings)]
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n<link rel="icon" href="data:,">',
            f"<title>{name}: {wording.headline(report)}</title>\n<style>\n{style}</style>\n</head>\n<body>\n<main>",
            f'<header class="top"><h1>{name}</h1><p>{_text(wording.period(report))}</p></header>',
            f'<ul class="tiles">{"".join(_tile(report, section) for section in _TILES)}</ul>',
            f'<div class="overview">{"".join(panels)}</div>',
            *_board(report),
            _notes(wording.notes(report)),
            "</main>\n</body>\n</html>\n",
        ]
    )


def _text(text: str) -> str:
    return html.escape(printable(text))


def _tile(report: Report, section: str) -> str:
    size = len(report.sections[section])
    return f'<li class="{section if size else "none"}"><b>{size:,}</b> {section.replace("_", " ")}</li>'


def _findings(findings: list[Concern]) -> str:
    heading = f"<header><h2>To look into</h2><span>{len(findings):,}</span></header>"
    rows = _folded([_finding(finding) for finding in findings])
    return f'<section class="panel findings">{heading}{rows}</section>' if findings else ""


def _finding(finding: Concern) -> str:
    kind = "failure" if finding.kind in ("unreadable", "fetch-failed") else "concern"
    return _row(finding.ref or "", finding.title or finding.repo, finding.message, kind)


def _board(report: Report) -> list[str]:
    groups: dict[str, dict[str, list[str]]] = {}
    for name, lines in wording.lines_by_repo(report).items():
        groups[name] = {}
        for section, task, remark in lines:
            groups[name].setdefault(section, []).append(_row(task.ref, task.title, remark))
    for task, *_ in report.sections["inbox"]:
        groups[task.repo].setdefault("inbox", []).append(_row(task.ref, task.title, "inferred" * task.inferred))
    for finding in report.findings:
        groups[finding.repo].setdefault("concerns", []).append(_finding(finding))
    busy = [status for status in report.repos if groups[status.file.repo.name]]
    quiet = [status for status in report.repos if status not in busy and (status.file.tasks or status.git)]
    cards = [_card(status, groups[status.file.repo.name], crowded=len(busy) > _ROOM_FOR) for status in busy]
    kind = "board crowded" if len(busy) > _ROOM_FOR else "board"
    news = [f'<h2 class="rule">{counted(len(busy), "repo")} with news</h2><div class="{kind}">', *cards, "</div>"]
    rest = [f'<h2 class="rule">{counted(len(quiet), "quiet repo")}</h2><div class="board crowded">']
    rest += [*(_card(status, {}, crowded=True) for status in quiet), "</div>"]
    return news * bool(busy) + rest * bool(quiet)


def _card(status: RepoStatus, groups: dict[str, list[str]], *, crowded: bool) -> str:
    file, counts, git = status
    chips = [("", branch_of(git)), *(("notice", text.strip()) for text, _ in git_news(git))] if git else []
    chips += [("failure", "unreadable")] * bool(file.error)
    tags = "".join(f'<span class="chip {kind}">{_text(text)}</span>' for kind, text in chips)
    shares = {"completed": counts.done, "in_progress": counts.active, "rest": counts.open}
    bar = "".join(f'<i class="{kind}" style="flex:{number}"></i>' for kind, number in shares.items() if number)
    numbers = f"{counts.done:,} done · {counts.active:,} active · {counts.open:,} open"
    gauge = "" if file.error else f'<div class="bar">{bar}</div><p class="counts">{numbers}</p>'
    body = "".join(
        f'<details class="group"{"" if crowded else " open"}><summary class="{section}">{_HEADINGS[section]} '
        f"<span>{len(rows):,}</span></summary>{_folded(rows)}</details>"
        for section, rows in groups.items()
    )
    return f'<article class="panel"><header><h3>{_text(file.repo.name)}</h3>{tags}</header>{gauge}{body}</article>'


def _row(ref: str, title: str, remark: str, kind: str = "task") -> str:
    code = f"<code>{_text(ref)}</code> " if ref else ""
    return f'<li class="{kind}"><bdi>{_text(title)}</bdi><small>{code}{_text(remark)}</small></li>'


def _folded(rows: list[str]) -> str:
    """A long list shows its start, and opens on a click. Folding a single row would save nothing."""
    if len(rows) <= _SHOWN + 1:
        return f"<ul>{''.join(rows)}</ul>"
    rest = f"<details><summary>{len(rows) - _SHOWN:,} more</summary><ul>{''.join(rows[_SHOWN:])}</ul></details>"
    return f"<ul>{''.join(rows[:_SHOWN])}</ul>{rest}"


def _notes(notes: list[str]) -> str:
    rows = "".join(f"<li>{_text(note)}</li>" for note in notes)
    return f'<footer><h2 class="rule">Notes</h2><ul>{rows}</ul></footer>' if notes else ""
