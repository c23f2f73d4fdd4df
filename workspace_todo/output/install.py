"""`install` with no target: the harnesses on this machine, and what is installed for each."""

from workspace_todo.agents.harnesses.install import plugin
from workspace_todo.agents.harnesses.install.presence import installs_of
from workspace_todo.agents.harnesses.install.targets import TARGETS
from workspace_todo.agents.harnesses.registry import all_harnesses
from workspace_todo.output.common.page import GOOD, QUIET, REF, Page, Row, Table
from workspace_todo.output.common.view import Data, View
from workspace_todo.workspace.model import Workspace


class TargetsView(View):
    def __init__(self, workspace: Workspace) -> None:
        root = None if workspace.implicit else workspace.root
        self._is_present = {harness.name: harness.is_present() for harness in all_harnesses()}
        self._places = {name: _places_of(name, root) for name in TARGETS}
        for harness in all_harnesses():
            if plugin.is_enabled(harness, workspace.root):
                self._places[harness.name].append("plugin")

    def data(self) -> Data:
        targets = [
            {"target": name, "found": self._is_present.get(name), "installed": places}
            for name, places in self._places.items()
        ]
        return {"targets": targets}

    def page(self) -> Page:
        rows: list[Row] = []
        missing = []
        for name, places in self._places.items():
            is_a_missing_harness = self._is_present.get(name) is False
            if places:
                rows.append([(name, REF), (f"installed: {', '.join(places)}", GOOD)])
            elif is_a_missing_harness:
                missing.append(name)
            else:
                rows.append([(name, REF), ("not installed", QUIET)])
        page = Page().table(Table(rows)).gap()
        if missing:
            page.line((f"Not found on this machine: {', '.join(missing)}.", QUIET))
        return page.line("`wtodo install TARGET` installs one, and `wtodo doctor` checks them.")


def _places_of(name: str, root: str | None) -> list[str]:
    return ["workspace" if target.root else "global" for target in installs_of(name, root)]
