"""Writing a state onto tasks."""

from workspace_todo.errors import Refused
from workspace_todo.formats.choose import writer_for
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.headings import Heading
from workspace_todo.formats.markdown.columns import column_for
from workspace_todo.model import ACTION_FOR_STATE, Action, State, Task
from workspace_todo.operations.returning import move_cards, return_to_the_open
from workspace_todo.operations.transaction.change import Change
from workspace_todo.tasks.claims import claim_on


def put_in_state(change: Change, states: dict[Task, State]) -> None:
    """For tasks of the task set."""
    by_draft: dict[Draft, dict[int, State]] = {}
    for task, state in states.items():
        if _needs_a_mark(change, task, state):
            draft, _ = change.edit(task, _action_for(task, state))
            by_draft.setdefault(draft, {})[task.line] = state
    for draft, by_token in by_draft.items():
        mark(change, draft, by_token)


def mark(change: Change, draft: Draft, states: dict[int, State]) -> None:
    """By the tasks' tokens. A card moves to its column, and a task whose heading would overrule it to the open ones."""
    columns = _columns_for(change, draft, states)
    for token, state in states.items():
        task = draft.task(token)
        stated = draft.document.items[task].stated
        is_said_by_its_column = state == State.ACTIVE and token in columns and not (stated and stated.mark)
        try:
            writer_for(draft, task, change.today).set_state(task, State.OPEN if is_said_by_its_column else state)
        except Refused as error:
            raise error.at(change.files[draft].path) from None
    tokens = {token: draft.lines[column.line - 1].token for token, column in columns.items()}
    draft.settle()
    if tokens:
        move_cards(draft, tokens)
    for token, state in states.items():
        if state != State.ACTIVE or draft.document.marks_start:
            _see_that_it_holds(change, draft, token, state)


def _columns_for(change: Change, draft: Draft, states: dict[int, State]) -> dict[int, Heading]:
    has_an_active_heading = any(heading.kind == "active" for heading in draft.document.blocks.headings)
    if not (has_an_active_heading and change.files[draft].takes(Action.ARCHIVE)):
        return {}
    return {token: column for token, state in states.items() if (column := column_for(draft, draft.task(token), state))}


def _see_that_it_holds(change: Change, draft: Draft, token: int, state: State) -> None:
    task = draft.task(token)
    is_overruled = task.state != state and task.parent is None and state == State.OPEN
    if is_overruled and not writer_for(draft, task, change.today).move_among_the_open(task):
        return_to_the_open(draft, task)
    task = draft.task(token)
    if task.state != state:
        cause = f"its heading, {task.section}, or its text" if task.section else "its text"
        raise Refused(
            f"{task.ref} would stay {task.state} because of {cause}", "Change its parent, or edit it by hand."
        )


def _needs_a_mark(change: Change, task: Task, state: State) -> bool:
    """Where `start` leaves no mark, the event log says who is at work on what."""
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
