import click

from workspace_todo.agents.harnesses.install.targets import AGENTS_MD, SKILL
from workspace_todo.agents.harnesses.registry import all_harnesses
from workspace_todo.cli.app import App, LazyGroup, command
from workspace_todo.cli.commands.install import add_target
from workspace_todo.output.install_git import git_set_up
from workspace_todo.output.install_harness import uninstalled


@command("uninstall", "wtodo uninstall claude", "wtodo uninstall git", cls=LazyGroup, subcommand_metavar="TARGET")
def uninstall(app: App) -> None:
    """Take out what `install` put in."""


@command("git", "wtodo uninstall git", "wtodo uninstall git --shared --dry-run")
@click.option("--shared", is_flag=True, help="Take wtodo's lines out of .gitattributes too.")
@click.option("--dry-run", is_flag=True, help="Print the changes, and make none.")
def uninstall_git(app: App, shared: bool, dry_run: bool) -> None:
    """Have git merge TODO files line by line again."""
    app.show(git_set_up(app.context, wanted=False, shared=shared, dry_run=dry_run))


for harness in all_harnesses():
    add_target(uninstall, harness.name, f"Remove wtodo's {harness.integration} for {harness.title}.", uninstalled)
add_target(uninstall, AGENTS_MD, "Take wtodo's block out of AGENTS.md.", uninstalled)
add_target(uninstall, SKILL, "Remove wtodo's Agent Skill.", uninstalled)
uninstall.add_command(uninstall_git)
