import click

from workspace_todo.agents.hooks.run import run_hook
from workspace_todo.cli.app import App, command


# A harness takes exit code 2 for "block", so no argument may be a usage error.
@command("hook", "wtodo hook claude < event.json", context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="HARNESS", nargs=-1)
def hook(app: App, words: tuple[str, ...]) -> None:
    """Answer a harness's event, read from standard input.

    `wtodo install HARNESS` makes a harness call this, and `wtodo install --help` lists them.
    It always exits 0, and leaves what went wrong for `wtodo doctor`.
    """
    run_hook(words[0] if words else "", app.root)
