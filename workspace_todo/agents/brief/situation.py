"""Everything that a brief may speak of, read once."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.model import State, Task
from workspace_todo.operations.memory.checklist import Checklist, read_checklist
from workspace_todo.operations.next.ready import Ranking
from workspace_todo.operations.next.steps import next_step
from workspace_todo.sessions import working_file
from workspace_todo.sessions.activity import SessionRecord, ShellCommand, Touch
from workspace_todo.sessions.checkpoints import captured_exchange
from workspace_todo.sessions.conversation import Conversation, read_conversation
from workspace_todo.sessions.focus.candidates import in_worktree
from workspace_todo.sessions.focus.focus import Focus
from workspace_todo.sessions.focus.lead import OFFERS, Basis
from workspace_todo.sessions.masking import masked
from workspace_todo.sessions.state import Session
from workspace_todo.system import clock
from workspace_todo.system.git.status import GitState
from workspace_todo.system.text.encoding import decode
from workspace_todo.tasks.claims import claim_on, held_by
from workspace_todo.tasks.events import Event
from workspace_todo.tasks.ledger import Decision
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.actor import Actor
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.git_survey import GitSurvey
from workspace_todo.workspace.memory_files import read_memory_file
from workspace_todo.workspace.model import Repo

READY_SHOWN = 3


class Situation(NamedTuple):
    focus: Focus
    task_set: TaskSet
    task: Task | None
    following: Task | None
    ready: list[Task]
    git: dict[str, GitState]
    by_hand: dict[str, list[str]]
    """What someone wrote into the working file, by section."""
    checklist: Checklist
    captured: list[str]
    """The last exchange as an earlier release kept it, for a session with no recorded prompt."""
    conversation: Conversation
    edits: list[Touch]
    """This session's, or those of the earlier one whose work is on offer."""
    reads: list[Touch]
    commands: list[ShellCommand]
    decided: list[Decision]
    checkouts: list[Repo]
    """Each that the session edited or ran a command in, the lead's first."""

    @property
    def actor(self) -> Actor:
        return self.task_set.actor

    @property
    def has_request(self) -> bool:
        """Whether the session is busy with something that the user asked for, be that a task or not."""
        lead = self.focus.lead
        return bool(self.conversation.prompts) or (lead is not None and lead.basis in (Basis.EDITS, Basis.READS))


def gather(focus: Focus) -> Situation:
    task_set, context, lead = focus.task_set, focus.task_set.context, focus.lead
    session = Session.named(task_set.workspace, task_set.actor.key)
    record = SessionRecord(session)
    edits = record.edits()
    if not edits and lead and lead.basis in OFFERS:
        edits = list(lead.touches)
    commands = record.commands()
    checkouts = _checkouts(focus, edits, commands)
    survey = GitSurvey(context, checkouts or task_set.workspace.repos)
    ranking = Ranking(task_set, lead if task_set.actor.session else None)
    conversation = read_conversation(session)
    # In the middle of a request and of its task, the brief names no other ready task.
    is_busy = bool(conversation.prompts) and is_to_be_continued(focus)
    ready = [] if is_busy else [pick.task for pick in ranking.best(_open_tasks(task_set), READY_SHOWN + 1)]
    has_only_a_capture = task_set.workspace.agent_settings["remember_prompts"] and not conversation.prompts
    return Situation(
        focus=focus,
        task_set=task_set,
        task=focus.task,
        following=_following_step(focus, ranking) if is_to_be_continued(focus) else None,
        ready=ready,
        by_hand=_hand_written(context),
        checklist=read_checklist(context, partial(_was_on_this_work, focus)),
        captured=list(map(masked, captured_exchange(context))) if has_only_a_capture else [],
        conversation=conversation,
        edits=edits,
        reads=record.reads(),
        commands=commands,
        decided=own_decisions(task_set),
        checkouts=checkouts,
        git=survey.states(),
    )


def is_to_be_continued(focus: Focus) -> bool:
    """Whether the lead's task is still under way, and no other agent holds it."""
    if focus.task is None or not focus.is_under_way:
        return False
    claim = claim_on(focus.task_set, focus.task)
    return focus.task_is_own or claim is None or claim.agent == focus.task_set.actor.agent


def own_decisions(task_set: TaskSet) -> list[Decision]:
    """Those that the session recorded. With no session, the agent's since its last pause of `stale_after`."""
    decisions = task_set.ledger.decisions_of(*task_set.actor)
    if task_set.actor.session:
        return decisions
    recent: list[Decision] = []
    age = 0.0
    for decision in reversed(decisions):
        if clock.age(decision.time) - age > task_set.workspace.stale_after:
            break
        age = clock.age(decision.time)
        recent.append(decision)
    return recent[::-1]


def _open_tasks(task_set: TaskSet) -> Iterator[Task]:
    for file in task_set.files():
        if file.counts[State.OPEN]:
            yield from (task for task in file.tasks if task.state == State.OPEN)


def _checkouts(focus: Focus, edits: list[Touch], commands: list[ShellCommand]) -> list[Repo]:
    if not (focus.repo or edits):
        return []
    task_set = focus.task_set
    worktrees = {edit.repo: edit.worktree for edit in edits}
    names = [*(edit.repo for edit in reversed(edits)), *(command.repo for command in reversed(commands))]
    # An agent without hooks leaves no trace of a repo but its tasks.
    names += [task.repo for task in held_by(task_set)]
    names += [event.ref.repo for event in task_set.ledger.recently_done if _is_own_and_recent(task_set, event)]
    found = {focus.repo.name: focus.repo} if focus.repo else {}
    for name in dict.fromkeys(names):
        if repo := in_worktree(task_set, name, worktrees.get(name)).workspace.find_repo(name):
            found.setdefault(repo.name, repo)
    return list(found.values())


def _is_own_and_recent(task_set: TaskSet, event: Event) -> bool:
    is_recent = bool(task_set.actor.session) or clock.age(event.time) < task_set.workspace.stale_after
    return task_set.actor.owns(event.agent, event.session) and is_recent


def _following_step(focus: Focus, ranking: Ranking) -> Task | None:
    return next_step(focus.task_set, ranking, focus.task) if focus.task else None


def _was_on_this_work(focus: Focus, session: str | None) -> bool:
    """Whether an earlier session's checklist belongs with the work that the brief leads with."""
    task_set = focus.task_set
    its_work = task_set.ledger.last_work_of(task_set.actor.agent, session)
    its_task = task_set.follow(its_work.ref) if its_work else None
    if focus.task and its_task:
        return task_set.top(its_task) is task_set.top(focus.task)
    return not (focus.is_own and task_set.actor.session)


def _hand_written(context: Context) -> dict[str, list[str]]:
    try:
        data = read_memory_file(context.workspace, context.workspace.working_file)
        return working_file.hand_written(decode(data).text) if data else {}
    except (Refused, OSError) as error:
        context.warn(None, f"{context.workspace.working_file} is left out of the brief: {error}")
        return {}
