"""Whether a task is marked as blocked, deferred or in review. Its ancestors' marks do not count here."""

from workspace_todo.model import BLOCKED, DEFERRED, IN_REVIEW, Task

_HELD_BY_TAG = {
    **dict.fromkeys((BLOCKED, "waiting", "on-hold"), BLOCKED),
    **dict.fromkeys((IN_REVIEW, "in-review", "inreview", "in_review", "needs-review"), IN_REVIEW),
    DEFERRED: DEFERRED,
}


def own_hold(task: Task) -> str | None:
    """What its heading or its words say, or else a tag."""
    if task.held:
        return task.held
    for tag in task.tags:
        if held := _HELD_BY_TAG.get(tag.lower()):
            return held
    return None


def is_in_review(task: Task) -> bool:
    return own_hold(task) == IN_REVIEW and task.unfinished
