"""What the sign in a box means: by the file's own legend, or else by custom."""

import re
from collections.abc import Mapping
from types import MappingProxyType

from workspace_todo.formats.core.inline import DONE_SIGNS
from workspace_todo.model import State

Legend = Mapping[str, tuple[State, str]]
"""The state and the tag that a file gives to each of its own emoji, and to each box, such as `[-]`."""
NO_LEGEND: Legend = MappingProxyType({})

_STATE_OF_SIGN = {
    **dict.fromkeys(DONE_SIGNS, State.DONE),
    **dict.fromkeys("/~🚧🔄", State.ACTIVE),
    **dict.fromkeys("-✖", State.CANCELLED),
    "D": State.DELETED,
}
_LONGER_SIGNS = {
    State.DONE: r"done|ok|xx+|100%",
    State.ACTIVE: r"wip|doing|partial|in.progress|[1-9][0-9]?%",
    State.CANCELLED: r"--+|skip(?:ped)?|drop|n/a|cancell?ed",
}


def state_of_sign(sign: str, legend: Legend) -> State:
    if legend and f"[{sign.lower()}]" in legend:
        state, _ = legend[f"[{sign.lower()}]"]
        return state
    if len(sign) < 2:
        return _STATE_OF_SIGN.get(sign, State.OPEN)
    return next((state for state, signs in _LONGER_SIGNS.items() if re.fullmatch(signs, sign.lower())), State.OPEN)


def tag_of_sign(sign: str, legend: Legend) -> str | None:
    """Such as `blocked`, for a sign that says more than a state."""
    _, tag = legend.get(f"[{sign.lower()}]", (State.OPEN, ""))
    return tag or None


def sign_for(state: State, legend: Legend) -> str | None:
    """The one that the legend has for this state, if any."""
    boxes = (box for box, meaning in legend.items() if box.startswith("[") and meaning == (state, ""))
    return next((box[1:-1] for box in boxes), None)
