"""A report as one page that needs no network and runs no script."""

import html
from collections import Counter
from collections.abc import Iterable
from importlib.resources import files

from workspace_todo.render.page import counted, printable
from workspace_todo.render.report import wording
from workspace_todo.render.report.chart import chart_html
from workspace_todo.render.status import branch_of, git_news
from workspace_todo.tasks.overview import RepoStatus
from workspace_todo.tasks.report.model import Finding, Report

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_TILES = ("completed", "added", "in_progress", "blocked", "overdue", "stale")
_SHOWN_OF_A_SECTION = 4
_SHOWN_OF_A_LIST = 6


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


def _findings(findings: list[Finding]) -> str:
    if not findings:
        return ""
    rows = (
        _row(
            one.ref or one.repo,
            one.title or "",
            one.message,
            "bad" if one.kind in ("unreadable", "fetch-failed") else "",
        )
        for one in findings
    )
    heading = f"<header><h2>To look into</h2><span>{len(findings):,}</span></header>"
    return f'<section class="panel findings">{heading}{_folded(rows, _SHOWN_OF_A_LIST - 2)}</section>'


def _board(report: Report) -> list[str]:
    lines = wording.lines_by_repo(report)
    concerns = Counter(finding.repo for finding in report.findings)
    inbox = [_row(item.task.ref, item.task.title, "inferred" * item.task.inferred) for item in report.sections["inbox"]]
    cards, quiet = [], []
    for status in report.repos:
        name = status.file.repo.name
        groups = [_group(section, label, lines[name]) for section, label in wording.LABELS.items()]
        if name == "workspace" and inbox:
            groups.append(f'<h4 class="inbox">inbox <span>{len(inbox):,}</span></h4>{_folded(inbox, _SHOWN_OF_A_LIST)}')
        if any(groups) or concerns[name]:
            cards.append(_card(status, "".join(groups), concerns[name]))
        elif name != "workspace" or status.file.tasks:
            quiet.append(_card(status, "", 0))
    parts = [f'<h2 class="rule">{counted(len(cards), "repo")} with news</h2><div class="board">', *cards, "</div>"]
    rest = [f'<h2 class="rule">{counted(len(quiet), "quiet repo")}</h2><div class="quiet">', *quiet, "</div>"]
    return parts * bool(cards) + rest * bool(quiet)


def _card(status: RepoStatus, body: str, concerns: int) -> str:
    file, counts, git = status
    chips = [("", branch_of(git)), *(("notice", text.strip()) for text, _ in git_news(git))] if git else []
    chips += [("notice", f"{concerns:,} to look into")] * bool(concerns and not file.error)
    tags = "".join(f'<span class="chip {kind}">{_text(text)}</span>' for kind, text in chips)
    if file.error:
        gauge = f'<p class="error">{_text(file.error)}</p>'
    else:
        shares = {"completed": counts.done, "in_progress": counts.active, "rest": counts.open}
        bar = "".join(f'<i class="{kind}" style="flex:{number}"></i>' for kind, number in shares.items() if number)
        numbers = f"{counts.done:,} done · {counts.active:,} active · {counts.open:,} open"
        gauge = f'<div class="bar">{bar}</div><p class="counts">{numbers}</p>'
    return f'<article class="panel"><header><h3>{_text(file.repo.name)}</h3>{tags}</header>{gauge}{body}</article>'


def _group(section: str, label: str, lines: list[wording.Line]) -> str:
    rows = [_row(line.task.ref, line.task.title, line.remark) for line in lines if line.section == section]
    heading = f'<h4 class="{section}">{label} <span>{len(rows):,}</span></h4>'
    return heading + _folded(rows, _SHOWN_OF_A_SECTION) if rows else ""


def _row(ref: str, title: str, remark: str, kind: str = "") -> str:
    return (
        f'<li class="{kind}">' if kind else "<li>"
    ) + f"<bdi>{_text(title)}</bdi><small><code>{_text(ref)}</code> {_text(remark)}</small></li>"


def _folded(rows: Iterable[str], shown: int) -> str:
    """A long list shows its start, and opens on a click. Folding a single row would save nothing."""
    rows = list(rows)
    if len(rows) <= shown + 1:
        return f"<ul>{''.join(rows)}</ul>"
    rest = f"<details><summary>{len(rows) - shown:,} more</summary><ul>{''.join(rows[shown:])}</ul></details>"
    return f"<ul>{''.join(rows[:shown])}</ul>{rest}"


def _notes(notes: list[str]) -> str:
    rows = "".join(f"<li>{_text(note)}</li>" for note in notes)
    return f'<footer><h2 class="rule">Notes</h2><ul>{rows}</ul></footer>' if notes else ""
