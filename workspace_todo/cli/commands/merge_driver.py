import click

from workspace_todo.cli.app import App, command
from workspace_todo.merge.driver import MergeRequest, MergeResult, merge_for_git
from workspace_todo.merge.files import MARKER_SIZE
from workspace_todo.operations.renumber import highest_issued
from workspace_todo.system.text.quoting import shortened
from workspace_todo.workspace.load import encoding_at


@command("merge-driver", "wtodo merge-driver %O %A %B %L %P")
@click.argument("base")
@click.argument("ours")
@click.argument("theirs")
@click.argument("marker_size", type=click.IntRange(1, 1000), default=MARKER_SIZE)
@click.argument("path", required=False)
def merge_driver(app: App, base: str, ours: str, theirs: str, marker_size: int, path: str | None) -> None:
    """Merge two versions of a TODO file, for git.

    The result replaces OURS. It exits 1 if a person has to look at it. `wtodo install git` has git call this.
    """
    request = MergeRequest(base, ours, theirs, marker_size, path or ours, _highest_issued, encoding_at(path or ours))
    verdict = merge_for_git(request)
    app.status = int(not verdict.clean)
    for remark in _remarks(verdict, request.path):
        app.hint(f"wtodo: {remark}")
    app.emit(
        lambda: {
            "clean": verdict.clean,
            "conflicts": [clash._asdict() for clash in verdict.clashes],
            "renumbered": [change._asdict() for change in verdict.renumbered],
            "retitled": [change._asdict() for change in verdict.retitled],
            "by_lines": verdict.by_lines,
        },
        lambda: "",
    )


def _highest_issued(todo_file: str) -> int:
    return highest_issued(todo_file)


def _remarks(verdict: MergeResult, path: str) -> list[str]:
    remarks = [
        f"{path}: #{old} is taken, so “{shortened(title)}” is now #{new}" for old, new, title in verdict.renumbered
    ]
    remarks += [
        f"{path}: the edits to #{task_id} “{old[:60]}” went to “{new[:60]}”. Check that it is the same task."
        for task_id, old, new in verdict.retitled
    ]
    remarks += [f"{path}:{line}: conflict: {reason}" for line, reason in verdict.clashes]
    if verdict.by_lines:
        remarks.append(f"{path} was merged line by line: {verdict.by_lines}. Check it, and run `wtodo doctor`.")
    return remarks
