"""Everything that a brief may speak of, read once."""

from typing import NamedTuple

from workspace_todo.board.board import Board
from workspace_todo.board.claims import claim_on
from workspace_todo.errors import Refused
from workspace_todo.focus.focus import Focus
from workspace_todo.focus.ready import best_ready
from workspace_todo.git.status import GitState
from workspace_todo.memory import working
from workspace_todo.memory.checklist import Checklist, read_checklist
from workspace_todo.model import MAX_BYTES, State, Task
from workspace_todo.sessions.checkpoints import captured_exchange
from workspace_todo.storage.files import read_regular
from workspace_todo.todofile.encoding import decode
from workspace_todo.workspace.actor import Actor
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.git_survey import GitSurvey

READY_SHOWN = 3


class Situation(NamedTuple):
    actor: Actor
    focus: Focus
    board: Board
    task: Task | None
    following: Task | None
    ready: list[Task]
    git: dict[str, GitState]
    by_hand: dict[str, list[str]]
    """What someone wrote into the working file, by section."""
    checklist: Checklist
    captured: list[str]


def gather(focus: Focus, actor: Actor) -> Situation:
    board, workspace = focus.board, focus.board.workspace
    busy = dict.fromkeys(board.repo_of(task) for task in [*filter(None, [focus.task]), *focus.active])
    asking = GitSurvey(focus.board.context, list(busy) if focus.active else workspace.repos)
    candidates = (
        task for file in board.files() if file.counts[State.OPEN] for task in file.tasks if task.state == State.OPEN
    )
    ready = [pick.task for pick in best_ready(board, candidates, READY_SHOWN + 1)]
    following = _following_step(focus, actor) if _is_to_be_continued(focus, actor) else next(iter(ready), None)
    by_hand, captured = _hand_written(focus.board.context), captured_exchange(focus.board.context)
    checklist = read_checklist(focus.board.context, lambda session: _was_on_this_work(focus, actor, session))
    return Situation(actor, focus, board, focus.task, following, ready, asking.states(), by_hand, checklist, captured)


def _is_to_be_continued(focus: Focus, actor: Actor) -> bool:
    """Not so for work that is over, or that another agent holds."""
    claim = claim_on(focus.board, focus.task) if focus.task else None
    return focus.is_under_way and (focus.own or claim is None or claim.agent == actor.agent)


def _following_step(focus: Focus, actor: Actor) -> Task | None:
    """The best ready task under it, or what it waits for, or else the best under each ancestor in turn."""
    board, task = focus.board, focus.task
    for scope in [task, *reversed(board.ancestors(task))] if task else ():
        awaited = [target.task for target in board.dependencies.of(scope) if target.task and target.blocks]
        others = dict.fromkeys(other for head in [scope, *awaited] for other in board.family(head) if other is not task)
        if picks := best_ready(board, others, 1):
            return picks[0].task
    return None


def _was_on_this_work(focus: Focus, actor: Actor, session: str | None) -> bool:
    """Whether an earlier session's checklist belongs with the task that the brief leads with."""
    trace = focus.board.ledger.last_work_of(actor.agent, session)
    its_task = focus.board.follow(trace.ref) if trace else None
    if focus.task is None or its_task is None:
        return focus.task is None or not (focus.own and actor.session)
    return focus.board.top(its_task) is focus.board.top(focus.task)


def _hand_written(context: Context) -> dict[str, list[str]]:
    try:
        data = read_regular(context.workspace.working_file, MAX_BYTES)
        return working.hand_written(decode(data)[0]) if data else {}
    except (Refused, OSError) as error:
        context.warn(None, f"{context.workspace.working_file} is left out of the brief: {error}")
        return {}
