"""Writing a state onto tasks."""

from workspace_todo.board.claims import claim_on
from workspace_todo.changes.change import Change
from workspace_todo.errors import Refused
from workspace_todo.forms.writing.choose import writer_for
from workspace_todo.model import ACTION_FOR_STATE, Action, State, Task


def put_in_state(change: Change, states: dict[Task, State]) -> None:
    """Mark each task. One whose heading would overrule the mark, such as In Progress, moves to the open tasks."""
    states = {task: state for task, state in states.items() if _needs_a_mark(change, task, state)}
    for task, state in states.items():
        with change.writing(task, _action_for(task, state)) as (writer, current):
            writer.set_state(current, state)
    change.settle()
    for task, state in states.items():
        draft = change.draft(change.board.file_of(task))
        current = draft.task(task.line)
        if state == State.ACTIVE and not draft.document.marks_start:
            continue
        if current.state != state and current.parent is None and state == State.OPEN:
            if not writer_for(draft, current, change.today).move_among_the_open(current):
                from workspace_todo.operations.returning import return_to_the_open

                return_to_the_open(draft, current)
            current = draft.task(task.line)
        if current.state != state:
            cause = f"its heading, {current.section}, or its text" if current.section else "its text"
            raise Refused(
                f"{task.ref} would stay {current.state} because of {cause}", "Change its parent, or edit it by hand."
            )


def _needs_a_mark(change: Change, task: Task, state: State) -> bool:
    """Where `start` leaves no mark, the event log says who is at work on what."""
    if state == State.ACTIVE:
        return change.may(Action.START, task)
    if state == State.OPEN and task.unfinished:
        is_marked = task not in change.board.file_of(task).started_unmarked
        return is_marked and (change.may(Action.STOP, task) or claim_on(change.board, task) is None)
    return True


def _action_for(task: Task, state: State) -> Action:
    if state == State.OPEN:
        return Action.STOP if task.unfinished else Action.REOPEN
    return ACTION_FOR_STATE[state]
