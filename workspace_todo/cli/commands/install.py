from collections.abc import Callable

import click

from workspace_todo.agents.harnesses.install.targets import AGENTS_MD, SKILL, InstallTarget
from workspace_todo.agents.harnesses.registry import all_harnesses
from workspace_todo.cli.app import App, LazyGroup, command
from workspace_todo.output.install import TargetsView
from workspace_todo.output.install_harness import HarnessEditsView, installed


@command(
    "install",
    "wtodo install",
    "wtodo install claude --dry-run",
    "wtodo install git",
    cls=LazyGroup,
    modules={"git": "install_git", "cron": "install_cron"},
    subcommand_metavar="[TARGET]",
    invoke_without_command=True,
)
def install(app: App) -> None:
    """Connect wtodo to an agent harness, to git or to cron.

    With no target, list the harnesses on this machine, and what is installed for each.
    """
    if click.get_current_context().invoked_subcommand is None:
        app.show(TargetsView(app.workspace))


def add_target(
    group: click.Group, name: str, summary: str, action: Callable[[InstallTarget, bool], HarnessEditsView]
) -> None:
    """Give `install` or `uninstall` a subcommand for one target."""

    @command(name, f"wtodo {group.name} {name} --dry-run", f"wtodo {group.name} {name} --global", help=summary)
    @click.option("--global", "everywhere", is_flag=True, help="In the home folder, for every workspace and repo.")
    @click.option("--dry-run", is_flag=True, help="Show the changes, and write nothing.")
    def subcommand(app: App, everywhere: bool, dry_run: bool) -> None:
        root = None
        if not everywhere:
            app.workspace.require_config()
            root = app.workspace.root
        app.show(action(InstallTarget(name, root), dry_run))

    group.add_command(subcommand)


for harness in all_harnesses():
    add_target(install, harness.name, f"Add the {harness.integration} for {harness.title}.", installed)
add_target(install, AGENTS_MD, "Keep a block of working habits in AGENTS.md.", installed)
add_target(install, SKILL, "Add those habits as an Agent Skill.", installed)
