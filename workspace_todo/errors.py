"""Every failure that wtodo reports. A message says what failed, where, and what to do next."""


class WtodoError(Exception):
    code = "io"
    exit_code = 1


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


class ConfigError(WtodoError):
    code = "config"


def explain(error: OSError | WtodoError) -> str:
    """An operating system error as `path: cause`, without the errno. One of ours is a sentence already."""
    if isinstance(error, WtodoError):
        return str(error)
    cause = error.strerror or str(error)
    return f"{error.filename}: {cause}" if error.filename else cause


def did_you_mean(word: str, choices: list[str]) -> str:
    """A sentence naming the nearest choices, with a leading space; empty when none is near."""
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in choices}
    near = get_close_matches(word.casefold()[:200], by_folded, n=3, cutoff=0.6)
    return f" Did you mean {' or '.join(by_folded[match] for match in near)}?" if near else ""
