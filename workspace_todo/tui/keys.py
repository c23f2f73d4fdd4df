"""Every key of the board, once: for its binding, for the footer and for the help."""

from typing import NamedTuple

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.widgets import Static


class Key(NamedTuple):
    keys: str
    """As Textual names them. Empty for those that the lists handle themselves."""
    action: str
    shown: str
    label: str
    """In the footer. Empty keeps it out."""
    meaning: str


KEYS = (
    Key("", "", "↑↓ j k", "", "Move. PgUp, PgDn, g and G go further"),
    Key("left,h", "pane(-1)", "←→ Tab", "", "Go to the next pane or column"),
    Key("slash", "filter", "/", "find", "Filter. Enter goes to the first match, Esc clears"),
    Key("a", "change('add')", "a", "add", "Add a task, and see where it will go"),
    Key("s", "change('start_or_stop')", "s", "start", "Start, or stop"),
    Key("d", "change('finish')", "d", "done", "Finish, or reopen"),
    Key("e", "change('edit')", "e", "edit", "Edit the title, priority, dates and tags"),
    Key("n", "change('note')", "n", "note", "Add a note"),
    Key("m", "change('move')", "m", "move", "Move to a repo or a section"),
    Key("J", "change('move_down')", "J/K", "order", "Move down or up among its siblings"),
    Key("l", "change('link')", "l", "link", "Link to another task, or take that link away"),
    Key("x", "change('hide')", "x", "", "Hide from every view but --all, or unhide"),
    Key("space", "select", "space", "select", "Select several, for the next key. Esc lets go"),
    Key("y", "change('accept')", "y", "accept", "In the Inbox: move it to the proposed repo"),
    Key("o", "open", "o", "open", "Open your editor at its line"),
    Key("c", "columns", "c", "columns", "Show columns by state, or the tree"),
    Key("z", "fold", "z", "", "Fold or unfold its section or source"),
    Key("u", "change('undo')", "u", "undo", "Undo your last change"),
    Key("question_mark", "help", "?", "keys", "Show these keys"),
    Key("q", "app.quit", "q", "quit", "Quit"),
)
_UNLISTED = {"right": "pane(1)", "K": "change('move_up')", "enter": "enter", "escape": "clear"}
SCREEN_ACTIONS = {key.keys: key.action for key in KEYS if key.keys} | _UNLISTED


def bindings(actions: dict[str, str]) -> list[BindingType]:
    """A binding for each key and its action.

    Textual runs a binding with priority before it takes the next key, so quick keys act in the order typed.
    """
    return [Binding(keys, action, priority=True) for keys, action in actions.items()]


class KeyBar(Static):
    """The footer, in as many lines as it needs. A click on a key presses it."""

    _in_inbox = False

    def show(self, *, in_inbox: bool) -> None:
        self._in_inbox = in_inbox
        self.refresh(layout=True)

    def render(self) -> Text:
        lines = [Text()]
        for key in KEYS:
            if not key.label or (key.keys == "y" and not self._in_inbox):
                continue
            part = Text.assemble(" ", (key.shown, "bold cyan"), f" {key.label} ")
            part.stylize(Style(meta={"action": key.action}))
            if lines[-1].cell_len + part.cell_len > self.app.size.width:
                lines.append(Text())
            lines[-1].append(part)
        return Text("\n").join(lines)

    async def on_click(self, event: events.Click) -> None:
        if action := event.style.meta.get("action"):
            await self.screen.run_action(action)
