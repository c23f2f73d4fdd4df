"""Tasks as rows. Each row starts with the ref that the next command takes."""

from collections.abc import Iterator

from workspace_todo.model import PRIORITY_TAGS, STATE_TAGS, Action, State, Task
from workspace_todo.output.common.page import BAD, GOOD, INFERRED, NOTICE, QUIET, REF, TAG, TITLE, Row, Span, short_path
from workspace_todo.system import clock
from workspace_todo.system.text.durations import spell_span
from workspace_todo.tasks.branches.model import in_words
from workspace_todo.tasks.claims import claim_on, is_forgotten, is_stale
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import INBOX

STATE_STYLES = {
    State.OPEN: "",
    State.ACTIVE: f"bold {NOTICE}",
    State.DONE: GOOD,
    State.CANCELLED: QUIET,
    State.DELETED: QUIET,
}
PAST_TENSE = {
    Action.ADD: "added",
    Action.START: "started",
    Action.STOP: "stopped",
    Action.DONE: "done",
    Action.REOPEN: "reopened",
    Action.CANCEL: "cancelled",
    Action.DELETE: "deleted",
    Action.RESTORE: "restored",
    Action.EDIT: "edited",
    Action.NOTE: "noted",
    Action.CONTEXT: "context set",
    Action.DECISION: "decided",
    Action.ARCHIVE: "archived",
    Action.PRUNE: "pruned",
    Action.CONVERT: "converted",
    Action.MOVE: "moved",
    Action.LINK: "linked",
    Action.UNLINK: "unlinked",
    Action.RENUMBER: "renumbered",
    Action.HIDE: "hidden",
    Action.UNHIDE: "unhidden",
    Action.UNDO: "undone",
}
TAGS_SAID_ANOTHER_WAY = {*STATE_TAGS, *PRIORITY_TAGS}


def shown_title(task: Task) -> str:
    """The title, without the `workspace:` that put a goal in the meta-TODO. Its ref says that already."""
    if task.repo != INBOX:
        return task.title
    prefix, _, rest = task.title.partition(": ")
    if prefix.casefold() == INBOX and rest.strip():
        return rest.strip()
    return task.title


def title_span(task: Task) -> Span:
    return shown_title(task), TITLE


def task_row(task_set: TaskSet, task: Task, depth: int = 0) -> Row:
    """Three cells: the ref, the state, and the title with its labels."""
    title: list[Span] = [("  " * depth, ""), title_span(task), *set_off(labels_of(task_set, task))]
    return [(task.ref, REF), (task.state, STATE_STYLES[task.state]), title]


def tree_rows(task_set: TaskSet, task: Task, shown: set[Task], depth: int = 0, *, notes: bool = False) -> Iterator[Row]:
    """The rows of a task, and of those of its descendants that are in `shown`."""
    yield task_row(task_set, task, depth)
    if notes:
        for note in task.notes:
            yield ["", "", ("  " * (depth + 1) + note, QUIET)]
    for child in task_set.children(task):
        if child in shown:
            yield from tree_rows(task_set, child, shown, depth + 1, notes=notes)


def labels_of(task_set: TaskSet, task: Task) -> list[Span]:
    """What follows a title: its priority, tags, dates and so on, each with a space before it."""
    labels: list[Span] = []
    if task.priority is not None:
        labels.append((f" p{task.priority}", BAD if task.priority < 2 else NOTICE))
    for tag in task.tags:
        if tag not in TAGS_SAID_ANOTHER_WAY:
            labels.append((f" #{tag}", TAG))
    if task.owner:
        labels.append((f" @{task.owner}", "blue"))
    if task.due and task_set.readiness.is_overdue(task):
        labels.append((f" (overdue {task.due})", BAD))
    elif task.due:
        labels.append((f" (due {task.due})", QUIET))
    may_be_deferred = task.defer or task.parent
    if may_be_deferred and (day := task_set.readiness.deferred_until(task)):
        labels.append((f" (deferred until {day})", QUIET))
    if task.every:
        rule = task.every if task.every.lower().startswith("every") else f"every {task.every}"
        labels.append((f" ({rule})", QUIET))
    if task_set.dependencies.is_blocked(task):
        labels.append((" (blocked)", BAD))
    if task_set.branches.of(task):
        labels += branch_label(task_set, task)
    if task.archived:
        labels.append((" (archived)", QUIET))
    if task_set.is_hidden(task):
        labels.append((" (hidden)", QUIET))
    if task.inferred:
        labels.append((" (inferred)", INFERRED))
    return labels


def branch_label(task_set: TaskSet, task: Task) -> list[Span]:
    """Such as ` (done on side, not merged)`. Empty for most tasks."""
    on_branches = task_set.branches.worth_saying(task)
    if not on_branches:
        return []
    words = "; ".join([in_words(on_branches), *(pull.in_words for pull in task_set.pulls.finishing(task))])
    return [(f" ({words})", GOOD if any(one.is_finished for one in on_branches) else NOTICE)]


def set_off(labels: list[Span]) -> list[Span]:
    """The labels after one more space, which sets them off from the title."""
    if not labels:
        return []
    return [(" ", ""), *labels]


def holder_of(task_set: TaskSet, task: Task) -> list[Span]:
    """Who has claimed the task, and since when. For a task that was only marked on a branch, that branch."""
    claim = claim_on(task_set, task)
    started_on = [one.branch for one in task_set.branches.elsewhere(task) if one.stage == State.ACTIVE]
    if claim is None:
        return [(f"on {started_on[0]}", QUIET)] if started_on else []
    spans = [(f"{claim.agent}, {spell_span(clock.age(claim.since))}", QUIET)]
    if is_stale(task_set, claim):
        spans.append((" stale", BAD))
    elif is_forgotten(claim):
        spans.append((" forgotten?", NOTICE))
    if claim.worktree:
        was_renamed = started_on and claim.branch not in started_on and not task_set.repo_of(task).in_worktree
        branch = started_on[0] if was_renamed else claim.branch
        spans.append((f" on {branch}" if branch else f" in {claim.worktree}", QUIET))
    elif claim.branch in started_on:
        spans.append((f" on {claim.branch}", QUIET))
    return spans


def file_and_line(task_set: TaskSet, task: Task) -> str:
    """Or the URL, for a task of a forge."""
    return task_set.url_of(task) or f"{short_path(task_set.path_of(task), task_set.context.cwd)}:{task.line}"


def with_depths(tasks: list[Task]) -> Iterator[tuple[Task, int]]:
    """Each task with how far it is indented. It is indented only if it follows its parent, or the parent's family."""
    trail: list[Task] = []
    for task in tasks:
        while trail and (trail[-1].key != task.parent or trail[-1].repo != task.repo):
            trail.pop()
        yield task, len(trail)
        trail.append(task)
