from typing import Any

import click

from workspace_todo.cli.app import App, command
from workspace_todo.operations.membership import add_repo
from workspace_todo.output.repo import RepoAddedView


@command("add", "wtodo repo add ~/src/goprox-python --name GoProX --alias gp --group media")
@click.argument("path", type=click.Path())
@click.option("--name", metavar="NAME", help="Its name in refs [default: its folder's].")
@click.option("--todo", metavar="FILE", help="Its task file, if that is not TODO.md.")
@click.option("--url", metavar="URL", help="Where `repo clone` gets it [default: its origin].")
@click.option("--alias", "aliases", multiple=True, metavar="NAME", help="Another name; repeatable.")
@click.option("--group", "groups", multiple=True, metavar="GROUP", help="A group; repeatable.")
@click.option(
    "--keyword", "keywords", multiple=True, metavar="WORD", help="A word that routes tasks to it; repeatable."
)
def add(app: App, path: str, name: str | None, **given: Any) -> None:
    """Make a folder a member. It needs neither git nor a TODO.md."""
    settings = {key: list(value) if isinstance(value, tuple) else value for key, value in given.items()}
    app.show(RepoAddedView(add_repo(app.context, path, name, settings)))
