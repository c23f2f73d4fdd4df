import click

from workspace_todo.cli.app import App, command
from workspace_todo.output.doctor.view import examined


@command("doctor", "wtodo doctor", "wtodo doctor --fix")
@click.option(
    "--fix", is_flag=True, help="Mend duplicate ids, links to reworded tasks and the index. It deletes nothing."
)
def doctor(app: App, fix: bool) -> None:
    """Find what is wrong, with a remedy for each finding.

    It exits 1 if there is a problem. A mere remark does that only with --strict.
    """
    app.show(examined(app.context, fix=fix))
