"""`merge-driver`: what a person should know about one merge. git shows the hints, and needs no page."""

from dataclasses import dataclass

from workspace_todo.merge.driver import MergeResult
from workspace_todo.output.common.view import Data, View
from workspace_todo.system.text.quoting import shortened

_LONGEST_TITLE = 60


@dataclass
class MergeDriverView(View):
    result: MergeResult
    path: str

    def data(self) -> Data:
        result = self.result
        return {
            "clean": result.clean,
            "conflicts": [clash._asdict() for clash in result.clashes],
            "renumbered": [change._asdict() for change in result.renumbered],
            "retitled": [change._asdict() for change in result.retitled],
            "by_lines": result.by_lines,
        }

    def page(self) -> str:
        return ""

    def hints(self) -> list[str]:
        result, path = self.result, self.path
        remarks = []
        for old_id, new_id, title in result.renumbered:
            remarks.append(f"{path}: #{old_id} is taken, so “{shortened(title)}” is now #{new_id}")
        for task_id, old_title, new_title in result.retitled:
            remarks.append(
                f"{path}: the edits to #{task_id} “{old_title[:_LONGEST_TITLE]}” "
                f"went to “{new_title[:_LONGEST_TITLE]}”. Check that it is the same task."
            )
        for line, reason in result.clashes:
            remarks.append(f"{path}:{line}: conflict: {reason}")
        if result.by_lines:
            remarks.append(f"{path} was merged line by line: {result.by_lines}. Check it, and run `wtodo doctor`.")
        return [f"wtodo: {remark}" for remark in remarks]

    def fails(self, *, strict: bool) -> bool:
        return not self.result.clean
