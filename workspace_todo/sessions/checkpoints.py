"""Checkpoints as they are kept: what a session was doing, and what it wrote down about that."""

import os
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from workspace_todo.errors import Refused, explain
from workspace_todo.model import Ref
from workspace_todo.sessions.paths import checkpoint_file, private_file
from workspace_todo.sessions.records import newest_first, read_record, text, texts, write_record
from workspace_todo.system.storage.files import PRIVATE
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.actor import Actor
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Workspace

FIELDS = ("progress", "exchange", "pending", "next")
NEXT_NOTED_ON = "next_noted_on"
"""Kept beside the fields: the ref of the task that was active when `next` was written."""
NO_FAMILY = Ref("")
Written = dict[str, list[str]]
"""By field."""

_FILE_NAME = re.compile(r"[A-Za-z0-9-]{1,100}\.json")
_MOST_UNLOGGED = 20


class SavedGitState(NamedTuple):
    """A repo as it was at the checkpoint."""

    branch: str | None
    head: str | None
    dirty: list[str]


class Checkpoint(NamedTuple):
    time: str
    agent: str
    session: str | None
    tasks: list[Ref]
    """The refs of the active tasks, the main one first."""
    repos: dict[str, SavedGitState]
    written: dict[Ref, Written]
    """By the ref at the top of a family, the current one first. Coming back to a family finds its notes again."""

    def without(self, refs: set[Ref]) -> "Checkpoint":
        """With nothing of these tasks and families."""
        written = {family: notes for family, notes in self.written.items() if family not in refs}
        return self._replace(tasks=[ref for ref in self.tasks if ref not in refs], written=written)

    def is_from(self, actor: Actor) -> bool:
        if actor.session is None:
            return self.session is None and self.agent == actor.agent
        return self.session == actor.session

    def key_for(self, task_set: TaskSet, family: Ref) -> Ref | None:
        """Under which ref it has notes on this family, which may have moved or been renamed since."""
        named = {ref: task for ref in self.written if ref and (task := task_set.follow(ref))}
        for ref, task in named.items():
            if task.ref == family:
                return ref
        # After a merge, the ref may name another task, while ours says that it was renumbered from it.
        for ref, task in named.items():
            renumbered = task_set.file_of(task).former_ids.get(task.key, [])
            if any(other.ref == family for other in renumbered):
                return ref
        return None


def own_checkpoint(context: Context) -> Checkpoint | None:
    return read_checkpoint(context, _fullest(context.workspace, checkpoint_file(context)))


def recent_checkpoints(task_set: TaskSet) -> Iterator[Checkpoint]:
    """Newest first. The event log knows the order, which spares looking at a year of files."""
    state = task_set.workspace.state
    try:
        state.gate.check_folder(state.checkpoints)
    except (OSError, Refused) as error:
        task_set.context.warn(None, f"the checkpoints are left out: {explain(error)}")
        return iter(())
    # The log may have come with a clone, so a name in it may be anything.
    names = [name for name in task_set.ledger.checkpoints if _FILE_NAME.fullmatch(name)]
    named = (_fullest(task_set.workspace, os.path.join(state.checkpoints, name)) for name in names)
    logged = [path for path in named if state.gate.stat(path)]
    paths = logged or newest_first(state.gate, all_checkpoints(task_set.workspace))[:_MOST_UNLOGGED]
    return filter(None, (read_checkpoint(task_set.context, path) for path in paths))


def all_checkpoints(workspace: Workspace) -> list[str]:
    folder = workspace.state.checkpoints
    names = (name for name in workspace.state.gate.names(folder) if name.endswith(".json"))
    return [_fullest(workspace, os.path.join(folder, name)) for name in names]


def read_checkpoint(context: Context, path: str) -> Checkpoint | None:
    return read_record(context, path, _build)


def write_checkpoint(workspace: Workspace, path: str, checkpoint: Checkpoint, private_refs: set[Ref]) -> None:
    """Write it to `path`, which may be committed, without its private tasks. A private twin then has it whole."""
    whole = _private_twin(workspace, path)
    if private_refs:
        write_record(whole, _as_record(checkpoint), _build, mode=PRIVATE)
    write_record(path, _as_record(checkpoint.without(private_refs)), _build)
    if not private_refs:
        workspace.state.gate.remove(whole)


def _as_record(checkpoint: Checkpoint) -> dict[str, Any]:
    return checkpoint._asdict() | {"repos": {name: git._asdict() for name, git in checkpoint.repos.items()}}


def _private_twin(workspace: Workspace, path: str) -> str:
    return os.path.join(workspace.state.private_checkpoints, os.path.basename(path))


def _fullest(workspace: Workspace, path: str) -> str:
    twin = _private_twin(workspace, path)
    return twin if os.path.lexists(twin) else path


def captured_exchange(context: Context) -> list[str]:
    """What a hook captured in this very conversation. Prompts hold secrets, so no one else is shown it."""

    def build(record: dict[str, Any]) -> list[str]:
        return texts(record["exchange"]) if record["session"] == context.actor.session else []

    if not context.actor.session:
        return []
    return read_record(context, private_file(context), build) or []


def _build(record: dict[str, Any]) -> Checkpoint:
    datetime.fromisoformat(record["time"]).astimezone()
    repos = {
        name: SavedGitState(git["branch"] and text(git["branch"]), _commit_id(git["head"]), texts(git["dirty"]))
        for name, git in record["repos"].items()
    }
    written = {
        Ref(family): {field: texts(fields[field]) for field in (*FIELDS, NEXT_NOTED_ON) if field in fields}
        for family, fields in record["written"].items()
    }
    session = record["session"] and text(record["session"])
    tasks = [Ref(ref) for ref in texts(record["tasks"])]
    return Checkpoint(record["time"], text(record["agent"]), session, tasks, repos, written)


def _commit_id(value: str | None) -> str | None:
    """The value if it is a commit's id. It goes on git's command line, and the file may have come with a clone."""
    return value if value and re.fullmatch("[0-9a-f]{7,64}", value) else None
