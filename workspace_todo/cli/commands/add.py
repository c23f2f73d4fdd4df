from typing import Any

import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.completion import complete_ref, complete_repo, complete_tag
from workspace_todo.cli.options import priority_type
from workspace_todo.cli.stdin import read_stdin
from workspace_todo.cli.writing import changes_tasks
from workspace_todo.errors import UsageError
from workspace_todo.formats import taskwarrior
from workspace_todo.formats.core.outline import Outline
from workspace_todo.operations import adding
from workspace_todo.operations.add_request import AddRequest, add_a_copy, add_outlines
from workspace_todo.operations.inputs import Extras
from workspace_todo.operations.transaction.apply import Operation


@command(
    "add",
    'wtodo add "GoProX: read the GPMF track" --tag media --priority 1',
    'wtodo add "Handle gusts" --parent GoProX#12',
    'wtodo add "Port the firmware commands" --repo GoProX --plan',
    "wtodo add - --repo GoProX < plan.md",
    "task export | wtodo add -",
    "wtodo add --from GoProX#comments/k3f9ab",
)
@click.argument("words", metavar="TITLE", nargs=-1)
@click.option(
    "--repo", "-r", metavar="REPO", shell_complete=complete_repo, help="Its repo [default: as `route` decides]."
)
@click.option("--parent", metavar="REF", shell_complete=complete_ref, help="Make it a subtask of this task.")
@click.option(
    "--from",
    "origin",
    metavar="REF",
    shell_complete=complete_ref,
    help="Copy a comment or a read-only task, with a note of where it came from.",
)
@click.option("--section", metavar="TEXT", help="Put it under this heading, which is made if there is none.")
@click.option(
    "--tag", "-t", "tags", multiple=True, metavar="TAG", shell_complete=complete_tag, help="A tag; repeatable."
)
@click.option("--priority", "-p", type=priority_type, metavar="N", help="0 (highest) to 3, or a word such as high.")
@click.option("--due", metavar="DATE", help="Such as 2026-03-31, friday, +2w or Jan 15.")
@click.option("--defer", metavar="DATE", help="Do not offer it before this day.")
@click.option("--every", metavar="RULE", help="Finishing it adds the next one, such as 1w or monday.")
@click.option("--depends-on", multiple=True, metavar="REF", shell_complete=complete_ref, help="It waits for this task.")
@click.option("--blocks", multiple=True, metavar="REF", shell_complete=complete_ref, help="This task waits for it.")
@click.option("--owner", metavar="NAME", help="Who it is for.")
@click.option("--note", "notes", multiple=True, metavar="TEXT", help="A note; repeatable.")
@click.option(
    "--plan",
    is_flag=False,
    flag_value="default",
    metavar="[NAME]",
    help="Add the steps Analysis to Document as subtasks, or those of a plan in WORKSPACE.toml.",
)
@click.option("--start", is_flag=True, help="Start it too, or its first step if it has steps.")
@changes_tasks
def add(app: App, words: tuple[str, ...], origin: str | None, plan: str | None, **details: Any) -> Operation:
    """Add a task to the repo where it belongs.

    With - for the title, it reads an indented Markdown list from standard input. A step that starts with a repo's
    name, as in "api: add the endpoint", goes to that repo, and its parent waits for it. It also reads what
    Taskwarrior's `task export` prints.
    """
    if plan and plan != "default" and not words:
        words, plan = (plan,), "default"  # in `add --plan TITLE`, the title was taken for a plan's name
    if not (words or origin):
        raise UsageError("give the task a title", "See `wtodo add --help`.")
    extras = Extras(**{name: details.pop(name) for name in Extras._fields})
    request = AddRequest(extras, plan=plan, **details)
    title = " ".join(words)
    if origin:
        return add_a_copy(origin, title, request)
    if title != "-":
        return add_outlines(app.workspace, [Outline(title)], request)
    text = read_stdin("Send it in parts. From Taskwarrior, send only `task -COMPLETED -DELETED export`.")
    if taskwarrior.is_json(text):
        from workspace_todo.operations.importing import import_tasks  # it loads routing

        return import_tasks(taskwarrior.read_export(text), request)
    return add_outlines(app.workspace, adding.outlines_in(app.context, text), request)
