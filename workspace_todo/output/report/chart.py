"""The geometry of the chart of open and finished tasks. Positions are percentages of the plot."""

from datetime import date
from typing import NamedTuple

from workspace_todo.history.reports.model import Point

_ROWS = 4
_DATES = 5
_ROUND_TENTHS = (10, 15, 20, 25, 30, 40, 50, 60, 80)


class Column(NamedTuple):
    x: float
    day: str
    point: Point
    open_y: float
    finished_y: float


class Chart(NamedTuple):
    columns: list[Column]
    period_x: float
    """Where the report's period begins."""
    scale: list[int]
    dates: list[str]


def chart_of(points: list[Point], period_start: date) -> Chart | None:
    if len(points) < 2:
        return None
    step = _round_step(max(max(point.open, point.finished) for point in points))
    first, last = points[0].day, points[-1].day
    days = (last - first).days

    def x_of(day: date) -> float:
        return 100 * max((day - first).days, 0) / days

    def y_of(count: int) -> float:
        return 100 - 100 * count / (step * _ROWS)

    return Chart(
        [
            Column(x_of(point.day), _day(point.day, days), point, y_of(point.open), y_of(point.finished))
            for point in points
        ],
        x_of(period_start),
        [step * row for row in range(_ROWS, -1, -1)],
        [_day(first + (last - first) * (tick / (_DATES - 1)), days) for tick in range(_DATES)],
    )


def _round_step(highest: int) -> int:
    """The smallest round distance between grid lines that leaves room for `highest`."""
    magnitude = 1
    while True:
        for tenths in _ROUND_TENTHS:
            step = magnitude * tenths // 10
            if step * _ROWS >= highest:
                return step
        magnitude *= 10


def _day(day: date, days_shown: int) -> str:
    return f"{day:%Y-%m-%d}" if days_shown > 300 else f"{day:%b} {day.day}"
