from workspace_todo.cli.app import App, command
from workspace_todo.output.page import QUIET, REF, Page, Row, Table
from workspace_todo.sources.taskfile import TaskFile


@command("list", "wtodo repo list")
def list_repos(app: App) -> None:
    """List the members, with their paths, aliases and groups."""
    app.task_set.files(app.workspace.members)  # for its warnings
    files = [app.task_set.main_file(repo) for repo in app.workspace.members]
    app.emit(lambda: {"repos": [_data(file) for file in files]}, lambda: Page().table(Table(map(_row, files))))


def _data(file: TaskFile) -> dict[str, object]:
    repo = file.repo
    names = {"name": repo.name, "aliases": repo.aliases, "groups": repo.groups}
    return names | {
        "path": repo.path,
        "file": file.path,
        "url": repo.url or None,
        "error": file.error and str(file.error),
    }


def _row(file: TaskFile) -> Row:
    repo = file.repo
    extras = [*(f"alias {alias}" for alias in repo.aliases), *(f"group {group}" for group in repo.groups)]
    return [(repo.name, REF), [(repo.path, ""), (f"  ({', '.join(extras)})" if extras else "", QUIET)]]
