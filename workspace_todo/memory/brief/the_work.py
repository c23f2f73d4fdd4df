"""The first half of the brief: the task, where it is, and what was written down about it."""

from collections.abc import Iterator

from workspace_todo import clock
from workspace_todo.board.claims import claim_on
from workspace_todo.memory import working
from workspace_todo.memory.brief import common
from workspace_todo.memory.brief.budget import ESSENTIAL, Fact, Quote
from workspace_todo.memory.brief.common import Parts, listed, named
from workspace_todo.memory.brief.situation import Situation
from workspace_todo.memory.checklist import SYMBOLS
from workspace_todo.model import Ref, State, Task
from workspace_todo.sessions.checkpoints import NEXT_NOTED_ON
from workspace_todo.storage.files import is_within


def facts(now: Situation) -> Iterator[Fact]:
    board, task = now.board, now.task
    yield from _active_task(now, task) if task else _no_task(now)
    yield from _from_working_file(now, "Working file says", "task", 2 if task else 0.1)
    yield from _next_steps(now)
    if task:
        yield from common.blockers(board, task)
        yield from common.working_context(board, task)
    yield from _written(now, "Progress", "progress", 0.6)
    if task:
        yield from common.decisions(board, task)
        yield from common.inherited_decisions(board, task)
    yield from _from_working_file(now, "Decisions", "decisions", 1.2 if task else 0.2, newest_first=True)
    yield from listed("Last exchange", [(Quote(part),) for part in now.captured], 0.7)
    yield from _written(now, "Last exchange", "exchange", 2 if now.captured else 0.7)
    if task and not now.captured and "exchange" not in now.focus.written:
        yield from _inherited_exchange(now, task)
    yield from _written(now, "Pending", "pending", 0.8)
    yield _provenance(now)
    yield from _from_working_file(now, "Working file", working.OTHER, 3)
    yield from _checklist(now)
    if task:
        yield from common.plain_notes(task, 2.5)
        yield from common.steps("Its steps", board, task, 3)
        if parent := board.parent(task):
            yield from common.steps("Sibling steps", board, parent, 3, task)
        yield from common.needed_by(board, task, 2.5)


def _active_task(now: Situation, task: Task) -> Iterator[Fact]:
    claim = claim_on(now.board, task)
    label = "Active task" if claim or task.state == State.ACTIVE else "Last task"
    status: Parts = () if label == "Active task" else (f" ({task.state}; nothing is started)",)
    if claim and now.actor.owns(claim.agent, claim.session):
        status = (f" (started {clock.spell_span(clock.age(claim.since))} ago)",)
    elif claim:
        status = (
            " (started by ",
            Quote(claim.agent),
            " in another session)" if claim.agent == now.actor.agent else ", not by you)",
        )
    yield Fact(label, (*named(task), *status), ESSENTIAL)
    yield from common.whereabouts(now.board, task, now.git.get(task.repo))
    repo, here = now.board.repo_of(task), now.board.context.here()
    if here and here is not repo and now.focus.is_under_way:
        yield Fact("Careful", (f"you are in {here.name}, but this task belongs in {task.repo}.",), 0.4)
    elif repo.in_worktree and not is_within(now.board.context.cwd, repo.path):
        yield Fact("Careful", ("that is a worktree. Go there first: wtodo changes the checkout that you are in.",), 0.4)


def _no_task(now: Situation) -> Iterator[Fact]:
    lost = now.focus.lost
    repo = now.board.workspace.find_repo(lost.repo) if lost else None
    if not lost:
        yield Fact("Active task", ("none",), ESSENTIAL)
        return
    fate = (
        "is in a file that cannot be read" if repo and now.board.main_file(repo).error else "is no longer in its file"
    )
    yield Fact("Last task", (Quote(lost), f" {fate}"), ESSENTIAL)
    if repo:
        yield Fact("Repo", (f"{repo.name} at {repo.path}",), ESSENTIAL)


