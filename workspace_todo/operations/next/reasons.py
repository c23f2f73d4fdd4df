"""What is known of a ready task that decides its place, and that in words."""

from typing import NamedTuple

from workspace_todo.model import State, Task
from workspace_todo.operations.next.involvement import CallersWork, Involvement
from workspace_todo.operations.next.urgency import Urgency
from workspace_todo.system.text.quoting import counted
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import INBOX


class Prospect(NamedTuple):
    task: Task
    involvement: Involvement
    urgency: Urgency
    unblocks: int
    goal: Task | None
    """The live goal that it is a step of."""
    why_current: str | None
    """Why its plan is the one that the caller is in."""
    dormant_place: str | None
    """The dormant repo or plan that puts it last."""


def reason_for(task_set: TaskSet, work: CallersWork, prospect: Prospect) -> str:
    task = prospect.task
    reasons = [_why_involved(task_set, work, prospect)]
    if task in work.stale:
        reasons.append(f"the claim of {work.stale[task].agent} is stale")
    reasons += [_why_due(prospect.urgency, task_set.readiness.today), prospect.why_current]
    if prospect.dormant_place:
        reasons.append(f"nobody has touched {prospect.dormant_place} for long")
    reasons.append(_why_urgent(prospect.urgency))
    if prospect.goal and prospect.goal not in (prospect.urgency.priority_from, prospect.urgency.due_from):
        reasons.append(f"a step of the goal {prospect.goal.ref}")
    if prospect.unblocks:
        reasons.append(f"it unblocks {counted(prospect.unblocks, 'task')}")
    if prequel := work.prequel(task):
        reasons.append(f"it follows {prequel.ref}, your last work")
    if _has_finished_steps(task_set, task):
        reasons.append(f"its steps are finished, so `wtodo done {task.ref}` may be all it needs")
    return ", ".join(reason for reason in reasons if reason) or _why_first(task_set, task)


def _why_involved(task_set: TaskSet, work: CallersWork, prospect: Prospect) -> str | None:
    task = prospect.task
    next_step = f"the next step of {task_set.top(task).ref}, which you are working on"
    in_this_repo = f"this session is working in {task.repo}" if work.repo_of_session else f"you are in {task.repo}"
    by_involvement = {
        Involvement.STARTED: "you already started it",
        Involvement.STEP_OF_STARTED: next_step,
        Involvement.SAME_FAMILY: next_step,
        Involvement.SAME_REPO: in_this_repo,
        Involvement.OFFERED_IN_SAME_REPO: f"it is marked in progress, and {in_this_repo}",
        Involvement.OFFERED: "it is marked in progress",
        Involvement.MARKED: "it is marked in progress",
    }
    return by_involvement.get(prospect.involvement)


def _why_due(urgency: Urgency, today: str) -> str | None:
    if not urgency.due:
        return None
    if urgency.due < today:
        when = f"overdue since {urgency.due}"
    elif urgency.due == today:
        when = "due today"
    else:
        when = f"due {urgency.due}"
    return f"{urgency.due_from.ref} waits for it and is {when}" if urgency.due_from else when


def _why_urgent(urgency: Urgency) -> str | None:
    if urgency.priority is None:
        return None
    if urgency.priority_is_guessed:
        return f"priority {urgency.priority} (inferred)"
    if urgency.priority_from is None or urgency.priority_from is urgency.due_from:
        return f"priority {urgency.priority}"
    return f"priority {urgency.priority} from {urgency.priority_from.ref}, which waits for it"


def _why_first(task_set: TaskSet, task: Task) -> str:
    siblings = task_set.file_of(task).children[task.parent]
    position = task_set.plan_position(task)
    goes_by_its_line = siblings[position] is task
    return "first in plan order" if goes_by_its_line or task.parent else "the lowest id"


def _has_finished_steps(task_set: TaskSet, task: Task) -> bool:
    """Whether it has steps that were done, and none that is open. A goal's steps are what it waited for."""
    if task.repo == INBOX and task_set.dependencies.of(task):
        return True
    steps = task_set.children(task)
    return any(step.state == State.DONE for step in steps) and not any(step.unfinished for step in steps)
