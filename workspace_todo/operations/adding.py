"""Adding tasks: one, a plan, or a whole list."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from workspace_todo.errors import NotFound, Refused, UsageError, did_you_mean
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.outline import Outline, outline_from
from workspace_todo.formats.core.plain_title import as_plain_title
from workspace_todo.formats.markdown.convert import read_list
from workspace_todo.model import PRIORITY_TAGS, Action, Ref, State, Task, is_a_handle, split_written
from workspace_todo.operations.editing import Edits, write_edits
from workspace_todo.operations.goals import add_with_steps_elsewhere
from workspace_todo.operations.inputs import Extras, note_lines, one_line, tag_names
from workspace_todo.operations.inserting import schedule_in_words, write_into
from workspace_todo.operations.linking import link_new_task
from workspace_todo.operations.states import write_states
from workspace_todo.operations.transaction.change import Change, Record
from workspace_todo.operations.typed_dates import dates_in_title, due_date
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.storage.files import relative_path
from workspace_todo.tasks.readiness import originals_of
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import INBOX, Repo, Workspace
from workspace_todo.workspace.privacy import may_copy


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
        dated = dates_in_title(one_line(node.title, "title"), is_new=True)
        node.title, node.defer = dated.title, dated.defer
        if dated.due and not (due and node is outline):
            node.notes.append(f"due: {dated.due}")
    if priority is not None:
        outline.tags = [tag for tag in outline.tags if tag not in PRIORITY_TAGS]
    outline.tags += tag_names(list(tags))
    if priority is not None:
        outline.tags.append(f"p{priority}")
    if due:
        outline.notes.append(f"due: {due_date(due)}")
    if owner:
        outline.notes.append(f"owner: {one_line(owner, 'owner')}")
    outline.notes += [line for note in notes for line in note_lines(note)]
    return outline


def outlines_in(context: Context, markdown: str) -> list[Outline]:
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


_NO_EXTRAS = Extras()


def add(
    change: Change,
    outlines: list[Outline],
    *,
    repo: str | None = None,
    parent: str | None = None,
    start: bool = False,
    extras: Extras = _NO_EXTRAS,
) -> None:
    """Add tasks to a repo or under a parent. With neither, each is routed by its text. `start` starts the first."""
    already = len(change.records)
    if parent:
        if extras.section:
            raise UsageError("a subtask stands under its parent", "Leave out --section.")
        under = _parent_named(change, parent, repo)
        _add_to(change, change.task_set.file_of(under), dict.fromkeys(outlines, ""), extras, under)
    else:
        home = change.context.repo(repo) if repo else None
        if home in (None, change.workspace.inbox) and any(outline.children for outline in outlines):
            outlines = add_with_steps_elsewhere(change, outlines, partial(_add_roots, change), home, extras)
        _add_roots(change, outlines, home, extras)
    if start:
        _start_the_first_step(change, change.records[already:])


def _parent_named(change: Change, parent: str, repo: str | None) -> Task:
    its_repo, key = split_written(parent)
    is_a_word = key.isalpha() and not is_a_handle(key)
    is_a_key = " " not in key and not is_a_word
    under = change.resolve(Ref.of(repo, key) if repo and not its_repo and is_a_key else parent)
    if repo and change.context.repo(repo) is not change.task_set.repo_of(under):
        raise UsageError(f"the parent {under.ref} is not in {repo}", "Leave out --repo.")
    if under.archived or under.state == State.DELETED:
        raise Refused(f"{under.ref} is archived or deleted", f"Run `wtodo restore {under.ref}` first.")
    return under


def _add_roots(change: Change, outlines: list[Outline], repo: Repo | None, extras: Extras) -> list[tuple[Draft, int]]:
    """Returns the draft and the token of each. With a repo they keep their order."""
    if not outlines:
        return []
    homes = {repo: dict.fromkeys(outlines, "")} if repo else _routed(change, outlines)
    return [
        added
        for home, reasons in homes.items()
        for added in _add_to(change, change.task_set.file_to_add_to(home), reasons, extras)
    ]


def copy_of(change: Change, task: Task, title: str, repo: str | None) -> Outline | None:
    """A new task that says what this one says, and where it came from. None if the repo has such a one already."""
    task_set = change.task_set
    home = task_set.file_to_add_to(change.context.repo(repo or task.repo))
    if twin := next((t for t in home.tasks if t.unfinished and task.ref in originals_of(t)), None):
        change.leave(twin, f"was already made from {task.ref}")
        return None
    outline = outline_from(task)
    outline = replace(
        outline, title=title or _title_to_copy(change, task), state=State.OPEN, closed=None, original=None
    )
    outline.notes = [note for note in outline.notes if note not in task.notes]
    with change.writing_to(change.draft(home)) as writer:
        holds_notes = writer.holds_notes
    if holds_notes:
        place = relative_path(task_set.path_of(task), task_set.repo_of(task).path)
        outline.notes.append(f"from: {task.ref} ({task_set.url_of(task) or f'{place}:{task.line}'})")
    else:
        outline.title += f" (from {task.ref})"
    return outline


def _title_to_copy(change: Change, task: Task) -> str:
    """Anyone can open an issue, and its title must set no priority or date, and bring no HTML or image."""
    return as_plain_title(task.title) if change.task_set.is_from_a_forge(task) else task.title


def check_copy_stays_private(change: Change, task: Task) -> None:
    """Refuses to copy a task to its repo's main file if that is more public than its own."""
    task_set = change.task_set
    origin, home = task_set.path_of(task), task_set.file_to_add_to(task_set.repo_of(task)).path
    if not may_copy(change.workspace, origin=origin, to=home):
        url = change.task_set.url_of(task)
        cause = f"{url} is private, and {home} is not" if url else f"{origin} is more private than {home}"
        raise Refused(cause, f"To copy {task.ref} anyway, give --repo {task.repo}.")


