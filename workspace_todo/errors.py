"""Every failure that wtodo reports. An error says where, what failed, and what to do next."""

from __future__ import annotations

import errno
import sys


class WtodoError(Exception):
    code = "io"
    exit_code = 1

    def __init__(self, cause: str, remedy: str = "", *, place: str = "") -> None:
        """`cause` is a clause, with no full stop. `remedy` is whole sentences. `place` is a file, or `file:line`."""
        super().__init__(cause, remedy)
        self.cause = cause.removesuffix(".")
        self.remedy = remedy
        self.place = place

    def __str__(self) -> str:
        where = f"{self.place}: " if self.place else ""
        return f"{where}{self.cause}. {self.remedy}".rstrip()

    def at(self, place: str) -> WtodoError:
        """The same error, said of a file or of whatever else the code that raised it could not know."""
        return type(self)(self.cause, self.remedy, place=f"{place}: {self.place}" if self.place else place)


class UsageError(WtodoError):
    code = "usage"
    exit_code = 2


class NotFound(WtodoError):
    code = "not_found"


class Ambiguous(WtodoError):
    code = "ambiguous"


class Conflict(WtodoError):
    """Someone else changed or holds what the caller wanted to change."""

    code = "conflict"


class Locked(WtodoError):
    code = "locked"


class Refused(WtodoError):
    """The request is understood, but would lose data or passes a limit."""

    code = "refused"


class MissingRepo(WtodoError):
    """A member's folder is not there."""


class ConfigError(WtodoError):
    code = "config"


def explain(error: OSError | WtodoError) -> str:
    """An operating system error as `path: cause`, without the errno. One of ours is a sentence already."""
    if isinstance(error, WtodoError):
        return str(error)
    cause = error.strerror or str(error)
    return f"{error.filename}: {cause}" if error.filename else cause


def is_a_closed_pipe(error: OSError) -> bool:
    """Whether a write failed because its reader has gone. Windows calls that an invalid argument."""
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)


def from_os_error(error: OSError, remedy: str = "") -> WtodoError:
    return WtodoError(error.strerror or str(error), remedy, place=str(error.filename or ""))


def did_you_mean(word: str, choices: list[str]) -> str:
    """A sentence that names the choices which start with the word, hold it or are near it; empty when there is none."""
    from difflib import get_close_matches  # every hook loads this module, and few meet a slip

    by_folded = {choice.casefold(): choice for choice in choices}
    typed = word.casefold()[:200]
    # Nearly every name holds a given letter or two, and 12 is no part of task 112.
    is_telling = len(typed) >= 3 and not typed.replace(".", "").isdigit()
    holding = [choice for choice in by_folded if is_telling and typed in choice]
    holding.sort(key=lambda choice: (not choice.startswith(typed), len(choice)))
    near = list(dict.fromkeys([*holding, *get_close_matches(typed, by_folded, n=3, cutoff=0.6)]))[:3]
    return f"Did you mean {' or '.join(by_folded[match] for match in near)}?" if near else ""
