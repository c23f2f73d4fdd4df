"""The top of the brief: the repo, the task if there is one, and how sure that is."""

from collections.abc import Iterator

from workspace_todo.agents.brief import common
from workspace_todo.agents.brief.budget import Fact, Parts, Quote
from workspace_todo.agents.brief.ranks import Rank
from workspace_todo.agents.brief.situation import Situation
from workspace_todo.model import State, Task
from workspace_todo.sessions.focus.lead import OFFERS, Basis
from workspace_todo.system import clock
from workspace_todo.system.storage.files import is_within
from workspace_todo.system.text.durations import spell_span
from workspace_todo.system.text.quoting import name_for_model
from workspace_todo.tasks.claims import claim_on
from workspace_todo.tasks.ledger import Claim
from workspace_todo.workspace.model import INBOX

_ONLY_IF_ASKED = "Continue it only if the user asks."
_WHY_OFFERED = {
    Basis.EARLIER_SESSION: "An earlier session worked on this.",
    Basis.OUTSIDE_START: "The task was started outside any session.",
    Basis.MARK: "Someone lately marked the task as in progress.",
}
_WHY_THIS_REPO = {
    Basis.EDITS: " (this session edits that repo)",
    Basis.READS: " (this session reads that repo most, and has edited none)",
}


def facts(now: Situation) -> Iterator[Fact]:
    focus, lead = now.focus, now.focus.lead
    if lead is None:
        yield from _without_a_lead(now)
        return
    if now.task:
        yield _task_line(now, now.task)
        yield from common.whereabouts(now.task_set, now.task, now.git.get(now.task.repo))
    else:
        if focus.lost:
            yield Fact("Last task", (Quote(focus.lost), f" {_fate_of_lost_task(now)}"), Rank.TASK_AND_REPO)
        if focus.repo:
            yield common.repo_line(focus.repo, now.git.get(focus.repo.name), _WHY_THIS_REPO.get(lead.basis, ""))
    if focus.repo and focus.is_own:
        yield from common.instructions_of(focus.repo)
    if lead.basis in OFFERS:
        yield Fact("Offered", (f"{_WHY_OFFERED[lead.basis]} {_ONLY_IF_ASKED}",), Rank.CAUTION)
    elif now.task and not focus.task_is_own:
        why = _WHY_OFFERED[Basis(lead.tasks[0].basis)]
        yield Fact("Offered", (f"This session did not start that task. {why} {_ONLY_IF_ASKED}",), Rank.CAUTION)
    for position, task in enumerate(focus.left_open):
        label = "Goal" if task.repo == INBOX else "Left open"
        rank = Rank.CAUTION if position == 0 else Rank.MORE_NOTED
        yield Fact(label, common.named(task), rank)
    yield from _where_the_caller_stands(now)


def _without_a_lead(now: Situation) -> Iterator[Fact]:
    here = now.task_set.context.here()
    if here and now.conversation.prompts:
        yield common.repo_line(here, now.git.get(here.name), " (where this session runs; it has edited nothing)")
        yield from common.instructions_of(here)
    else:
        yield Fact("Work", ("no repo or task is in hand yet.",), Rank.TASK_AND_REPO)


def _fate_of_lost_task(now: Situation) -> str:
    if now.focus.repo and now.task_set.main_file(now.focus.repo).error:
        return "is in a file that cannot be read"
    return "is no longer in its file, or is on another branch"


def _task_line(now: Situation, task: Task) -> Fact:
    if claim := claim_on(now.task_set, task):
        return Fact("Active task", (*common.named(task), *_who_started(now, claim)), Rank.TASK_AND_REPO)
    if task.unfinished and task.state == State.ACTIVE:
        return Fact("Active task", common.named(task), Rank.TASK_AND_REPO)
    return Fact(
        "Last task",
        (*common.named_with_branch(now.task_set, task), f" ({task.state}; nothing is started)"),
        Rank.TASK_AND_REPO,
    )


def _who_started(now: Situation, claim: Claim) -> Parts:
    age = f"{spell_span(clock.age(claim.since))} ago"
    if now.actor.owns(claim.agent, claim.session):
        return (f" (started {age})",)
    whose = " in another session)" if claim.agent == now.actor.agent else ", not by you)"
    return (f" (started {age} by ", Quote(claim.agent), whose)


def _where_the_caller_stands(now: Situation) -> Iterator[Fact]:
    repo, context = now.focus.repo, now.task_set.context
    here = context.here()
    if repo is None or (now.task and not now.focus.is_under_way):
        return
    if here and here.name != repo.name:
        what = "this task belongs" if now.task else "that work is"
        yield Fact(
            "Careful",
            (f"you are in {name_for_model(here.name)}, but {what} in {name_for_model(repo.name)}.",),
            Rank.CAUTION,
        )
    elif repo.in_worktree and not is_within(context.cwd, repo.path):
        yield Fact(
            "Careful",
            ("that is a worktree. Go there first: wtodo changes the checkout that you are in.",),
            Rank.CAUTION,
        )