def _start_the_first_step(change: Change, records: Sequence[Record]) -> None:
    """Start the first new task that has no steps of its own. A goal whose steps went to the repos has some."""
    is_spread_out = any(record.action is Action.LINK for record in records) and len({r.file for r in records}) > 1
    for record in (record for record in records if record.action is Action.ADD):
        draft, task = change.draft(record.file), change.task_of(record)
        has_steps = any(child.unfinished for child in draft.document.children.get(task.key, []))
        is_of_the_goal = task.repo == INBOX and is_spread_out
        if task.unfinished and not has_steps and not is_of_the_goal:
            change.record(Action.START, draft, draft.token(task))
            write_states(change, draft, {draft.token(task): State.ACTIVE})
            return


def _add_to(
    change: Change, file: TaskFile, reasons: dict[Outline, str], extras: Extras, parent: Task | None = None
) -> list[tuple[Draft, int]]:
    draft = write_into(change, file, list(reasons), parent, extras.section)
    tokens = [outline.token for outline in reasons]
    if extras.defer or extras.every:
        write_edits(change, draft, tokens, Edits(defer=extras.defer, every=extras.every))
    for outline, reason in reasons.items():
        remark = "; ".join(filter(None, [reason, *_worth_saying(draft, draft.task(outline.token), extras)]))
        for node in outline.walk():
            change.record(Action.ADD, draft, node.token, remark if node is outline else "")
    if links := [*(("depends-on", ref) for ref in extras.depends_on), *(("blocks", ref) for ref in extras.blocks)]:
        for token in tokens:
            link_new_task(change, draft, token, [(kind, change.resolve_target(ref)) for kind, ref in links])
    return [(draft, token) for token in tokens]


def _worth_saying(draft: Draft, task: Task, extras: Extras) -> list[str]:
    """Where it went, if that may surprise, and the days that were meant."""
    has_priority_by_heading = task.priority is not None and f"p{task.priority}" not in task.tags
    is_an_old_section = any(heading.title == task.section for heading in draft.original.blocks.headings)
    is_a_new_section = bool(draft.original.tasks) and not is_an_old_section
    said = []
    if task.section and not task.parent and (has_priority_by_heading or extras.section or is_a_new_section):
        said.append(f"under {task.section}")
    return [*said, *schedule_in_words(task)]


def _routed(change: Change, outlines: list[Outline]) -> dict[Repo, dict[Outline, str]]:
    from workspace_todo.operations.routing.router import Router  # `add --repo` needs no routing

    router = Router(change.task_set)
    homes: dict[Repo, dict[Outline, str]] = {}
    for outline in outlines:
        home, title, reason = router.home_for(outline.title)
        homes.setdefault(home, {})[replace(outline, title=title)] = reason
    return homes
