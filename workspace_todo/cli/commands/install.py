from workspace_todo.cli.app import App, LazyGroup, command
from workspace_todo.harnesses.install.targets import TARGETS


@command(
    "install",
    "wtodo install claude --dry-run",
    "wtodo install git",
    cls=LazyGroup,
    modules=dict.fromkeys(TARGETS, "install_harness") | {"git": "install_git", "cron": "install_cron"},
    subcommand_metavar="TARGET",
)
def install(app: App) -> None:
    """Connect wtodo to an agent harness, to git or to cron."""
