"""The `wtodo` command: which commands there are, and the one place where a failure becomes an exit code."""

import io
import os
import sys
from itertools import takewhile
from typing import NamedTuple

import click

from workspace_todo import __version__
from workspace_todo.cli.app import App, LazyGroup, shared_options
from workspace_todo.errors import UsageError, WtodoError, from_os_error


class Job(NamedTuple):
    """One group of commands in the help."""

    example: str
    commands: str


JOBS = {
    "Look": Job("wtodo list --repo GoProX --ready", "status board list show merge search next"),
    "Change": Job(
        'wtodo add "Parse the GPMF track" --repo GoProX --plan',
        "add start stop done reopen cancel delete restore edit note archive prune convert undo",
    ),
    "Route": Job("wtodo link GoProX#12 --depends-on pi-infra#3", "route triage move link unlink"),
    "Remember": Job('wtodo checkpoint --decision "Target Python 3.14"', "brief checkpoint todos"),
    "Review": Job("wtodo report --since 7d --format html -o week.html", "report log time"),
    "Set up": Job("wtodo init && wtodo install claude", "init repo sync doctor verify install uninstall"),
    "Called by programs": Job("wtodo hook claude < event.json", "hook mcp merge-driver"),
}
_MODULES = {name: name.replace("-", "_") for job in JOBS.values() for name in job.commands.split()}
_ALIASES = {"ls": "list"}
_INTERRUPTED = 130


class Wtodo(LazyGroup):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        return super().resolve_command(ctx, [_ALIASES.get(args[0], args[0]), *args[1:]])

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, job in JOBS.items():
            rows = []
            for name in job.commands.split():
                command = self.get_command(ctx, name)
                assert command  # each has its file
                rows.append((f"{name:12}", command.get_short_help_str(formatter.width - 16)))
            with formatter.section(title):
                formatter.write_dl(rows)
                formatter.write(f"  {'e.g.':>12}  {job.example}\n")


@click.group(
    cls=Wtodo,
    modules=_MODULES,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    params=shared_options(),
    epilog="`wtodo COMMAND --help` gives each command's options and examples.",
)
@click.version_option(__version__, message="wtodo %(version)s")
@click.pass_context
def wtodo(ctx: click.Context) -> None:
    """One view of every repo's TODO.md. With no command, it shows the status."""
    ctx.ensure_object(App).repeats_warnings = ctx.invoked_subcommand in ("doctor", "report")
    if ctx.invoked_subcommand is None and (status := wtodo.get_command(ctx, "status")):
        ctx.invoke(status)


def run(arguments: list[str]) -> int:
    """Run one command, and return its exit code."""
    sys.stdout = sys.stdout or _nowhere()
    sys.stderr = sys.stderr or _nowhere()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=_encoding_for(stream), errors="replace", newline="\n")
    # A mistake may stop click before it has seen --json, and a program still needs its answer as JSON.
    options = takewhile(lambda argument: argument != "--", arguments)
    app = App(as_json="--json" in options)
    try:
        return _run(app, arguments)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _encoding_for(stream: io.TextIOWrapper) -> str:
    """The stream's own where the user chose it, and otherwise UTF-8."""
    has_no_locale = stream.encoding == "ascii"  # as under cron
    has_an_old_code_page = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
    return "utf-8" if has_no_locale or has_an_old_code_page else stream.encoding


def _nowhere() -> io.TextIOWrapper:
    """Stands in for a stream that was closed before we started."""
    return open(os.devnull, "w", encoding="utf-8")


def _run(app: App, arguments: list[str]) -> int:
    try:
        status = wtodo.main(arguments, "wtodo", standalone_mode=False, obj=app)
        return app.finish() or (status if isinstance(status, int) else 0)
    except click.ClickException as error:
        path = error.ctx.command_path if isinstance(error, click.UsageError) and error.ctx else "wtodo"
        return app.fail(UsageError(f"{' '.join(error.format_message().split())} See `{path} --help`"))
    except click.Abort:
        return _INTERRUPTED
    except WtodoError as error:
        return app.fail(error)
    except BrokenPipeError:
        raise
    except OSError as error:
        return app.fail(from_os_error(error))
    except UnicodeEncodeError as error:
        cause = f"{error.object[error.start : error.end]!a} cannot be written in {error.encoding}"
        return app.fail(UsageError(cause, "Use a UTF-8 locale, such as LC_ALL=C.UTF-8, and give the text in UTF-8."))
    except MemoryError:
        return app.fail(WtodoError("out of memory", "Narrow the command with --repo, or run `wtodo prune`."))
