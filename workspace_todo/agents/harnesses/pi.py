"""pi. Its shim is `shims/pi.js`."""

import os
import shlex

from workspace_todo.agents.harnesses.harness import folder_in
from workspace_todo.agents.harnesses.shim import ShimHarness


class Pi(ShimHarness):
    name = "pi"
    title = "pi"
    has_git_bash = True
    integration = "extension"
    checklist_tool = "todo_write"
    one_session_at_a_time = True
    forks_checklists = True

    def home_folder(self) -> str:
        return folder_in("PI_CODING_AGENT_DIR") or os.path.join(super().home_folder(), "agent")

    def agents_md_folder(self) -> str:
        return self.home_folder()

    def from_a_member_repo(self, folder: str) -> list[str]:
        extension = shlex.quote(self.shim_file(folder))
        return [*super().from_a_member_repo(folder), f"pi --extension {extension}   # or this, for one run"]


HARNESS = Pi()
