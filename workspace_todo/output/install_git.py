"""`install git` and `uninstall git`: what became of each repo's settings."""

import os
from dataclasses import dataclass

from workspace_todo.merge.install import SettingEdit, Setup, set_up_driver
from workspace_todo.operations.transaction.baseline import diff_of
from workspace_todo.output.common.page import BAD, DRY_RUN, GOOD, QUIET, REF, Page, Row, Span, Table, short_path
from workspace_todo.output.common.view import Data, View
from workspace_todo.sources.kinds.todo import MERGE_DRIVER
from workspace_todo.workspace.context import Context

_STYLES = {"installed": GOOD, "removed": GOOD, "failed": BAD}


@dataclass
class GitSetupView(View):
    setups: list[Setup]
    wanted: bool
    """True for `install`, and False for `uninstall`."""
    dry_run: bool
    cwd: str

    def data(self) -> Data:
        return {"repos": [self._setup_data(setup) for setup in self.setups], "dry_run": self.dry_run}

    def page(self) -> Page:
        page = Page().table(Table([self._row(setup) for setup in self.setups]))
        if self.dry_run:
            # Members that share a checkout share its edits.
            edits = dict.fromkeys(edit for setup in self.setups for edit in setup.edits)
            for edit in edits:
                page.diff(self._diff(edit))
            page.line(DRY_RUN)
        return page

    def fails(self, *, strict: bool) -> bool:
        return any(setup.error for setup in self.setups)

    def _setup_data(self, setup: Setup) -> Data:
        return {
            "name": setup.repo.name,
            "path": setup.repo.path,
            "result": self._result(setup),
            "files": [edit.file for edit in setup.edits],
            "error": setup.error,
        }

    def _row(self, setup: Setup) -> Row:
        result = self._result(setup)
        return [(result, _STYLES.get(result, QUIET)), (setup.repo.name, REF), self._remark(setup)]

    def _result(self, setup: Setup) -> str:
        if setup.error:
            return "failed"
        if not setup.checkout:
            return "skipped"
        if not setup.edits:
            return "unchanged"
        return "installed" if self.wanted else "removed"

    def _remark(self, setup: Setup) -> Span:
        if setup.error:
            return setup.error, ""
        if setup.checkout:
            return ", ".join(short_path(edit.file, self.cwd) for edit in setup.edits), QUIET
        if os.path.isdir(setup.repo.path):
            return "not a git checkout", QUIET
        return "its folder is missing", QUIET

    def _diff(self, edit: SettingEdit) -> str:
        file, before, after = edit
        return diff_of(short_path(file, self.cwd), _as_written(file, before), _as_written(file, after))


def git_set_up(context: Context, *, wanted: bool, shared: bool, dry_run: bool) -> GitSetupView:
    """Install the merge driver in each repo, or take it out if it is not `wanted`."""
    context.workspace.require_config()
    setups = set_up_driver(context, wanted=wanted, shared=shared, dry_run=dry_run)
    return GitSetupView(setups, wanted, dry_run, context.cwd)


def _as_written(file: str, text: str | None) -> bytes:
    """An edit holds the whole of an attributes file, but only the driver's command of git's config."""
    if not text:
        return b""
    if not file.endswith("attributes"):
        text = f"merge.{MERGE_DRIVER}.driver = {text}\n"
    return text.encode("utf-8", "replace")
