import os

import click

from workspace_todo.cli.app import App, command
from workspace_todo.merge.install import SettingEdit, Setup, set_up_driver
from workspace_todo.operations.transaction.baseline import diff_of
from workspace_todo.output.page import BAD, GOOD, QUIET, REF, Page, Row, Table
from workspace_todo.output.tasklist import short_path
from workspace_todo.sources.kinds.todo import MERGE_DRIVER

_STYLES = {"installed": GOOD, "removed": GOOD, "failed": BAD}


@command("git", "wtodo install git", "wtodo install git --shared --dry-run")
@click.option("--shared", is_flag=True, help="Name the files in .gitattributes, to commit, not in .git/info.")
@click.option("--dry-run", is_flag=True, help="Print the changes, and make none.")
def install_git(app: App, shared: bool, dry_run: bool) -> None:
    """Have git merge TODO files task by task.

    It changes each repo's local git settings, so run it once on every machine.
    """
    set_up(app, wanted=True, shared=shared, dry_run=dry_run)


def set_up(app: App, *, wanted: bool, shared: bool, dry_run: bool) -> None:
    app.workspace.require_config()
    setups = set_up_driver(app.context, wanted=wanted, shared=shared, dry_run=dry_run)
    app.status = int(any(setup.error for setup in setups))
    app.emit(
        lambda: {"repos": [_data(setup, wanted) for setup in setups], "dry_run": dry_run},
        lambda: _page(setups, wanted, dry_run, app.context.cwd),
    )


def _result(setup: Setup, wanted: bool) -> str:
    if setup.error or not setup.checkout:
        return "failed" if setup.error else "skipped"
    return ("installed" if wanted else "removed") if setup.edits else "unchanged"


def _data(setup: Setup, wanted: bool) -> dict[str, object]:
    names = {"name": setup.repo.name, "path": setup.repo.path, "result": _result(setup, wanted)}
    return names | {"files": [edit.file for edit in setup.edits], "error": setup.error}


def _page(setups: list[Setup], wanted: bool, dry_run: bool, cwd: str) -> Page:
    def row(setup: Setup) -> Row:
        result = _result(setup, wanted)
        files = ", ".join(short_path(edit.file, cwd) for edit in setup.edits)
        why_not = "not a git checkout" if os.path.isdir(setup.repo.path) else "its folder is missing"
        remark = setup.error or (files if setup.checkout else why_not)
        return [(result, _STYLES.get(result, QUIET)), (setup.repo.name, REF), (remark, "" if setup.error else QUIET)]

    page = Page().table(Table(map(row, setups)))
    if dry_run:
        for edit in dict.fromkeys(edit for setup in setups for edit in setup.edits):
            page.diff(diff_of(short_path(edit.file, cwd), *_texts(edit)))
        page.line(("Dry run: nothing was written.", QUIET))
    return page


def _texts(edit: SettingEdit) -> tuple[bytes, bytes]:
    spelling = "{}" if edit.file.endswith("attributes") else f"merge.{MERGE_DRIVER}.driver = {{}}\n"
    before, after = (spelling.format(text).encode("utf-8", "replace") if text else b"" for text in edit[1:])
    return before, after
