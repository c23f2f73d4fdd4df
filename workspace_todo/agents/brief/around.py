"""The end of the brief: what has changed, what else is going on, and how to carry on."""

import os
from collections import Counter
from collections.abc import Iterator

from workspace_todo.agents.brief import drift
from workspace_todo.agents.brief.budget import Fact, Parts, Quote
from workspace_todo.agents.brief.common import in_command, listed, named, named_with_branch
from workspace_todo.agents.brief.ranks import Rank
from workspace_todo.agents.brief.situation import READY_SHOWN, Situation
from workspace_todo.agents.brief.the_work import suggested_task
from workspace_todo.model import Action, State, Task
from workspace_todo.sessions.focus.marks import age_of_mark, old_marks, unclaimed_marks
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system import clock
from workspace_todo.system.storage.files import with_slashes
from workspace_todo.system.text.quoting import name_for_model
from workspace_todo.tasks.claims import claimed_tasks, is_stale
from workspace_todo.tasks.ledger import Claim
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo

_DONE_SHOWN = 3
_MARKS_SHOWN = 5


def facts(now: Situation) -> Iterator[Fact]:
    """What goes on around the work. Other repos and unrelated tasks are left out while a request is under way."""
    yield from _changes(now)
    yield from _also_active(now)
    if not now.has_request:
        for section in (_held_by_others, _on_branches, _marks, _ready_and_done, _repos):
            yield from section(now)


def _changes(now: Situation) -> Iterator[Fact]:
    task_set, checkpoint = now.task_set, now.focus.checkpoint
    if checkpoint is None:
        return
    closed = list(drift.closed_tasks(task_set, checkpoint))
    yield from listed("Since the checkpoint", closed, Rank.CHECKPOINT, Rank.MORE_NOTED)
    changes: list[Parts] = []
    for name, then in checkpoint.repos.items():
        if name in now.git:
            changes += drift.git_changes(task_set, name, then, now.git[name])
    yield from listed("Since the checkpoint", changes, Rank.GIT_DRIFT)


def _also_active(now: Situation) -> list[Fact]:
    entries = [named(task) for task, claim in _other_claims(now) if _is_own(now, claim)]
    return listed("Also active", entries, Rank.OTHERS_WORK, rest="wtodo list --state active")


def _held_by_others(now: Situation) -> list[Fact]:
    entries: list[Parts] = [
        (*named(task), " by ", Quote(claim.agent), " (stale)" if is_stale(now.task_set, claim) else "")
        for task, claim in _other_claims(now)
        if not _is_own(now, claim)
    ]
    return listed("Held by others", entries, Rank.OTHERS_WORK, rest="wtodo status")


def _on_branches(now: Situation) -> list[Fact]:
    """What other branches have finished, started or added. The lead's repo comes first, or else the caller's."""
    task_set, branches = now.task_set, now.task_set.branches
    told = {task for task, _ in claimed_tasks(task_set)}
    tasks = [task for task in branches.changed_in(task_set.workspace.repos) if branches.elsewhere(task)]
    first = now.focus.repo or task_set.context.here()
    tasks.sort(key=lambda task: first is None or task.repo != first.name)
    entries = [named_with_branch(task_set, task) for task in tasks if task not in told]
    return listed("On other branches", entries, Rank.OTHERS_WORK, rest="wtodo list --all")


def _other_claims(now: Situation) -> list[tuple[Task, Claim]]:
    told = _already_named(now)
    return [(task, claim) for task, claim in claimed_tasks(now.task_set) if task not in told]


def _is_own(now: Situation, claim: Claim) -> bool:
    return claim.agent == now.actor.agent and now.actor.owns(claim.agent, claim.session)


def _marks(now: Situation) -> list[Fact]:
    """The marked tasks that nobody claims. A session with work of its own is told only of those in its repo."""
    repo = now.focus.repo
    marks = unclaimed_marks(now.task_set, [repo] if repo and now.focus.is_own else None)
    told = _already_named(now)
    latest_first = sorted((task for task in marks if task not in told), key=lambda task: -marks[task])
    entries: list[Parts] = [(*named(task), f" ({age_of_mark(marks[task])})") for task in latest_first[:_MARKS_SHOWN]]
    if more := len(latest_first[_MARKS_SHOWN:]):
        entries.append((f"{more} more: wtodo list --state active",))
    return listed("Marked in progress, with no owner", entries, Rank.OLD_MARKS)