def _next_steps(now: Situation) -> Iterator[Fact]:
    outdated = _why_outdated(now)
    said: list[Parts] = [(Quote(step), outdated) for step in now.focus.written.get("next", [])]
    written = [Fact("Next step", parts, 1.5 + n / 5 if n else 0.1) for n, parts in enumerate(said)]
    planned = list(_planned_step(now, 0.9 if said and not outdated else 0.1))
    yield from planned + written if outdated else written + planned
    yield from _from_working_file(now, "Next step", "next", 1.5 if said else 0.3)


def _why_outdated(now: Situation) -> str:
    """A next step that was noted during a task which has ended since was probably taken."""
    focus = now.focus
    during = filter(None, (now.board.follow(Ref(ref)) for ref in focus.written.get(NEXT_NOTED_ON, [])))
    if ended := next((task for task in during if not task.unfinished), None):
        return f" (noted before {ended.ref} ended)"
    was_on_a_task = focus.checkpoint and focus.checkpoint.tasks
    return " (noted before that task ended)" if was_on_a_task and not focus.is_under_way else ""


def _planned_step(now: Situation, rank: float) -> Iterator[Fact]:
    task, following = now.task, now.following
    claim = claim_on(now.board, task) if task else None
    ours = task is not None and task.unfinished and (claim is None or now.focus.own or claim.agent == now.actor.agent)
    if task and following and ours and task.state == State.ACTIVE:
        within = task in now.board.ancestors(following) or now.board.dependencies.is_blocked(task)
        yield Fact("Next step", ("" if within else "after this task, ", *named(following)), rank)
    elif task and ours and not now.board.children(task):
        yield Fact("Next step", (f"{'finish' if task.state == 'active' else 'start'} {task.ref}",), 0.9)
    elif following:
        yield Fact("Next step", named(following), rank)


def _inherited_exchange(now: Situation, task: Task) -> Iterator[Fact]:
    """Work that spans repos passes from one family to the next, and what the user asked for still holds."""
    board, checkpoint = now.board, now.focus.checkpoint
    for ref, fields in checkpoint.written.items() if checkpoint else ():
        earlier = board.follow(ref) if ref and fields.get("exchange") else None
        if earlier and board.dependencies.path_between([task], set(board.family(earlier))):
            entries: list[Parts] = [(Quote(part), f" (during {earlier.ref})") for part in fields["exchange"]]
            yield from listed("Last exchange", entries, 0.9, step=0.6)
            return


def _written(now: Situation, section: str, field: str, rank: float) -> Iterator[Fact]:
    items = now.focus.written.get(field, [])
    yield from listed(section, [(Quote(item),) for item in items], rank, step=0.6)
    yield from _from_working_file(now, section, field, rank + 0.6 * len(items))


def _from_working_file(
    now: Situation, section: str, name: str, rank: float, *, newest_first: bool = False
) -> Iterator[Fact]:
    """Labelled, since the file is shared and its lines may be about other work."""
    label = "" if section.startswith("Working file") else " (working file)"
    entries: list[Parts] = [(Quote(line), label) for line in now.by_hand.get(name, [])]
    return listed(
        section, entries[::-1] if newest_first else entries, rank, step=0.5, rest=now.board.workspace.working_file
    )


def _provenance(now: Situation) -> Fact:
    checkpoint = now.focus.checkpoint
    if checkpoint is None:
        return Fact("Checkpoint", ("none. This is inferred from #inprogress, the event log and dirty repos.",), 0.9)
    whose: Parts = (", from another session (", Quote(checkpoint.session or checkpoint.agent), ")")
    age = f"{clock.spell_span(clock.age(checkpoint.time))} ago"
    return Fact("Checkpoint", (age, *(() if checkpoint.is_from(now.actor) else whose)), 0.55)


def _checklist(now: Situation) -> Iterator[Fact]:
    checklist = now.checklist
    if checklist.items:
        yield Fact("Checklist", (checklist.tally, "" if checklist.own else ", from an earlier session"), 1)
    left = sorted(
        (item for item in checklist.items if item.status != "completed"), key=lambda item: item.status == "pending"
    )
    entries: list[Parts] = [
        (f"{SYMBOLS[item.status]} ", Quote(f"{item.content} ({item.ref})" if item.ref else item.content))
        for item in left
    ]
    yield from listed("Checklist", entries[:1], 1)
    yield from listed("Checklist", entries[1:], 2, step=0.2, rest="wtodo todos")
