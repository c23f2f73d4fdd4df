"""Open and finished tasks over time.

Only the lines are SVG, stretched to fit. The labels are HTML, so they stay readable at any width.
"""

from datetime import date

from workspace_todo.reports.model import Point

_ROWS = 4
_DATES = 5


def chart_html(points: list[Point], period_start: date) -> str:
    if len(points) < 2:
        return ""
    step = _round_step(max(max(point.open, point.finished) for point in points))
    first, last = points[0], points[-1]
    days = (last.day - first.day).days

    def x_of(day: date) -> float:
        return 100 * max((day - first.day).days, 0) / days

    def series(name: str) -> str:
        heights = [100 - 100 * getattr(point, name) / (step * _ROWS) for point in points]
        line = " ".join(f"{x_of(point.day):.2f},{y:.2f}" for point, y in zip(points, heights, strict=True))
        return f'<g class="{name}"><polygon points="0,100 {line} 100,100"/><polyline points="{line}"/></g>'

    half = 50 / (len(points) - 1)
    tips = "".join(
        f'<rect class="tip" x="{x_of(point.day) - half:.2f}" width="{2 * half:.2f}" height="100">'
        f"<title>{_day(point.day, days)}: {point.open:,} open, {point.finished:,} finished</title></rect>"
        for point in points
    )
    start = x_of(period_start)
    band = f'<rect class="period" x="{start:.2f}" width="{100 - start:.2f}" height="100"/>' if 0 < start < 100 else ""
    scale = "".join(f"<span>{step * row:,}</span>" for row in range(_ROWS, -1, -1))
    ticks = (first.day + (last.day - first.day) * (n / (_DATES - 1)) for n in range(_DATES))
    dates = "".join(f"<span>{_day(day, days)}</span>" for day in ticks)
    told = f"Open tasks went from {first.open:,} to {last.open:,}, and {last.finished:,} were finished."
    return (
        f'<section class="panel chart"><header><h2>Over time</h2><ul class="legend">'
        f'<li class="open"><b>{last.open:,}</b> open</li>'
        f'<li class="finished"><b>{last.finished:,}</b> finished since {_day(first.day, days)}</li>'
        + '<li class="period">this report</li>'
        * bool(band)
        + f'</ul></header><div class="plot"><div class="scale" aria-hidden="true">{scale}</div>'
        f'<svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="{told}">'
        f"{band}{series('open')}{series('finished')}{tips}</svg>"
        f'<div class="dates" aria-hidden="true">{dates}</div></div></section>'
    )


def _round_step(highest: int) -> int:
    """The smallest round distance between grid lines that leaves room for `highest`."""
    steps = (tenths * 10**power // 10 for power in range(12) for tenths in (10, 15, 20, 25, 30, 40, 50, 60, 80))
    return next(int(step) for step in steps if step * _ROWS >= highest)


def _day(day: date, days_shown: int) -> str:
    return f"{day:%Y-%m-%d}" if days_shown > 300 else f"{day:%b} {day.day}"