def _already_named(now: Situation) -> set[Task]:
    told = set(now.focus.left_open)
    if now.task:
        told.update([*now.task_set.ancestors(now.task), now.task])
    return told


def _ready_and_done(now: Situation) -> Iterator[Fact]:
    task_set = now.task_set
    told = {suggested_task(now)}
    if now.task:
        told.update(task_set.family(task_set.top(now.task)))
    ready = [named(task) for task in now.ready if task not in told]
    yield from listed("Ready", ready[:READY_SHOWN], Rank.READY)
    done = filter(None, (task_set.follow(event.ref) for event in reversed(task_set.ledger.recently_done)))
    entries = [named_with_branch(task_set, task) for task in done if task.state == State.DONE]
    yield from listed("Recently done", entries[:_DONE_SHOWN], Rank.RECENTLY_DONE)


def _repos(now: Situation) -> list[Fact]:
    """A line for each repo but the lead's: first those that cannot be read, then the busy ones."""
    lead, inbox = now.focus.lead, now.task_set.workspace.inbox
    repos = [repo for repo in now.task_set.workspace.repos if not (lead and repo.name == lead.repo)]
    counts = _counts_by_main_file(now.task_set, repos)
    files = [file for file in counts if file.repo is not inbox or counts[file].total() or file.error]
    files.sort(key=lambda file: (not file.error, not counts[file][State.ACTIVE], not counts[file][State.OPEN]))
    entries: list[Parts] = [(_summary(file, counts[file]),) for file in files]
    return listed("Other repos" if lead else "Repos", entries, Rank.OTHER_REPOS, rest="wtodo status")


def _counts_by_main_file(task_set: TaskSet, repos: list[Repo]) -> dict[TaskFile, Counter[str]]:
    """How many tasks each repo has in each state. One with an old mark counts as open."""
    counts: dict[TaskFile, Counter[str]] = {}
    for repo in repos:
        main, *others = task_set.files_of(repo)
        counts[main] = Counter(main.counts)
        for file in others:
            if not task_set.is_dormant(file):
                counts[main].update(file.counts)
    busy_repos = [file.repo for file in counts if counts[file][State.ACTIVE]]
    for task in old_marks(task_set, busy_repos):
        main = task_set.main_file(task_set.repo_of(task))
        counts[main] += Counter({State.OPEN: 1, State.ACTIVE: -1})
    return counts


def _summary(file: TaskFile, counts: Counter[str]) -> str:
    name = name_for_model(file.repo.name)
    if file.error:
        return f"{name}: cannot be read"
    summary = f"{name}: {counts[State.OPEN]} open"
    if counts[State.ACTIVE]:
        summary += f", {counts[State.ACTIVE]} active"
    return summary


def pointers(now: Situation) -> Iterator[Fact]:
    diary = os.path.join(os.path.dirname(now.task_set.workspace.working_file), f"{clock.today()}.md")
    if os.path.isfile(diary):
        yield Fact("Today's notes", (Quote(with_slashes(diary), whole=True),), Rank.MORE_NOTED)
    if now.task and now.task.unfinished and now.focus.task_is_own:
        ref = in_command(now.task.ref)
        file = now.task_set.file_of(now.task)
        commands = f"wtodo show {ref}"
        if file.takes(Action.CONTEXT) and file.marks_start:
            commands += f' | wtodo note {ref} "…" --context'
        if file.takes(Action.DONE):
            commands += f" | wtodo done {ref} --next"
    elif now.has_request:
        commands = 'wtodo add "…" --repo REPO --start'
    else:
        commands = 'wtodo next --start | wtodo start REF | wtodo add "…" --repo REPO --start | wtodo status'
    yield Fact("Commands", (commands, ' | wtodo checkpoint --progress "…" --decision "…" --next "…"'), Rank.COMMANDS)
