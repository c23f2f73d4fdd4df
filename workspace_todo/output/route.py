"""`route`: where tasks would go, and why."""

from dataclasses import dataclass

from workspace_todo.operations.routing.router import Route, Router
from workspace_todo.output.common.page import GOOD, NOTICE, Page, Row, Span, Table, aside
from workspace_todo.output.common.view import Data, View
from workspace_todo.tasks.task_set import TaskSet


@dataclass
class RouteView(View):
    routes: list[Route]
    repeats_texts: bool
    """Whether each row has the text that was routed, as a list of several needs."""

    def data(self) -> Data:
        return {"routes": [route_data(route) for route in self.routes]}

    def page(self) -> Page:
        rows: list[Row] = []
        for route in self.routes:
            why = text_and_reason(route) if self.repeats_texts else route.reason
            rows.append([destination_span(route), why])
        return Page().table(Table(rows, padded=False))


def routes_of(task_set: TaskSet, texts: list[str], *, repeats_texts: bool) -> RouteView:
    router = Router(task_set)
    return RouteView([router.route(text) for text in texts], repeats_texts)


def route_data(route: Route) -> Data:
    return {"text": route.text, "repo": route.repo, "reason": route.reason, "candidates": route.candidates}


def destination_span(route: Route) -> Span:
    if route.repo:
        return route.repo, GOOD
    return "(unsure)", NOTICE  # in brackets, which no repo's name can have


def text_and_reason(route: Route) -> list[Span]:
    return [(route.text, ""), aside(route.reason)]
