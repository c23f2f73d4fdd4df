"""`brief`: where the caller's work stands, or the hand-off of one task."""

from dataclasses import dataclass

from workspace_todo.agents.brief.compose import Brief, compose_brief
from workspace_todo.agents.brief.handoff import compose_handoff
from workspace_todo.agents.brief.the_session import touched_files
from workspace_todo.output.common.task_json import tasks_data
from workspace_todo.output.common.view import Data, View
from workspace_todo.sessions.checkpoints import Checkpoint
from workspace_todo.sessions.focus.focus import Focus
from workspace_todo.tasks.refs import resolve_to_read
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.actor import Actor


@dataclass
class BriefView(View):
    brief: Brief

    def data(self) -> Data:
        focus = self.brief.focus
        return {
            "text": self.brief.text,
            "request": self.brief.request,
            "tasks": tasks_data(focus.task_set, [focus.task] if focus.task else []),
            "checkpoint": _checkpoint_data(focus.checkpoint, focus.task_set.actor) if focus.checkpoint else None,
            "left_out": self.brief.left_out,
            "focus": _focus_data(focus),
        }

    def page(self) -> str:
        return self.brief.text


def brief_of(task_set: TaskSet, ref: str | None, max_chars: int | None) -> BriefView:
    if not ref:
        return BriefView(compose_brief(task_set, max_chars))
    return BriefView(compose_handoff(task_set, resolve_to_read(task_set, ref), max_chars))


def _focus_data(focus: Focus) -> Data | None:
    if (lead := focus.lead) is None:
        return None
    ref = focus.task.ref if focus.task else None
    return {"repo": lead.repo, "ref": ref, "basis": lead.basis, "files": touched_files(lead.touches, lead.repo)}


def _checkpoint_data(checkpoint: Checkpoint, actor: Actor) -> Data:
    own = checkpoint.is_from(actor)
    return {"time": checkpoint.time, "agent": checkpoint.agent, "session": checkpoint.session, "own": own}
