"""OpenCode. Its shim is `shims/opencode.js`."""

import os
import shlex

from workspace_todo.agents.harnesses.event import HookEvent, Payload
from workspace_todo.agents.harnesses.harness import Advice, folder_in
from workspace_todo.agents.harnesses.shim import ShimHarness


class OpenCode(ShimHarness):
    name = "opencode"
    title = "OpenCode"
    integration = "plugin"
    checklist_tool = "todowrite"

    def read(self, payload: Payload) -> HookEvent | None:
        event = super().read(payload)
        if event and _is_one_quotation(event.prompt):
            event.prompt = event.prompt[1:-1].replace('\\"', '"')  # as `opencode run` passes its argument
        return event

    def shim_folder(self, folder: str) -> str:
        return os.path.join(folder, "plugins", "wtodo")

    def shim_file(self, folder: str) -> str:
        """It loads each script in `plugins/`, and none below."""
        return f"{self.shim_folder(folder)}.js"

    def home_folder(self) -> str:
        return os.path.join(folder_in("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), self.name)

    def consent(self, root: str | None, folder: str) -> list[Advice]:
        return [Advice(f"Start {self.name} in {root}.")] if root else []

    def from_a_member_repo(self, folder: str) -> list[str]:
        one_run = f"OPENCODE_CONFIG_DIR={shlex.quote(folder)} opencode   # or this, for one run"
        return [*super().from_a_member_repo(folder), one_run]


HARNESS = OpenCode()


def _is_one_quotation(text: str) -> bool:
    return len(text) > 1 and text[0] == text[-1] == '"' and '"' not in text[1:-1].replace('\\"', "")
