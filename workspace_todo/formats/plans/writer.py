"""Editing a spec tool's plan, in which only the box may change."""

from workspace_todo.formats.core.inline import ITEM
from workspace_todo.formats.markdown.writer import ListWriter
from workspace_todo.formats.plans.reader import without_star
from workspace_todo.model import State, Task

_IN_PROGRESS = "-"  # to Kiro, the one tool whose plans are ever marked so


class PlanWriter(ListWriter):
    description = "a spec tool's plan"
    holds_notes = False
    can_be_rearranged = False

    def set_state(self, task: Task, state: State) -> None:
        signs = [item.head["sign"] for item in self.draft.document.items.values()]
        tick = "X" if signs.count("X") > signs.count("x") else "x"
        sign = {State.OPEN: " ", State.ACTIVE: _IN_PROGRESS, State.DONE: tick}[state]
        line = self.draft.text(task.line)
        head = ITEM.match(without_star(line).replace("\xa0", " "))
        assert head and head["box"] is not None  # it was read as a step
        self.draft.replace(task.line, line[: head.start("box")] + sign + line[head.end("box") :])

    def move_among_the_open(self, task: Task) -> None:
        """A step never moves."""
