"""Writing a state onto tasks."""

from workspace_todo.changes.change import Change
from workspace_todo.errors import Refused
from workspace_todo.model import State, Task
from workspace_todo.todofile.states import set_state


def put_in_state(change: Change, states: dict[Task, State]) -> None:
    """Mark each task. One whose heading would overrule the mark, such as In Progress, moves to the open tasks."""
    for task, state in states.items():
        draft, current = change.edit(task)
        set_state(draft, current, state, change.today)
    change.settle()
    for task, state in states.items():
        draft, current = change.edit(task)
        if current.state != state and current.parent is None and state == State.OPEN:
            from workspace_todo.operations.returning import keep_priority, place_of, spot_to_return_to
            from workspace_todo.todofile.relocate import move_families

            place = place_of(draft, current)
            move_families(draft, [current], spot_to_return_to(draft, current, place))
            keep_priority(draft, task.line, place)
            draft, current = change.edit(task)
        if current.state != state:
            cause = f"its heading, {current.section}, or its text" if current.section else "its text"
            raise Refused(
                f"{task.ref} would stay {current.state} because of {cause}", "Change its parent, or edit it by hand."
            )
