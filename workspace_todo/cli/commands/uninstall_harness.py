from workspace_todo.cli.app import App
from workspace_todo.cli.commands.install_harness import harness_command, show_edits
from workspace_todo.harnesses.install.edits import make_edits, plan_uninstall
from workspace_todo.harnesses.install.targets import Target


def _uninstall(app: App, target: Target, dry_run: bool) -> None:
    edits = plan_uninstall(target)
    if not dry_run:
        make_edits(target, edits, uninstalling=True)
    show_edits(app, target, edits, target.steps_after_uninstall() if edits else [], dry_run)


openclaw = harness_command("uninstall", "openclaw", "Remove the plugin for OpenClaw.", _uninstall)
pi = harness_command("uninstall", "pi", "Remove the extension for pi.", _uninstall)
claude = harness_command("uninstall", "claude", "Take wtodo's hooks out of Claude Code's settings.", _uninstall)
codex = harness_command("uninstall", "codex", "Remove wtodo's hooks for Codex.", _uninstall)
gemini = harness_command("uninstall", "gemini", "Take wtodo's hooks out of Gemini CLI's settings.", _uninstall)
cursor = harness_command("uninstall", "cursor", "Remove wtodo's hooks for Cursor.", _uninstall)
agents_md = harness_command("uninstall", "agents-md", "Take wtodo's block out of AGENTS.md.", _uninstall)
