"""The tasks of a workspace at one moment, with what each waits for."""

from functools import cached_property

from workspace_todo.errors import WtodoError, explain
from workspace_todo.system import clock
from workspace_todo.system.storage.versions import all_confirmed
from workspace_todo.tasks.activity import Activity
from workspace_todo.tasks.branches.branches import Branches
from workspace_todo.tasks.dependencies import Dependencies
from workspace_todo.tasks.pulls import Pulls
from workspace_todo.tasks.readiness import Readiness
from workspace_todo.tasks.recovery import try_to_recover
from workspace_todo.tasks.tree import TaskTree
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.load import reloaded


class TaskSet(TaskTree):
    """What every command works with. It is built in three layers, and each uses only those before it.

    1. `WorkspaceFiles` reads the sources.
    2. `TaskTree` finds tasks by ref and by family.
    3. This class adds `branches`, `dependencies`, `pulls`, `readiness` and `activity`, which come from the tree.
    """

    @cached_property
    def dependencies(self) -> Dependencies:
        return Dependencies(self, self.branches)

    @cached_property
    def branches(self) -> Branches:
        return Branches(self)

    @cached_property
    def pulls(self) -> Pulls:
        return Pulls(self, self.branches)

    @cached_property
    def readiness(self) -> Readiness:
        return Readiness(self, self.activity, self.branches)

    @cached_property
    def activity(self) -> Activity:
        return Activity(self)

    def is_stale(self) -> bool:
        """Whether a new task set could answer differently. A process that lives long asks this before it reuses one.

        It reads the configuration, and mostly no other file.
        """
        if "readiness" in vars(self) and self.readiness.today != clock.today().isoformat():
            return True
        try:
            workspace = reloaded(Context(self.workspace, self.context.cwd, self.actor)).workspace
        except WtodoError:
            return True
        if workspace != self.workspace or not all_confirmed(self._versions):
            return True
        return any(found.is_stale() for found in list(self._sources.values()))


def open_task_set(context: Context) -> TaskSet:
    """The task set for a command that only reads. It first settles any change that a killed process left half done."""
    state = context.workspace.state
    if failure := try_to_recover(context):
        context.warn(None, failure)
    try:
        state.gate.check_folder(state.events)
    except (OSError, WtodoError) as error:
        context.warn(None, f"the event log is left out: {explain(error)}")
    return TaskSet(context)
