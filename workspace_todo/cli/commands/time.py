from datetime import datetime

import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import groups_option, repos_option
from workspace_todo.history import timing
from workspace_todo.output.time import time_spent
from workspace_todo.system import clock
from workspace_todo.tasks.query import repos_in_scope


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
    scope = repos_in_scope(app.context, repos, groups) if repos or groups else None
    app.show(time_spent(app.task_set, by, since, scope))
