"""`triage`: the repo that is proposed for each task in the inbox, and what became of those proposals."""

from dataclasses import dataclass

from workspace_todo.operations.transaction.apply import Outcome, apply
from workspace_todo.operations.transaction.change import Change
from workspace_todo.operations.triage import Proposal, carry_out
from workspace_todo.output.changes import ChangeView, add_outcome
from workspace_todo.output.common.page import QUIET, REF, Page, Row, Table
from workspace_todo.output.common.task_json import tasks_data
from workspace_todo.output.common.view import Data, View
from workspace_todo.output.route import destination_span, route_data, text_and_reason
from workspace_todo.system.text.quoting import counted
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.context import Context

_EMPTY = "The inbox is empty."


@dataclass
class ProposalsView(View):
    task_set: TaskSet
    proposals: list[Proposal]

    def data(self) -> Data:
        tasks = [proposal.task for proposal in self.proposals]
        return {"routes": _proposals_data(self.proposals), "tasks": tasks_data(self.task_set, tasks)}

    def page(self) -> Page:
        if not self.proposals:
            return Page().line(_EMPTY)
        return _proposals_page(self.proposals)

    def hints(self) -> list[str]:
        sure = [proposal for proposal in self.proposals if proposal.route.repo]
        if not sure:
            return []
        return [f"`wtodo triage --apply` moves {counted(len(sure), 'task')}."]


@dataclass
class TriagedView(View):
    results: list[Proposal]
    """The proposals as they turned out."""
    outcome: Outcome

    def data(self) -> Data:
        return {"routes": _proposals_data(self.results), **ChangeView(self.outcome).data()}

    def page(self) -> Page:
        if not self.results:
            return Page().line(_EMPTY)
        not_moved = [proposal for proposal in self.results if proposal.route.repo is None]
        return add_outcome(_proposals_page(not_moved), self.outcome)


def triaged(context: Context, proposals: list[Proposal], *, dry_run: bool, commit: bool | None) -> TriagedView:
    """Move each task that has a repo, in one change."""
    results = proposals

    def operation(change: Change) -> None:
        nonlocal results
        results = carry_out(change, proposals)

    outcome = apply(context, operation, dry_run=dry_run, commit=commit)
    return TriagedView(results, outcome)


def _proposals_data(proposals: list[Proposal]) -> list[Data]:
    return [{"ref": task.ref, **route_data(route), "stays": stays} for task, route, stays in proposals]


def _proposals_page(proposals: list[Proposal]) -> Page:
    rows: list[Row] = []
    for task, route, stays in proposals:
        destination = ("(stays)", QUIET) if stays else destination_span(route)
        rows.append([(task.ref, REF), destination, text_and_reason(route)])
    return Page().table(Table(rows, padded=False))
