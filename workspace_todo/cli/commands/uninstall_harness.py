from workspace_todo.agents.harnesses.install.edits import make_edits, plan_uninstall
from workspace_todo.agents.harnesses.install.targets import AGENTS_MD, SKILL, InstallTarget
from workspace_todo.agents.harnesses.registry import all_harnesses
from workspace_todo.cli.app import App
from workspace_todo.cli.commands.install_harness import harness_command, show_edits


def _uninstall(app: App, target: InstallTarget, dry_run: bool) -> None:
    edits = plan_uninstall(target)
    if not dry_run:
        make_edits(target, edits, uninstalling=True)
    show_edits(app, target, edits, target.advice_after_uninstall() if edits else [], dry_run)


COMMANDS = [
    *(
        harness_command(
            "uninstall", harness.name, f"Remove wtodo's {harness.integration} for {harness.title}.", _uninstall
        )
        for harness in all_harnesses()
    ),
    harness_command("uninstall", AGENTS_MD, "Take wtodo's block out of AGENTS.md.", _uninstall),
    harness_command("uninstall", SKILL, "Remove wtodo's Agent Skill.", _uninstall),
]
