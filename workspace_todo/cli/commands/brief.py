from typing import Any

import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import complete_ref
from workspace_todo.memory.brief.compose import MAX_CHARS, MIN_CHARS, Brief, compose_brief
from workspace_todo.render.data import tasks_data


@command("brief", "wtodo brief", "wtodo brief GoProX#12.4   # to hand to a subagent")
@click.argument("ref", required=False, shell_complete=complete_ref)
@click.option(
    "--max-chars",
    type=click.IntRange(MIN_CHARS),
    default=MAX_CHARS,
    metavar="N",
    help=f"The most that it prints [default: {MAX_CHARS}].",
)
def brief(app: App, ref: str | None, max_chars: int) -> None:
    """Say where work stands, for an agent with no context.

    It gives the active task with its repo, the next step, and what was decided. With REF, it is a
    self-contained hand-off of that task.
    """
    if ref:
        from workspace_todo.board.refs import resolve
        from workspace_todo.memory.brief.handoff import compose_handoff

        answer = compose_handoff(app.board, resolve(app.board, ref), max_chars=max_chars)
    else:
        answer = compose_brief(app.board, max_chars=max_chars)
    app.emit(lambda: _data(app, answer), lambda: answer.text)


def _data(app: App, answer: Brief) -> dict[str, Any]:
    board, task, checkpoint = answer.focus.board, answer.focus.task, answer.focus.checkpoint
    about = checkpoint and {key: getattr(checkpoint, key) for key in ("time", "agent", "session")}
    return {
        "text": answer.text,
        "tasks": tasks_data(board, [task] if task else []),
        "checkpoint": checkpoint and about and about | {"own": checkpoint.is_from(app.actor)},
        "left_out": answer.left_out,
    }
