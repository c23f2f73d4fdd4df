"""How near each task is to the caller's own work, and which tasks others have taken."""

from enum import IntEnum, auto

from workspace_todo.model import State, Task
from workspace_todo.sessions.focus.lead import Basis, Lead
from workspace_todo.sessions.focus.marks import is_recent, unclaimed_marks
from workspace_todo.tasks.claims import claimed_tasks, is_stale
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import INBOX


class Involvement(IntEnum):
    """The nearest comes first."""

    STARTED = auto()
    STEP_OF_STARTED = auto()
    SAME_FAMILY = auto()
    OFFERED_IN_SAME_REPO = auto()
    SAME_REPO = auto()
    """In the repo that the session edits or reads, or else the one that the caller stands in."""
    OFFERED = auto()
    """Started by the same agent outside this session."""
    MARKED = auto()
    """Marked lately, and claimed by nobody. It may be anyone's, so it gives way to what is due."""
    FREE = auto()
    STEP_OF_ANOTHERS = auto()


class CallersWork:
    def __init__(self, task_set: TaskSet, lead: Lead | None) -> None:
        self._task_set = task_set
        actor, claims, here = task_set.actor, claimed_tasks(task_set), task_set.context.here()
        self.repo_of_session = lead.repo if lead and lead.basis in (Basis.EDITS, Basis.READS) else None
        self.repo = self.repo_of_session or (here.name if here else None)

        own = [task for task, claim in claims if actor.owns(claim.agent, claim.session)]
        has_moved_on = lead is not None and any(task.repo != INBOX for task in lead.left_open)
        self.started = {} if has_moved_on else {task: order for order, task in enumerate(own)}
        self._families = {task_set.top(task) for task in self.started}

        on_offer = {task.ref for task in lead.active_tasks if task.agent == actor.agent} if lead else set()
        anothers = {task: claim for task, claim in claims if not actor.owns(claim.agent, claim.session)}
        self._offered = {task for task in anothers if task.ref in on_offer}
        self.stale = {task: claim for task, claim in anothers.items() if is_stale(task_set, claim)}
        # However old a start on another branch is, the work so far lies there.
        branches = task_set.branches
        begun_elsewhere = set(filter(branches.is_started_elsewhere, branches.changed_in(task_set.workspace.repos)))
        self.taken = (anothers.keys() - self._offered - self.stale.keys()) | (begun_elsewhere - set(own))

        last_work = task_set.ledger.last_work_of(actor.agent, actor.session)
        self.last = task_set.follow(last_work.ref) if last_work else None
        self._sequels = task_set.dependencies.needing(self.last) if self.last else {}
        self._marks_by_repo: dict[str, dict[Task, float]] = {}

    def tasks_concerned(self) -> set[Task]:
        """Those whose rank, and whose subtasks' rank, depends on the caller."""
        return {*self.started, *self._offered, *self._families, *self._sequels, *self.taken}

    def involvement(self, task: Task) -> Involvement:
        line = [*self._task_set.ancestors(task), task]
        if task in self.started:
            return Involvement.STARTED
        if any(member in self.started for member in line):
            return Involvement.STEP_OF_STARTED
        if any(member in self.taken for member in line):
            return Involvement.STEP_OF_ANOTHERS
        if line[0] in self._families:
            return Involvement.SAME_FAMILY
        is_offered = not self._offered.isdisjoint(line)
        is_marked = is_offered or any(map(self._was_marked_lately, line))
        if task.repo == self.repo:
            return Involvement.OFFERED_IN_SAME_REPO if is_marked else Involvement.SAME_REPO
        if is_offered:
            return Involvement.OFFERED
        return Involvement.MARKED if is_marked else Involvement.FREE

    def prequel(self, task: Task) -> Task | None:
        """The part of the caller's last work that this task was waiting for."""
        line = [*self._task_set.ancestors(task), task]
        return next((self._sequels[member] for member in line if member in self._sequels), None)

    def _was_marked_lately(self, task: Task) -> bool:
        if task.state != State.ACTIVE:
            return False
        if task.repo not in self._marks_by_repo:
            self._marks_by_repo[task.repo] = unclaimed_marks(self._task_set, [self._task_set.repo_of(task)])
        return is_recent(self._marks_by_repo[task.repo].get(task, 0.0))
