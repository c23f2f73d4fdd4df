"""Writing a state onto tasks."""

from workspace_todo.errors import Refused
from workspace_todo.formats.core.draft import Draft
from workspace_todo.model import ACTION_FOR_STATE, Action, State, Task
from workspace_todo.operations.transaction.change import Change
from workspace_todo.tasks.claims import claim_on


def put_in_state(change: Change, states: dict[Task, State]) -> None:
    """Write states onto tasks of the task set."""
    by_draft: dict[Draft, dict[int, State]] = {}
    for task, state in states.items():
        if _must_be_written(change, task, state):
            draft, _ = change.locate(task, _action_for(task, state))
            by_draft.setdefault(draft, {})[task.line] = state
    for draft, by_token in by_draft.items():
        write_states(change, draft, by_token)


def write_states(change: Change, draft: Draft, states: dict[int, State]) -> None:
    """Write states by the tasks' tokens. A card moves to its column, and a reopened task from under Done."""
    columns = _columns_for(change, draft, states)
    with change.writing_each(draft, states) as tasks:
        for writer, task in tasks:
            token, stated = draft.token(task), draft.document.items[task].stated
            has_a_status = stated is not None and stated.status is not None
            is_said_by_its_column = states[token] == State.ACTIVE and token in columns and not has_a_status
            writer.set_state(task, State.OPEN if is_said_by_its_column else states[token])
    for column in dict.fromkeys(columns.values()):
        cards = [token for token, its_column in columns.items() if its_column == column]
        with change.writing_at(draft, cards[0]) as (writer, _):
            writer.move_to_column([draft.task(card) for card in cards], column)
    for token, state in states.items():
        if state != State.ACTIVE or draft.document.marks_start:
            _see_that_it_holds(change, draft, token, state)


def _columns_for(change: Change, draft: Draft, states: dict[int, State]) -> dict[int, int]:
    """By the token of each card that must move, that of its column's heading."""
    has_an_active_heading = any(heading.kind == "active" for heading in draft.document.blocks.headings)
    if not (has_an_active_heading and change.files[draft].takes(Action.ARCHIVE)):
        return {}
    columns = {}
    for token, state in states.items():
        with change.writing_at(draft, token) as (writer, task):
            if column := writer.column_for(task, state):
                columns[token] = column
    return columns


def _see_that_it_holds(change: Change, draft: Draft, token: int, state: State) -> None:
    task = draft.task(token)
    if task.state != state and task.parent is None and state == State.OPEN:
        with change.writing_at(draft, token) as (writer, task):
            writer.move_among_the_open(task)
    task = draft.task(token)
    if task.state != state:
        cause = f"its heading, {task.section}, or its text" if task.section else "its text"
        raise Refused(
            f"{task.ref} would stay {task.state} because of {cause}", "Change its parent, or edit it by hand."
        )


def _must_be_written(change: Change, task: Task, state: State) -> bool:
    """Whether the file has to say so. Where `start` leaves no mark, the event log says who is at work on what."""
    if state == State.ACTIVE:
        return change.may(Action.START, task)
    if state == State.OPEN and task.unfinished:
        is_marked = task not in change.task_set.file_of(task).started_unmarked
        return is_marked and (change.may(Action.STOP, task) or claim_on(change.task_set, task) is None)
    return True


def _action_for(task: Task, state: State) -> Action:
    if state == State.OPEN:
        return Action.STOP if task.unfinished else Action.REOPEN
    return ACTION_FOR_STATE[state]
