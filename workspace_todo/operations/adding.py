"""Adding tasks: one, a plan, or a whole list."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from workspace_todo.changes.change import Change
from workspace_todo.changes.inputs import due_date, note_lines, one_line, tag_names
from workspace_todo.errors import NotFound, Refused, UsageError, did_you_mean
from workspace_todo.model import UNFINISHED, Action, Ref, State, Task, split_written
from workspace_todo.todofile.draft import Draft
from workspace_todo.todofile.outline import Outline, write_outlines
from workspace_todo.todofile.states import set_state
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


def write_into(change: Change, repo: Repo, outlines: list[Outline], parent: Task | None = None) -> Draft:
    """Write the tasks, and see that they read back in the state that they were given."""
    file = change.board.main_file(repo)
    draft = change.draft(file)
    try:
        write_outlines(draft, outlines, parent and draft.task(parent.line), partial(change.issued, repo), change.today)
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
            set_state(draft, task, State.ACTIVE, change.today)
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
