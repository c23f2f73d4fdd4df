"""Adding tasks: one, a plan, or a whole list."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from workspace_todo.changes.change import Change
from workspace_todo.changes.inputs import due_date, note_lines, one_line, tag_names
from workspace_todo.errors import NotFound, Refused, UsageError, did_you_mean
from workspace_todo.forms.writing.choose import writer_for
from workspace_todo.model import PRIORITY_TAGS, UNFINISHED, Action, Ref, State, Task, split_written
from workspace_todo.storage.files import relative_path
from workspace_todo.todofile.draft import Draft
from workspace_todo.todofile.outline import Outline, outline_from
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Repo, Workspace


def describe(
    outline: Outline,
    *,
    tags: Sequence[str] = (),
    priority: int | None = None,
    due: str | None = None,
    owner: str | None = None,
    notes: Sequence[str] = (),
) -> Outline:
    """Check a new task's text, and give it these details."""
    for node in outline.walk():
        node.title = one_line(node.title, "title")
    if priority is not None:
        outline.tags = [tag for tag in outline.tags if tag not in PRIORITY_TAGS]
    outline.tags += tag_names(list(tags)) + ([] if priority is None else [f"p{priority}"])
    outline.notes += [f"due: {due_date(due)}"] if due else []
    outline.notes += [f"owner: {one_line(owner, 'owner')}"] if owner else []
    outline.notes += [line for note in notes for line in note_lines(note)]
    return outline


def outlines_in(context: Context, markdown: str) -> list[Outline]:
    from workspace_todo.todofile.convert import read_list

    outlines, skipped = read_list(markdown)
    if not outlines:
        raise UsageError("the list has no task", "Write one on each line, like `- title`.")
    if skipped:
        context.warn(None, f"these lines are part of no task, and were left out: {', '.join(map(str, skipped[:20]))}")
    return outlines


def plan_steps(workspace: Workspace, name: str) -> list[Outline]:
    if name not in workspace.plans:
        hint = did_you_mean(name, list(workspace.plans)) or f"Define it under [plans] in {workspace.config_file}."
        raise NotFound(f"there is no plan {name!r}", hint)
    return [Outline(step) for step in workspace.plans[name]]


def add(
    change: Change, outlines: list[Outline], *, repo: str | None = None, parent: str | None = None, start: bool = False
) -> None:
    """With neither a repo nor a parent, each task is routed by its text. `start` starts the first step."""
    if start:
        _add_and_start(change, outlines, repo, parent)
        return
    if parent:
        its_repo, key = split_written(parent)
        under = change.resolve(Ref.of(repo, key) if repo and not its_repo else parent)
        home = change.board.repo_of(under)
        if repo and change.context.repo(repo) is not home:
            raise UsageError(f"the parent {under.ref} is not in {repo}", "Leave out --repo.")
        if under.archived or under.state == State.DELETED:
            raise Refused(f"{under.ref} is archived or deleted", f"Run `wtodo restore {under.ref}` first.")
        _add_to(change, home, dict.fromkeys(outlines, ""), under)
    elif repo:
        _add_to(change, change.context.repo(repo), dict.fromkeys(outlines, ""))
    else:
        for home, reasons in _routed(change, outlines).items():
            _add_to(change, home, reasons)


def copy_of(change: Change, task: Task, title: str, repo: str | None) -> Outline | None:
    """A new task that says what this one says, and where it came from. None if the repo has such a one already."""
    board = change.board
    home = board.main_file(change.context.repo(repo or task.repo))
    if twin := next((t for t in home.tasks if t.unfinished and _is_a_copy(t, task)), None):
        change.leave(twin, f"was already made from {task.ref}")
        return None
    outline = outline_from(task)
    outline.title, outline.state, outline.closed, outline.source = title or task.title, State.OPEN, None, None
    outline.notes = [note for note in outline.notes if note not in task.notes]
    if writer_for(change.draft(home), None, change.today).holds_notes:
        place = relative_path(board.path_of(task), board.repo_of(task).path)
        outline.notes.append(f"from: {task.ref} ({place}:{task.line})")
    else:
        outline.title += f" (from {task.ref})"
    return outline


def _is_a_copy(task: Task, original: Task) -> bool:
    return f"(from {original.ref})" in task.title or any(
        note.startswith(f"from: {original.ref} ") for note in task.notes
    )


def write_into(change: Change, repo: Repo, outlines: list[Outline], parent: Task | None = None) -> Draft:
    """Write the tasks, and see that they read back in the state that they were given."""
    file = change.board.file_of(parent) if parent else change.board.main_file(repo)
    draft, under = change.edit(parent, Action.ADD) if parent else (change.draft(file), None)
    try:
        writer_for(draft, under, change.today).add(outlines, under, partial(change.issued, repo, source=file.source))
        for node in (node for outline in outlines for node in outline.walk()):
            written = draft.task(node.token)
            if written.state != node.state and not (written.state in UNFINISHED and node.state in UNFINISHED):
                raise Refused(f"“{node.title[:60]}” would count as {written.state} there", "Reword it.")
    except Refused as error:
        raise error.at(file.path) from None
    return draft


def _add_and_start(change: Change, outlines: list[Outline], repo: str | None, parent: str | None) -> None:
    """Routing keeps the first of the outlines first, so the first leaf that was added is the plan's first step."""
    already = len(change.records)
    add(change, outlines, repo=repo, parent=parent)
    for record in change.records[already:]:
        draft, task = change.draft(record.file), change.task_of(record)
        if task.unfinished and not any(child.unfinished for child in draft.document.children.get(task.key, [])):
            change.record(Action.START, draft, draft.token(task))
            writer_for(draft, task, change.today).set_state(task, State.ACTIVE)
            draft.settle()
            return


def _add_to(change: Change, repo: Repo, reasons: dict[Outline, str], parent: Task | None = None) -> None:
    draft = write_into(change, repo, list(reasons), parent)
    for outline, reason in reasons.items():
        added = draft.task(outline.token)
        by_heading = added.priority is not None and f"p{added.priority}" not in added.tags and not parent
        remark = "; ".join(filter(None, [reason, f"under {added.section}" if by_heading else ""]))
        for node in outline.walk():
            change.record(Action.ADD, draft, node.token, remark if node is outline else "")


def _routed(change: Change, outlines: list[Outline]) -> dict[Repo, dict[Outline, str]]:
    from workspace_todo.routing.router import Router

    router = Router(change.board)
    homes: dict[Repo, dict[Outline, str]] = {}
    for outline in outlines:
        route = router.route(outline.title)
        home = change.context.repo(route.repo) if route.repo else change.workspace.inbox
        # In the inbox a prefix is kept, since it tells `triage` where the task is meant to be.
        title = route.text if home is change.workspace.inbox else route.title
        homes.setdefault(home, {})[replace(outline, title=title)] = (
            route.reason if route.repo else f"to the inbox: {route.reason}"
        )
    return homes
