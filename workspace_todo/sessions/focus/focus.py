"""What a caller is working on: the lead that `lead.py` chooses, as tasks of a task set."""

from collections.abc import Sequence
from typing import NamedTuple

from workspace_todo.model import Ref, Task
from workspace_todo.sessions.checkpoints import NO_FAMILY, Checkpoint, Written, own_checkpoint, recent_checkpoints
from workspace_todo.sessions.focus.candidates import find_candidates, in_worktree
from workspace_todo.sessions.focus.lead import OFFERS, Basis, Candidate, Lead, choose_lead
from workspace_todo.sessions.state import Session, is_another_running
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import INBOX, Repo


class Focus(NamedTuple):
    task_set: TaskSet
    """With the lead's repo read in the worktree where the work is, if it is in one."""
    lead: Lead | None
    """The answer with its evidence. None when nothing leads."""
    task: Task | None
    checkpoint: Checkpoint | None
    """The one that speaks of this work."""

    @property
    def repo(self) -> Repo | None:
        return self.task_set.workspace.find_repo(self.lead.repo) if self.lead else None

    @property
    def is_own(self) -> bool:
        """Whether the lead rests on what the caller itself did."""
        return self.lead is not None and self.lead.basis not in OFFERS

    @property
    def task_is_own(self) -> bool:
        """Whether the caller started the lead's task. A repo of its own may come with one that is only on offer."""
        if self.lead is None or not self.lead.tasks:
            return False
        return self.lead.tasks[0].basis not in OFFERS

    @property
    def lost(self) -> Ref | None:
        """The ref of its last task, if that can no longer be found."""
        return Ref(self.lead.tasks[0].ref) if self.lead and self.lead.tasks and self.task is None else None

    @property
    def left_open(self) -> list[Task]:
        return _tasks_for(self.task_set, self.lead.left_open) if self.lead else []

    @property
    def family(self) -> Ref:
        return self.task_set.top(self.task).ref if self.task else NO_FAMILY

    @property
    def is_under_way(self) -> bool:
        return self.task is not None and any(task.unfinished for task in (self.task, self.task_set.top(self.task)))

    @property
    def written(self) -> Written:
        """The checkpoint's notes on this family, or on none. When nothing else leads, its latest."""
        if self.checkpoint is None:
            return {}
        notes = self.checkpoint.written
        if self.task:
            key = self.checkpoint.key_for(self.task_set, self.family)
        elif self.lead and not self.lost:
            key = next((ref for ref in notes if ref == NO_FAMILY or ref.repo == self.lead.repo), None)
        else:
            key = next(iter(notes), None)
        return notes.get(NO_FAMILY if key is None else key, {})


def find_focus(task_set: TaskSet) -> Focus:
    there, candidates = find_candidates(task_set)
    lead = choose_lead(task_set.context, candidates)
    if lead and not lead.tasks:
        latest = next((touch for touch in reversed(lead.touches) if touch.repo == lead.repo), None)
        there = in_worktree(task_set, lead.repo, latest.worktree if latest else None)
    leading = _tasks_for(there, lead.tasks[:1]) if lead else []
    task = leading[0] if leading else None
    checkpoint = own_checkpoint(task_set.context) or _anothers_checkpoint(there, lead, task)
    return Focus(there, lead, task, checkpoint)


def session_lead(task_set: TaskSet) -> Lead | None:
    """The lead that routing, `next` and bare ids go by.

    A caller with no session has none: a person may well have work going in several repos. Two kinds of offer are too
    weak to refuse anything by: a mark, which may be anyone's, and the task of a session that no hook has seen, which
    may still be running.
    """
    if not task_set.actor.session:
        return None

    def is_firm(task: Candidate) -> bool:
        is_unseen = task.session is not None and not Session.named(task_set.workspace, task.session).exists()
        return task.basis != Basis.MARK and not is_unseen

    known = list(filter(is_firm, find_candidates(task_set)[1]))
    return choose_lead(task_set.context, known)


def describe_work(lead: Lead) -> str:
    """A clause that says where the session's work is, for a refusal or a reason."""
    tasks = [task for task in lead.active_tasks if task.repo != INBOX]
    refs = " and ".join(task.ref for task in tasks[:3])
    if not tasks:
        return f"this session is working in {lead.repo}"
    if tasks[0].basis == Basis.MARK:
        return f"the task marked as in progress is {refs}"
    if tasks[0].basis in OFFERS:
        return f"work was started on {refs}"
    return f"this session is working on {refs}"


def _tasks_for(task_set: TaskSet, candidates: Sequence[Candidate]) -> list[Task]:
    """Their tasks. A candidate with no title is passed over: its task is gone, and another may have its ref."""
    return [task for candidate in candidates if candidate.title and (task := task_set.at(Ref(candidate.ref)))]


def _anothers_checkpoint(task_set: TaskSet, lead: Lead | None, task: Task | None) -> Checkpoint | None:
    """Another session's latest on the same work, for one that takes it over."""
    is_own = lead is not None and lead.basis not in OFFERS
    for other in recent_checkpoints(task_set):
        if task and other.key_for(task_set, task_set.top(task).ref) is not None:
            return other
        fits_any_work = not other.tasks or lead is None
        if fits_any_work and not is_own and not is_another_running(task_set.context, other.session):
            return other
    return None
