from workspace_todo.agents.harnesses.install.targets import TARGETS
from workspace_todo.cli.app import App, LazyGroup, command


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
