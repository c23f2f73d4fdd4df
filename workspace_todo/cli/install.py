from workspace_todo.cli.app import App, LazyGroup, command

HARNESSES = ("openclaw", "pi", "claude", "codex", "gemini", "cursor", "agents-md")


@command(
    "install",
    "wtodo install claude --dry-run",
    "wtodo install git",
    cls=LazyGroup,
    modules=dict.fromkeys(HARNESSES, "install_harness") | {"git": "install_git", "cron": "install_cron"},
    subcommand_metavar="TARGET",
)
def install(app: App) -> None:
    """Connect wtodo to an agent harness, to git or to cron."""
