"""The end of `show REPO`: the files that may hold work and are not counted, and how to add them."""

import json
import re

from workspace_todo.output.common.page import QUIET, Page, Row, Table
from workspace_todo.system.storage.files import relative_path
from workspace_todo.system.text.quoting import counted
from workspace_todo.tasks.not_counted import NotCounted
from workspace_todo.workspace.model import Repo

_MOST_NAMED = 20


def add_not_counted(page: Page, repo: Repo, files: list[NotCounted], *, in_full: bool) -> None:
    if not files:
        return
    named = files if in_full else files[:_MOST_NAMED]
    page.heading(f"{counted(len(files), 'file')} not counted")
    page.table(Table([_row(repo, file) for file in named], indent=2))
    if len(named) < len(files):
        page.line((f"and {len(files) - len(named):,} more: --all names them.", QUIET), indent=2)
    if added := [_pattern_for(repo, file.path) for file in named if file.can_be_added]:
        how = f"To count them, give {repo.name} this line in WORKSPACE.toml. A `!` before a path dismisses its file."
        patterns = json.dumps([*(repo.sources or ()), *added], ensure_ascii=False)  # TOML spells a list the same way
        page.line((how, QUIET)).line(f"sources = {patterns}", indent=2)


def _row(repo: Repo, file: NotCounted) -> Row:
    why = f"{file.unfinished:,} open, {file.reason}" if file.unfinished else file.reason
    return [relative_path(file.path, repo.path), (why, QUIET)]


def _pattern_for(repo: Repo, path: str) -> str:
    """One that matches this file alone."""
    pattern = re.sub(r"[*?\[\]\\]|^[!#]", r"\\\g<0>", relative_path(path, repo.path))
    return pattern if "/" in pattern else f"/{pattern}"
