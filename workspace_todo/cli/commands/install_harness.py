from collections.abc import Callable
from typing import Any

import click

from workspace_todo.agents.harnesses.harness import Advice
from workspace_todo.agents.harnesses.install.edits import FileEdit, make_edits, plan_install
from workspace_todo.agents.harnesses.install.targets import AGENTS_MD, SKILL, InstallTarget
from workspace_todo.agents.harnesses.registry import all_harnesses
from workspace_todo.cli.app import App, command
from workspace_todo.operations.transaction.baseline import diff_of
from workspace_todo.output.page import GOOD, QUIET, REF, Page, Table
from workspace_todo.output.tasklist import short_path
from workspace_todo.workspace.load import current_folder


def harness_command(verb: str, name: str, summary: str, action: Callable[[App, InstallTarget, bool], None]) -> Any:
    @command(name, f"wtodo {verb} {name} --dry-run", f"wtodo {verb} {name} --global", help=summary)
    @click.option("--global", "everywhere", is_flag=True, help="In the home folder, for every workspace and repo.")
    @click.option("--dry-run", is_flag=True, help="Show the changes, and write nothing.")
    def run(app: App, everywhere: bool, dry_run: bool) -> None:
        if not everywhere:
            app.workspace.require_config()
        action(app, InstallTarget(name, None if everywhere else app.workspace.root), dry_run)

    return run


def show_edits(app: App, target: InstallTarget, edits: list[FileEdit], steps: list[Advice], dry_run: bool) -> None:
    cwd = current_folder()

    def diff(edit: FileEdit) -> str:
        return diff_of(short_path(edit.path, cwd).lstrip("/"), edit.before or b"", edit.after or b"")

    def view() -> Page:
        page = Page()
        # A whole file of ours is no news, but a change to one of the user's is.
        for edit in (edit for edit in edits if not target.owns_whole(edit.path)):
            page.diff(diff(edit) if dry_run or edit.action == "changed" else "")
        rows = [(edit.action, short_path(edit.path, cwd)) for edit in edits]
        page.table(Table([(action, QUIET if action == "unchanged" else GOOD), path] for action, path in rows))
        if not edits:
            page.line(f"{target.name} is not installed in {target.root or 'the home folder'}.")
        if dry_run:
            return page.line(("Dry run: nothing was written.", QUIET))
        for step in steps:
            page.gap().line(step.text).table(Table([[(line, REF)] for line in step.commands], indent=2))
        return page

    app.emit(
        lambda: {
            "target": target.name,
            "dry_run": dry_run,
            "files": [{"path": edit.path, "action": edit.action, "diff": diff(edit)} for edit in edits],
            "steps": [step._asdict() for step in steps],
        },
        view,
    )


def _install(app: App, target: InstallTarget, dry_run: bool) -> None:
    edits, steps = plan_install(target), target.advice_after_install()
    if not dry_run:
        make_edits(target, edits)

    show_edits(app, target, edits, steps, dry_run)


COMMANDS = [
    *(
        harness_command("install", harness.name, f"Add the {harness.integration} for {harness.title}.", _install)
        for harness in all_harnesses()
    ),
    harness_command("install", AGENTS_MD, "Keep a block of working habits in AGENTS.md.", _install),
    harness_command("install", SKILL, "Add those habits as an Agent Skill.", _install),
]
