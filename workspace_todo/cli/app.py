"""What every command shares: its common options, its workspace, and the way its answer goes out."""

import os
import sys
import textwrap
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import Any

import click

from workspace_todo.agents.harnesses.registry import session_variables
from workspace_todo.cli.repeats import warnings_to_say
from workspace_todo.cli.status_line import TerminalStatusLine
from workspace_todo.errors import WtodoError, did_you_mean
from workspace_todo.output.common.plain import plain_text
from workspace_todo.output.common.view import Data, View, answer_json
from workspace_todo.system.stdout import write_to_stdout
from workspace_todo.system.text.quoting import printable
from workspace_todo.tasks.task_set import TaskSet, open_task_set
from workspace_todo.workspace.actor import Actor, default_agent, session_in_environment
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.load import open_context
from workspace_todo.workspace.model import Workspace

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

_DEFAULT_PAGER = "" if sys.platform == "win32" else "less"  # its `more` shows neither colour nor UTF-8


class App:
    def __init__(self, as_json: bool = False) -> None:
        self.as_json = as_json
        self.root: str | None = None
        self.agent: str | None = None
        self.session: str | None = None
        self.strict = False
        self.repeats_warnings = False
        """Whether the command's job is to tell all that is wrong, said before or not."""
        self.exit_code = 0
        self._has_counted_warnings = False

    @cached_property
    def context(self) -> Context:
        context = open_context(self.actor, self.root)
        if not self.as_json and sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
            context.status_line = TerminalStatusLine()
        return context

    @property
    def workspace(self) -> Workspace:
        return self.context.workspace

    @cached_property
    def task_set(self) -> TaskSet:
        return open_task_set(self.context)

    @cached_property
    def actor(self) -> Actor:
        agent = self.agent or default_agent()
        session = self.session or session_in_environment(session_variables())
        return Actor(agent, session)

    @property
    def warnings(self) -> list[tuple[str | None, str]]:
        has_opened_the_workspace = "context" in vars(self)
        return list(self.context.warnings) if has_opened_the_workspace else []

    @property
    def on_terminal(self) -> bool:
        """Whether the answer is laid out for a person."""
        return not self.as_json and (sys.stdout.isatty() or bool(os.environ.get("FORCE_COLOR")))

    @property
    def is_interactive(self) -> bool:
        """Whether a person both types and reads here, as a pager, an editor and the board need."""
        return not self.as_json and sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()

    @property
    def may_ask(self) -> bool:
        """Whether a person would see a question on standard error, and could answer it."""
        return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()

    def show(self, view: View) -> None:
        """Give the command's answer, in the form that the caller wants."""
        if view.fails(strict=self.strict):
            self.exit_code = 1
        if self.as_json:
            self._write_json(view.data())
            return
        if self.on_terminal:
            self._show_on_terminal(view)
        elif isinstance(page := view.page(), str):
            _write(page, view.encoding())
        else:
            _write(plain_text(page))
        for hint in view.hints():
            self.hint(hint)

    def _show_on_terminal(self, view: View) -> None:
        page = view.page()
        if isinstance(page, str):
            _write(page, view.encoding())
            return
        from workspace_todo.output.common.terminal import screen_size, show_page  # it loads rich

        if sys.stdout.isatty():
            page = view.fitted(page, screen_size())
        self._has_counted_warnings = page.counts_the_warnings
        can_page = view.is_paged and self.is_interactive and _has_a_pager()
        show_page(page, pager=_send_to_pager if can_page else None)

    def hint(self, text: str) -> None:
        """Tell a person something on standard error. A program that asked for JSON is not told."""
        if not self.as_json:
            _complain("", text)

    def finish(self) -> int:
        """Write the warnings, and return the exit code."""
        self._write_warnings()
        if self.strict and self.warnings:
            return self.exit_code or 1
        return self.exit_code

    def fail(self, error: WtodoError) -> int:
        message = str(error)
        if self.as_json:
            self._write_json({"error": {"code": error.code, "message": message}})
        self._write_warnings()
        _complain("error: ", message, "red")
        return error.exit_code

    def _write_json(self, data: Data) -> None:
        _write(answer_json(data, self.warnings), "utf-8")

    def _write_warnings(self) -> None:
        if self.as_json or (self._has_counted_warnings and not self.strict):
            return
        warnings = self.warnings
        if warnings and not (self.strict or self.repeats_warnings):
            warnings = warnings_to_say(self.context)
        for repo, message in warnings:
            if repo and not message.startswith(repo):
                message = f"{repo}: {message}"
            _complain("warning: ", message, "yellow")


