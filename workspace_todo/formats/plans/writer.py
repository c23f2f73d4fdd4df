"""Editing a spec tool's plan, in which only the box may change."""

from workspace_todo.formats.markdown.writer import TaskWriter
from workspace_todo.formats.plans.reader import with_mark
from workspace_todo.model import State, Task

_IN_PROGRESS = "-"  # to Kiro, the one tool whose plans are ever marked so


class PlanWriter(TaskWriter):
    form = "a spec tool's plan"
    holds_notes = False
    can_be_rearranged = False

    def move_among_the_open(self, task: Task) -> bool:
        return True

    def set_state(self, task: Task, state: State) -> None:
        ticks = [item.head["mark"] for item in self.draft.document.items.values() if item.head["mark"] in ("x", "X")]
        tick = "X" if 2 * ticks.count("X") > len(ticks) else "x"
        marks = {State.OPEN: " ", State.ACTIVE: _IN_PROGRESS, State.DONE: tick}
        self.draft.replace(task.line, with_mark(self.draft.text(task.line), marks[state]))
