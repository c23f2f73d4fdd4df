"""The windows that open over the board. If its change is refused, a window stays open with all that was typed."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, Label, Static

from workspace_todo.operations.transaction.apply import Operation
from workspace_todo.output.common.page import BAD, QUIET
from workspace_todo.system.text.quoting import printable
from workspace_todo.tui.drawing import as_text
from workspace_todo.tui.keys import KEYS
from workspace_todo.tui.rowlist import RowList
from workspace_todo.tui.rows import ListRow

Apply = Callable[[Operation], Awaitable[str | None]]
"""Makes a change, and returns why it was refused, if it was."""
_PAUSE_IN_TYPING = 0.12
_EXAMPLES = {
    "Priority": "e.g. 1, or high",
    "Due": "e.g. friday, +2w, Jan 15",
    "Defer": "e.g. next month",
    "Tags": "e.g. api bug",
}


class Dialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]

    def __init__(self, heading: str, apply: Apply, keys: str) -> None:
        super().__init__()
        self._heading = heading
        self._apply = apply
        self._keys = keys
        self._is_applying = False

    def compose(self) -> ComposeResult:
        with Vertical(id="dialog") as box:
            box.border_title = as_text(self._heading)
            box.border_subtitle = Text(self._keys)
            yield from self.contents()
            yield Static(id="remark")

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def on_mount(self) -> None:
        for field in self.query(Input):
            field.cursor_blink = False  # so that a board which waits uses no CPU
        self.set_focus(self.query(Input).first())

    def remark(self, text: str, style: str = QUIET) -> None:
        line = self.query_one("#remark", Static)
        line.display = True
        line.update(as_text((text, style)))

    def submit(self, operation: Operation) -> None:
        """Apply the operation in the background, so that Escape still works while a lock is waited for."""
        if not self._is_applying:
            self._is_applying = True
            self.app.run_worker(self._apply_and_close(operation), group="change")

    async def _apply_and_close(self, operation: Operation) -> None:
        refusal = await self._apply(operation)
        self._is_applying = False
        if self.is_current and refusal:
            self.remark(refusal, BAD)
        elif self.is_current:
            self.dismiss()


class FormDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "app.focus_next"), Binding("up", "app.focus_previous")]

    def __init__(
        self,
        heading: str,
        fields: dict[str, str],
        operation_for: Callable[[dict[str, str]], Operation],
        apply: Apply,
        explain: Callable[[str], str] | None = None,
    ) -> None:
        """`explain` says what the first field's text would do. It may be slow."""
        keys = "Enter saves · Esc cancels"
        if len(fields) > 1:
            keys = f"Tab next · {keys}"
        super().__init__(heading, apply, keys)
        self._fields = fields
        self._operation_for = operation_for
        self._explain = explain

    def contents(self) -> ComposeResult:
        for name, value in self._fields.items():
            with Horizontal(classes="field"):
                if len(self._fields) > 1:
                    yield Label(name)
                yield Input(printable(value), _EXAMPLES.get(name, ""), name=name, compact=True, select_on_focus=False)

    def on_mount(self) -> None:
        self._explain_soon("")

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self._explain_soon(event.value)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self.workers.cancel_group(self, "explain")
        typed = {str(field.name): field.value for field in self.query(Input)}
        # A title with a control character is shown without it, and counts as unchanged.
        as_they_were = {name: value for name, value in self._fields.items() if printable(value) == typed[name]}
        self.submit(self._operation_for(typed | as_they_were))

    def _explain_soon(self, text: str) -> None:
        if self._explain:
            self._explain_after_a_pause(self._explain, text)

    @work(group="explain", exclusive=True)
    async def _explain_after_a_pause(self, explain: Callable[[str], str], text: str) -> None:
        await asyncio.sleep(_PAUSE_IN_TYPING)
        self.remark(await asyncio.to_thread(explain, text), "")


class PickDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "step(1)"),
        Binding("up", "step(-1)"),
        Binding("tab", "turn", priority=True),
    ]

    def __init__(
        self,
        heading: str,
        choices_for: Callable[[str], Iterable[ListRow]],
        operation_for: Callable[[ListRow, str], Operation],
        apply: Apply,
        modes: tuple[str, ...] = ("",),
    ) -> None:
        """Tab goes through the `modes`, and the one that is on is passed on with the choice."""
        keys = "Enter picks · Esc cancels"
        if len(modes) > 1:
            keys = f"Tab changes the kind · {keys}"
        super().__init__(heading, apply, keys)
        self._choices_for = choices_for
        self._operation_for = operation_for
        self._modes = list(modes)
        self._choices = RowList(lambda row, _: as_text(list(row.spans)), id="choices")
        self._choices.when_empty = "Nothing matches."
        self._choices.can_focus = False

    def contents(self) -> ComposeResult:
        with Horizontal(classes="field"):
            if self._modes[0]:
                yield Label(self._modes[0], id="mode")
            yield Input(placeholder="Type to narrow", compact=True)
        yield self._choices

    def on_mount(self) -> None:
        self._choices.show(list(self._choices_for("")))

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self._choices.show(list(self._choices_for(event.value)))
        self._choices.action_jump(0)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self._pick()

    def on_row_list_moved(self, event: RowList.Moved) -> None:
        event.stop()
        if event.clicks:
            self._pick()

    def action_step(self, direction: int) -> None:
        self._choices.action_step(direction)

    def action_turn(self) -> None:
        self._modes.append(self._modes.pop(0))
        for label in self.query("#mode").results(Label):
            label.update(self._modes[0])

    def _pick(self) -> None:
        if row := self._choices.current:
            self.submit(self._operation_for(row, self._modes[0]))


class HelpDialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,question_mark,enter", "dismiss")]
    _SIGNS = (
        "○ open  ● in progress  ✓ done  ▌ selected\nRepos: * uncommitted  · only tasks edited  ↑↓ push, pull  ! broken"
    )

    def compose(self) -> ComposeResult:
        lines = [Text.assemble((f"{key.shown:>7}  ", "bold cyan"), key.meaning) for key in KEYS]
        with VerticalScroll(id="dialog") as box:
            box.border_title = "Keys"
            box.border_subtitle = "Esc closes"
            yield Static(Text("\n").join([*lines, Text(self._SIGNS, "dim")]))

    def on_click(self) -> None:
        self.dismiss()