class LazyGroup(click.Group):
    """Loads a command's file only when it is run, since start-up is most of what a command costs."""

    def __init__(self, *arguments: Any, modules: dict[str, str] | None = None, **options: Any) -> None:
        """`modules` names the file in `commands/` of each command that is not added with `add_command`."""
        super().__init__(*arguments, **options)
        self.modules = modules or {}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, *self.modules]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.modules:
            return super().get_command(ctx, cmd_name)
        module = import_module(f"{__package__}.commands.{self.modules[cmd_name]}")
        commands = {member.name: member for member in vars(module).values() if isinstance(member, click.Command)}
        return commands[cmd_name]

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        typed = args[0]
        names = self.list_commands(ctx)
        is_completing = ctx.resilient_parsing
        if typed not in names and not typed.startswith("-") and not is_completing:
            ctx.fail(f"there is no command {typed!r}. {did_you_mean(typed, names)}")
        return super().resolve_command(ctx, args)


def shared_options(*, hidden: bool = False) -> list[click.Parameter]:
    """The options that every command takes, before or after its name. Each sets the App's attribute of its name."""

    def keep(ctx: click.Context, parameter: click.Parameter, value: object) -> None:
        if value and parameter.name:
            setattr(ctx.ensure_object(App), parameter.name, value)

    def option(*names: str, **settings: Any) -> click.Option:
        return click.Option(names, callback=keep, expose_value=False, is_eager=True, hidden=hidden, **settings)

    return [
        option("-w", "--workspace", "root", metavar="DIR", help="The workspace root [env: WTODO_WORKSPACE]."),
        option("--json", "as_json", is_flag=True, help="Answer with one JSON object."),
        option("--agent", metavar="NAME", help="Who acts [env: WTODO_AGENT; default: the login name]."),
        option("--session", metavar="ID", help="Which conversation this is [env: WTODO_SESSION]."),
        option("--strict", is_flag=True, help="Exit 1 on a warning."),
    ]


def command(name: str, *examples: str, **settings: Any) -> Callable[[Callable[..., Any]], Any]:
    """Like `click.command`, with the shared options, examples in its help, and the App as first argument."""

    def decorate(function: Callable[..., Any]) -> click.Command:
        epilog = "\b\nExamples:\n" + "\n".join(f"  {example}" for example in examples)
        passing_app = click.make_pass_decorator(App, ensure=True)(function)
        made: click.Command = click.command(name, epilog=epilog, **settings)(passing_app)
        made.params += shared_options(hidden=True)
        return made

    return decorate


def _write(text: str, encoding: str | None = None) -> None:
    write_to_stdout(text.encode(encoding or sys.stdout.encoding, "replace"))


def _has_a_pager() -> bool:
    """As for git, an empty PAGER or `cat` means none."""
    return os.environ.get("PAGER", _DEFAULT_PAGER).strip() not in ("", "cat")


def _send_to_pager(text: str) -> None:
    os.environ.setdefault("LESS", "FRX")  # in colour, and the refs stay on the screen for the next command
    click.echo_via_pager(text)


def _complain(label: str, message: str, colour: str | None = None) -> None:
    text = label + printable(message)
    if sys.stderr.isatty():
        # A terminal would break a line anywhere. A word that fits no line, such as a path, stays whole.
        text = textwrap.fill(
            text, _columns_of_stderr(), subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
        )
        if colour and not os.environ.get("NO_COLOR"):
            text = click.style(label.rstrip(), fg=colour, bold=True) + text.removeprefix(label.rstrip())
    print(text, file=sys.stderr)


def _columns_of_stderr() -> int:
    given = os.environ.get("COLUMNS", "")
    columns = int(given) if given.isdecimal() else os.get_terminal_size(sys.stderr.fileno()).columns
    return columns or 80
