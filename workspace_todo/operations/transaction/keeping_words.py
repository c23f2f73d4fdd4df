"""Refusing a change that would lose a word of a table's row or of a heading's task."""

from workspace_todo.errors import Refused
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.inferred.lost_words import WordCheck
from workspace_todo.formats.markdown.blocks import Form
from workspace_todo.model import Ref, Task
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.text.quoting import shortened

_CHECKED = {Form.ROW, Form.HEADING}
_MARKDOWN = {*_CHECKED, Form.BULLET, Form.LINE}


def refuse_lost_words(
    files: dict[Draft, TaskFile], arrivals: dict[Ref, tuple[Draft, Task]], retitled: set[Ref]
) -> None:
    """`arrivals` has the tasks that were written anew, by their old refs. A list's task counts if it becomes either."""
    checks = {draft: WordCheck(draft) for draft in files}
    for draft, check in checks.items():
        for task, item in draft.original.items.items():
            if task.ref in arrivals:
                target, arrived = arrivals[task.ref]
                forms = {item.form, target.document.items[arrived].form}
                is_checked = item.form in _MARKDOWN and not forms.isdisjoint(_CHECKED)
                if is_checked and (lost := check.lost_on_the_way(task, checks[target], arrived)):
                    remedy = "Put those words in its title or its notes first, or move it by hand."
                    raise _refusal(f"moving {task.ref}", lost, remedy).at(f"{files[draft].path}:{task.line}")
            elif item.form in _CHECKED and (lost := check.lost_in_place(task, is_retitled=task.ref in retitled)):
                raise _refusal(f"changing {task.ref}", lost, "Edit it by hand.").at(f"{files[draft].path}:{task.line}")


def _refusal(doing: str, lost: list[str], remedy: str) -> Refused:
    return Refused(f"{doing} would lose the words “{shortened(' '.join(lost), 120)}”", remedy)
