from workspace_todo.cli.app import App, LazyGroup, command
from workspace_todo.harnesses.install.targets import TARGETS


@command(
    "uninstall",
    "wtodo uninstall claude",
    "wtodo uninstall git",
    cls=LazyGroup,
    modules=dict.fromkeys(TARGETS, "uninstall_harness") | {"git": "uninstall_git"},
    subcommand_metavar="TARGET",
)
def uninstall(app: App) -> None:
    """Take out what `install` put in."""
