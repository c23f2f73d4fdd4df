"""`brief`: where the caller's work stands, or the hand-off of one task."""

from typing import NamedTuple

from workspace_todo.board.board import Board
from workspace_todo.memory.brief.compose import Brief, compose_brief
from workspace_todo.render.data import Data, tasks_data
from workspace_todo.sessions.checkpoints import Checkpoint
from workspace_todo.workspace.actor import Actor


class BriefView(NamedTuple):
    brief: Brief

    def data(self) -> Data:
        focus = self.brief.focus
        return {
            "text": self.brief.text,
            "tasks": tasks_data(focus.board, [focus.task] if focus.task else []),
            "checkpoint": _checkpoint_data(focus.checkpoint, focus.board.actor) if focus.checkpoint else None,
            "left_out": self.brief.left_out,
        }

    def page(self) -> str:
        return self.brief.text


def brief_of(board: Board, ref: str | None, max_chars: int) -> BriefView:
    if not ref:
        return BriefView(compose_brief(board, max_chars=max_chars))
    from workspace_todo.board.refs import resolve
    from workspace_todo.memory.brief.handoff import compose_handoff

    return BriefView(compose_handoff(board, resolve(board, ref), max_chars=max_chars))


def _checkpoint_data(checkpoint: Checkpoint, actor: Actor) -> Data:
    own = checkpoint.is_from(actor)
    return {"time": checkpoint.time, "agent": checkpoint.agent, "session": checkpoint.session, "own": own}
