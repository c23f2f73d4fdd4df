import click

from workspace_todo.agents.harnesses.install.presence import installs_of
from workspace_todo.agents.harnesses.install.targets import TARGETS
from workspace_todo.agents.harnesses.registry import all_harnesses
from workspace_todo.cli.app import App, LazyGroup, command
from workspace_todo.output.page import GOOD, QUIET, REF, Page, Table


@command(
    "install",
    "wtodo install",
    "wtodo install claude --dry-run",
    "wtodo install git",
    cls=LazyGroup,
    modules=dict.fromkeys(TARGETS, "install_harness") | {"git": "install_git", "cron": "install_cron"},
    subcommand_metavar="[TARGET]",
    invoke_without_command=True,
)
def install(app: App) -> None:
    """Connect wtodo to an agent harness, to git or to cron.

    With no target, list the harnesses on this machine, and what is installed for each.
    """
    if click.get_current_context().invoked_subcommand is None:
        _list_targets(app)


def _list_targets(app: App) -> None:
    root = None if app.workspace.implicit else app.workspace.root
    found = {harness.name: harness.is_present() for harness in all_harnesses()}
    places = {name: ["workspace" if one.root else "global" for one in installs_of(name, root)] for name in TARGETS}

    def view() -> Page:
        missing = [name for name in found if not found[name] and not places[name]]
        shown = [name for name in TARGETS if name not in missing]
        page = Page().table(Table([(name, REF), _state(places[name])] for name in shown)).gap()
        if missing:
            page.line((f"Not found on this machine: {', '.join(missing)}.", QUIET))
        return page.line("`wtodo install TARGET` installs one, and `wtodo doctor` checks them.")

    targets = [{"target": name, "found": found.get(name), "installed": places[name]} for name in TARGETS]
    app.emit(lambda: {"targets": targets}, view)


def _state(places: list[str]) -> tuple[str, str]:
    return (f"installed: {', '.join(places)}", GOOD) if places else ("not installed", QUIET)
