"""`todos`: the session's checklist, its snapshots and its settings."""

import json
import os
from dataclasses import dataclass
from typing import Any

from workspace_todo.operations.memory.checklist import SYMBOLS, Checklist
from workspace_todo.output.common.page import NOTICE, QUIET, REF, Page, Row, Table
from workspace_todo.output.common.view import Data, View
from workspace_todo.sessions import snapshots
from workspace_todo.sessions.paths import snapshot_folder
from workspace_todo.workspace.agent_settings import agent_settings
from workspace_todo.workspace.model import Workspace

_STYLES = {"pending": "", "in_progress": f"bold {NOTICE}", "completed": QUIET}


@dataclass
class ChecklistView(View):
    checklist: Checklist

    def data(self) -> Data:
        checklist = self.checklist
        return {
            "todos": [item.as_json() for item in checklist.items],
            "done": checklist.done,
            "total": len(checklist.items),
            "own": checklist.own,
        }

    def page(self) -> Page:
        heading = [(self.checklist.tally, "bold")]
        if not self.checklist.own:
            heading.append(("  from an earlier session", QUIET))
        page = Page().line(heading)
        for item in self.checklist.items:
            spans = [(f"{SYMBOLS[item.status]} {item.content}", _STYLES[item.status])]
            if item.ref:
                spans.append((f"  {item.ref}", REF))
            page.line(spans)
        return page


class SnapshotNamesView(View):
    def __init__(self, workspace: Workspace) -> None:
        self._names = snapshots.names(workspace)
        self._folder = snapshot_folder(workspace)

    def data(self) -> Data:
        return {"snapshots": [{"name": name, "file": os.path.join(self._folder, name)} for name in self._names]}

    def page(self) -> Page:
        return Page().table(Table([[name] for name in self._names]))


class SnapshotView(View):
    def __init__(self, workspace: Workspace, name: str | None) -> None:
        """With no name, it is the newest."""
        if not name:
            names = snapshots.names(workspace)
            name = names[0] if names else "the newest"  # the error then says that this was not found
        self._name = name
        self._text = snapshots.read(workspace, name)

    def data(self) -> Data:
        return {"name": self._name, "text": self._text}

    def page(self) -> Page:
        return Page().table(Table([[line] for line in self._text.splitlines()]))


class SettingsView(View):
    def __init__(self, workspace: Workspace, flags: dict[str, Any]) -> None:
        self._settings = agent_settings(workspace, flags)

    def data(self) -> Data:
        settings = {name: {"value": value, "source": origin} for name, (value, origin) in self._settings.items()}
        return {"settings": settings}

    def page(self) -> Page:
        rows: list[Row] = []
        for name, (value, origin) in self._settings.items():
            rows.append([name, json.dumps(value), (origin, QUIET)])
        return Page().table(Table(rows))
