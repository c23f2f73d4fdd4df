"""Files whose headings are the columns of a board, such as Todo, In Progress and Done."""

from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.headings import LABEL_LEVEL, Heading, is_only_a_kind, phrases_in
from workspace_todo.model import State, Task

_KIND_FOR = {State.OPEN: "open", State.ACTIVE: "active", State.DONE: "done"}
_FOR_LATER = ("backlog", "planned", "inbox")


def column_for(draft: Draft, task: Task, state: State) -> Heading | None:
    """The column that a card moves to for this state. None if it is no card, or is there already."""
    item = draft.document.items[task]
    if task.parent or state not in _KIND_FOR or draft.dialect.layout or draft.dialect.managed:
        return None
    own = item.heading
    while own and not _is_a_column(own):
        own = own.outer
    if own is None:
        return None
    columns = [other for other in draft.document.blocks.headings if other.outer is own.outer and _is_a_column(other)]
    if not {column.kind for column in columns if not column.held}.issuperset(_KIND_FOR.values()):
        return None
    if own.kind == _KIND_FOR[state] and not own.held:
        return None
    fitting = (column for column in columns if column.kind == _KIND_FOR[state] and not column.held)
    return min(fitting, key=lambda column: phrases_in(column.title)[0] in _FOR_LATER)


def _is_a_column(heading: Heading) -> bool:
    is_held_by_another = heading.outer is not None and heading.outer.held is not None
    is_a_hold = heading.held is not None and len(phrases_in(heading.title)) == 1 and not is_held_by_another
    return heading.level < LABEL_LEVEL and (is_a_hold or is_only_a_kind(heading.title))
