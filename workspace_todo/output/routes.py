"""Where tasks would go, and why."""

from typing import Any

from workspace_todo.operations.routing.router import Route
from workspace_todo.operations.triage import Proposal
from workspace_todo.output.page import GOOD, NOTICE, QUIET, REF, Page, Row, Span, Table

# In brackets, which no repo's name can have.
_UNSURE: Span = ("(unsure)", NOTICE)
_STAYS: Span = ("(stays)", QUIET)


def route_data(route: Route) -> dict[str, Any]:
    return {"text": route.text, "repo": route.repo, "reason": route.reason, "candidates": route.candidates}


def proposal_data(proposal: Proposal) -> dict[str, Any]:
    return {"ref": proposal.task.ref, **route_data(proposal.route), "stays": proposal.stays}


def routes_page(routes: list[Route], *, texts: bool) -> Page:
    rows: list[Row] = [[_destination(route), _explained(route) if texts else route.reason] for route in routes]
    return Page().table(Table(rows, padded=False))


def proposals_page(proposals: list["Proposal"], page: Page | None = None) -> Page:
    rows: list[Row] = [
        [(task.ref, REF), _STAYS if stays else _destination(route), _explained(route)]
        for task, route, stays in proposals
    ]
    return (page or Page()).table(Table(rows, padded=False))


def _destination(route: Route) -> Span:
    return (route.repo, GOOD) if route.repo else _UNSURE


def _explained(route: Route) -> list[Span]:
    return [(route.text, ""), (f"  ({route.reason})", QUIET)]
