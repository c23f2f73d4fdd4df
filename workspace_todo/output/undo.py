"""`undo`: what was taken back, and in which files."""

from dataclasses import dataclass

from workspace_todo.operations.transaction.apply import Outcome
from workspace_todo.output.changes import ChangeView, add_outcome
from workspace_todo.output.common.page import GOOD, QUIET, REF, Page, Row, Table, short_path
from workspace_todo.output.common.view import Data, View
from workspace_todo.tasks.events import Event


@dataclass
class UndoView(View):
    undone: list[Event]
    outcome: Outcome

    def data(self) -> Data:
        undone = [{"ref": event.ref, "action": event.action, "title": event.title} for event in self.undone]
        return ChangeView(self.outcome).data() | {"undone": undone}

    def page(self) -> Page:
        rows: list[Row] = [[(f"undid {event.action}", GOOD), (event.ref, REF), event.title] for event in self.undone]
        page = Page().table(Table(rows))
        if self.outcome.files:
            cwd = self.outcome.task_set.context.cwd
            paths = [short_path(path, cwd) for path in self.outcome.files]
            page.line((f"in {', '.join(paths)}", QUIET))
        # The rows above have named the tasks already.
        return add_outcome(page, self.outcome._replace(effects=[]))
