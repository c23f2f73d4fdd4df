from typing import Any

import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.completion import complete_tag
from workspace_todo.cli.options import refs_argument
from workspace_todo.cli.writing import write_options
from workspace_todo.operations import editing
from workspace_todo.operations.transaction.apply import apply
from workspace_todo.operations.transaction.change import Change
from workspace_todo.output.changes import ChangeView
from workspace_todo.tasks.refs import resolve_to_read
from workspace_todo.workspace.editor import open_in_editor


@command(
    "edit",
    'wtodo edit GoProX#12 --title "Port the firmware commands" --tag cli',
    'wtodo edit "geotag clips" GoProX#13 --priority high --due friday',
    "wtodo edit GoProX#12 --defer 'next month' --due none",
)
@refs_argument
@click.option("--title", metavar="TEXT", help="The new title. An old handle forwards to the new one.")
@click.option("--tag", "-t", "tags", multiple=True, metavar="TAG", shell_complete=complete_tag, help="Add this tag.")
@click.option("--untag", "untags", multiple=True, metavar="TAG", shell_complete=complete_tag, help="Remove this tag.")
@click.option("--priority", "-p", metavar="N", help="0 (highest) to 3, a word such as high, or none.")
@click.option("--due", metavar="DATE", help="Such as 2026-03-31, friday, +2w or Jan 15; or none.")
@click.option("--defer", metavar="DATE", help="Do not offer it before this day; or none.")
@click.option("--every", metavar="RULE", help="Come round again, such as 1w or monday; or none.")
@click.option("--owner", metavar="NAME", help="A name, or none.")
@click.option("--hide/--unhide", default=None, help="Take it out of every view but --all, without touching its file.")
@write_options
def edit(app: App, refs: tuple[str, ...], dry_run: bool, commit: bool | None, **given: Any) -> None:
    """Change the title, tags, priority, dates or owner of tasks.

    With no option, on a terminal, it opens your editor at the task's line.
    """
    edits = editing.Edits(**given)
    has_no_option = edits == editing.Edits() and not dry_run
    if has_no_option and len(refs) == 1 and app.is_interactive:
        task = resolve_to_read(app.task_set, refs[0], pruned=True)
        open_in_editor(app.task_set.path_to_edit(task), task.line)
        return

    def operation(change: Change) -> None:
        editing.edit(change, change.resolve_all(refs), edits)

    app.show(ChangeView(apply(app.context, operation, dry_run=dry_run, commit=commit)))
