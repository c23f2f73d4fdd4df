"""All that the board shows at one moment. It is loaded off the UI thread, and only read after that."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from workspace_todo.model import State, Task
from workspace_todo.operations.next.ready import best_ready
from workspace_todo.operations.triage import Proposal, propose
from workspace_todo.sessions.focus.marks import old_marks
from workspace_todo.system import clock
from workspace_todo.system.text.letters import folded
from workspace_todo.tasks.claims import active_tasks
from workspace_todo.tasks.overview import Goal, RepoStatus, goals, survey
from workspace_todo.tasks.query import Filters, matching, repos_in_scope
from workspace_todo.tasks.readiness import Attention
from workspace_todo.tasks.task_set import TaskSet, open_task_set
from workspace_todo.workspace.context import Context

ALL, TODAY, INBOX_VIEW, NEEDS_YOU = "view:all", "view:today", "view:inbox", "view:needs"
"""The scopes that are always there. A repo's is `repo:NAME`, and a goal's is `goal:REF`."""
_NEXT_SHOWN = 5


@dataclass(eq=False)
class Snapshot:
    task_set: TaskSet
    filters: Filters
    tasks: list[Task]
    """Those that pass the filters."""
    repos: list[RepoStatus]
    goals: list[Goal]
    attention: list[Attention]
    day: date = field(default_factory=clock.today)
    in_progress: list[Task] = field(default_factory=list)
    next_up: list[Task] = field(default_factory=list)
    proposals: dict[Task, Proposal] = field(default_factory=dict)
    """These three take longer, and are worked out only for the scope that shows them."""

    @cached_property
    def words(self) -> dict[Task, str]:
        """What `/` looks in."""
        return {task: words_of(task) for task in self.tasks}

    @cached_property
    def counts(self) -> Counter[str]:
        """Of the tasks in each repo."""
        return Counter(task.repo for task in self.tasks)

    @cached_property
    def finished(self) -> list[Task]:
        """For the last column, which the filters would leave empty."""
        if self.filters.everything or self.filters.states:
            return []
        return [
            task for task in matching(self.task_set, self.filters._replace(states=(State.DONE,))) if not task.archived
        ]

    @cached_property
    def inbox(self) -> list[Task]:
        """The tasks of the meta-TODO that pass the filters, and are no part of a goal."""
        main = self.task_set.main_file(self.task_set.workspace.inbox)
        goal_tasks = {goal.task for goal in self.goals}
        passing = {task for task in self.tasks if task.repo == main.repo.name}
        return [task for task in main.tasks if task in passing and self.task_set.top(task) not in goal_tasks]


def words_of(task: Task) -> str:
    return folded(" ".join([task.ref, task.title, *(f"#{tag}" for tag in task.tags), *task.headings, *task.notes]))


def load_snapshot(context: Context, filters: Filters, scope: str) -> Snapshot:
    task_set = open_task_set(context)
    repos = repos_in_scope(context, filters.repos, filters.groups)
    tasks = matching(task_set, filters, with_guests=True)[: filters.limit]
    statuses = survey(task_set, repos, git=False, sources=filters.sources)
    urgent = task_set.readiness.attention(source.file for status in statuses for source in status.sources)
    passing = set(tasks)
    snapshot = Snapshot(
        task_set, filters, tasks, statuses, goals(task_set), [one for one in urgent if one.task in passing]
    )
    _ = task_set.ledger  # so that drawing a row never has to read it
    task_set.branches.changed_in(repos)  # nor ask git
    if scope == TODAY:
        _add_todays_work(snapshot, passing)
    elif scope == INBOX_VIEW:
        snapshot.proposals = {proposal.task: proposal for proposal in propose(task_set)}
    return snapshot


def _add_todays_work(snapshot: Snapshot, passing: set[Task]) -> None:
    task_set = snapshot.task_set
    told = {task for task, _ in snapshot.attention}
    left_out = told | set(old_marks(task_set))
    snapshot.in_progress = [task for task in active_tasks(task_set) if task in passing and task not in left_out]
    told.update(snapshot.in_progress)
    others = [task for task in snapshot.tasks if task not in told]
    snapshot.next_up = [pick.task for pick in best_ready(task_set, others, _NEXT_SHOWN)]
