"""`search`: the best hits, each with its ref and its place."""

from workspace_todo.output.common.copies import copy_hints
from workspace_todo.output.common.page import NOTICE, QUIET, REF, TITLE, Page, Row, Table, aside, short_path
from workspace_todo.output.common.view import Data, View, limit_hints
from workspace_todo.output.search.hits import Hit
from workspace_todo.tasks.task_set import TaskSet


class SearchView(View):
    def __init__(self, task_set: TaskSet, found: list[Hit], limit: int) -> None:
        self._hits = found[:limit]
        self._total = len(found)
        self._task_set = task_set

    def data(self) -> Data:
        return {"hits": [hit._asdict() for hit in self._hits], "total": self._total}

    def page(self) -> Page:
        return Page().table(Table([self._row(hit) for hit in self._hits], padded=False))

    def hints(self) -> list[str]:
        if not self._total:
            return ["Nothing was found.", *copy_hints(self._task_set)]
        return [*limit_hints(self._total - len(self._hits)), *copy_hints(self._task_set)]

    def _row(self, hit: Hit) -> Row:
        role = TITLE if hit.kind in ("task", "heading") else ""
        place = aside(hit.url or f"{short_path(hit.file, self._task_set.context.cwd)}:{hit.line}")
        text = [(hit.text, role), aside(hit.on_branches or "", NOTICE), place]
        return [(hit.ref or hit.repo, REF), (hit.kind, QUIET), text]
