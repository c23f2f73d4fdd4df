"""Writing pruned tasks into an archive file, and back into the file that they came from."""

from workspace_todo.formats.core.draft import Draft, DraftLine
from workspace_todo.formats.core.inline import STRIKE
from workspace_todo.formats.core.relocate import Spot, put
from workspace_todo.formats.markdown.convert import with_box
from workspace_todo.formats.markdown.placement import spot_out_of_sight
from workspace_todo.formats.markdown.states import strike_through
from workspace_todo.formats.markdown.taskline import TaskLine
from workspace_todo.model import UNFINISHED, State

_HEADER = (
    "# Task archive",
    "",
    "<!-- wtodo:archive v1. `wtodo restore REF` brings a task back. -->",
    "",
    "## Pruned Tasks",
    "",
)


def take_in(archive: Draft, families: list[list[DraftLine]], states: dict[int, State]) -> dict[int, int]:
    """Write the lines into the archive. `states` has those of the tasks among them. Returns the tasks' new tokens."""
    tokens = {}
    written: list[list[DraftLine]] = []
    for family in families:
        written.append([])
        for line in family:
            if line.token in states:
                # The archive always has boxes, or a later `convert` would leave it with two dialects.
                new = archive.new_line(with_box(line.text, states[line.token]))
                tokens[line.token] = new.token
            else:
                new = archive.new_line(line.text)
            written[-1].append(new)
    spot = spot_out_of_sight(archive, "archive") if archive.lines else Spot(0, "", "", before=_HEADER)
    put(archive, spot, written)
    return tokens


def take_back(draft: Draft, family: list[DraftLine], states: dict[int, State], spot: Spot) -> dict[int, int]:
    """Write lines of the archive at a spot, with no boxes if the file has none. Returns the lines' new tokens."""
    written = {}
    for line in family:
        text = spot.indent + line.text if line.text.strip() else line.text
        if line.token in states and not draft.dialect.boxes:
            text = _without_box(text, states[line.token])
        written[line.token] = draft.new_line(text)
    put(draft, spot, [list(written.values())])
    return {old: new.token for old, new in written.items()}


def _without_box(text: str, state: State) -> str:
    line = TaskLine(text)
    if state not in UNFINISHED and not line.text.startswith(STRIKE):
        strike_through(line)
    return f"{line.lead}{line.label.lstrip()}{line.text}{line.block_id}"
