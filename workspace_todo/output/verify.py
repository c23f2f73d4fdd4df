"""`verify`: what changed outside wtodo since its last write."""

from dataclasses import dataclass

from workspace_todo.output.common.page import GOOD, NOTICE, QUIET, REF, Page, Span
from workspace_todo.output.common.view import Data, View
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.text.quoting import counted


@dataclass
class VerifyView(View):
    diffs: dict[TaskFile, str | None]
    """A diff is empty if the file is the same, and None if wtodo never wrote it."""
    accepted: bool

    def data(self) -> Data:
        return {"repos": [_file_data(file, diff) for file, diff in self.diffs.items()], "accepted": self.accepted}

    def page(self) -> Page:
        page = Page()
        for file, diff in self.diffs.items():
            if diff:
                page.line((file.repo.name, REF), self._verdict(file)).diff(diff).gap()
        diffs = list(self.diffs.values())
        same = diffs.count("")
        them = "it" if same == 1 else "them"
        page.line(f"{counted(same, 'file')} as wtodo left {them}.")
        unknown = diffs.count(None)
        if unknown and not self.accepted:
            page.line((f"{counted(unknown, 'file')} that wtodo has not written yet, with nothing to compare.", QUIET))
        return page

    def fails(self, *, strict: bool) -> bool:
        if self.accepted:
            return False
        changed = [file for file, diff in self.diffs.items() if diff]
        return any(strict or file.repo.protect for file in changed)

    def _verdict(self, file: TaskFile) -> Span:
        if self.accepted:
            return " accepted", GOOD
        if file.repo.protect:
            return " was changed outside wtodo, so writes are stopped until `wtodo verify --accept REASON`", NOTICE
        return " was changed outside wtodo", NOTICE


def _file_data(file: TaskFile, diff: str | None) -> Data:
    return {
        "name": file.repo.name,
        "file": file.path,
        "changed": bool(diff),
        "diff": diff,
        "protected": file.repo.protect,
    }
