from workspace_todo.agents.install.targets import TARGETS
from workspace_todo.cli.app import App, LazyGroup, command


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
