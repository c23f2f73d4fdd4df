"""The version that every stored format has, and what reading a damaged record can raise."""

from workspace_todo.errors import Refused

DAMAGE = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)
"""What Python raises when stored JSON is malformed, or has the wrong shape."""


class TooNew(Refused):
    """Something was stored by a later release. It must be neither believed nor overwritten."""


def check_format_version(stored: int, known: int, what: str, remedy: str = "Upgrade wtodo.") -> None:
    """Raises TooNew if `stored` is a later version than `known`, and TypeError if it is no number.

    `what` starts the error's sentence. It is a path, or words such as "its block".
    """
    if stored > known:
        raise TooNew(f"{what} was written by a newer wtodo", remedy)
