from datetime import datetime

import click

from workspace_todo import clock
from workspace_todo.board.events import read_events
from workspace_todo.board.query import repos_in_scope
from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import groups_option, repos_option
from workspace_todo.history import timing
from workspace_todo.render.page import NOTICE, REF, Page, Row, Table


@command("time", "wtodo time --since 7d", "wtodo time --by day --repo GoProX")
@click.option("--by", type=click.Choice(timing.GROUPINGS), default="task", help="What to sum by [default: task].")
@click.option("--since", type=clock.parse_moment, metavar="WHEN", help="Such as 24h, 7d or a date [default: always].")
@repos_option
@groups_option
def time(app: App, by: str, since: datetime | None, repos: tuple[str, ...], groups: tuple[str, ...]) -> None:
    """Sum the time between each start and its stop or done.

    After 8 hours with no event in a task's family, its timer counts as forgotten, and that silence counts as
    one hour. An agent's timers that run together count once.
    """
    stints = timing.stints_of(app.board, read_events(app.context))
    if repos or groups:
        names = {repo.name for repo in repos_in_scope(app.context, repos, groups)}
        stints = [stint for stint in stints if stint.ref.repo in names]
    stints = [stint for stint in stints if since is None or stint.moments[-1] >= since]
    totals, total = timing.totals(stints, by, since), timing.seconds_in(stints, since)
    titles: dict[str, str] = {stint.ref: stint.title for stint in stints} if by == "task" else {}
    running = {stint.ref for stint in stints if stint.running}
    forgotten = sorted({stint.ref for stint in stints if stint.forgotten})
    if forgotten:
        listed = ", ".join(forgotten[:10]) + (f" and {len(forgotten) - 10} more" if forgotten[10:] else "")
        app.context.warn(None, f"a timer was forgotten on {listed}: each silence of over 8h counts as 1h")

    def row(key: str, seconds: float) -> Row:
        flags = " (running)" * (key in running) + " (forgotten)" * (key in forgotten)
        return [clock.spell_hours(seconds), (key, REF), [(titles.get(key, ""), ""), (flags, NOTICE)]]

    rows: list[Row] = [*(row(*entry) for entry in totals.items()), [clock.spell_hours(total), ("total", "bold"), ""]]
    app.emit(
        lambda: {
            "by": by,
            "totals": [{"key": key, "seconds": round(seconds)} for key, seconds in totals.items()],
            "seconds": round(total),
            "forgotten": forgotten,
        },
        lambda: Page().table(Table(rows, numbers=(0,))),
    )
