"""What refs call each source."""

import posixpath
import re
import zlib
from collections import Counter
from collections.abc import Collection

from workspace_todo.model import COMMENTS, MAIN

_RESERVED = (COMMENTS, MAIN)
_LONGEST_PART = 100


def names_from(short: str, folder: str) -> tuple[str, ...]:
    """`short`, and then with more and more of the folders above it: `readme`, `web/readme`, `apps/web/readme`."""
    parts = [*filter(None, folder.split("/")), short]
    return tuple("/".join(parts[start:]) for start in reversed(range(len(parts))))


def names_of_file(path: str) -> tuple[str, ...]:
    """`roadmap` at the top, and `docs/roadmap` below it, so that a new one at the top takes no other's name."""
    folder, name = posixpath.split(path)
    names = names_from(posixpath.splitext(name)[0].lower(), folder)
    return (*names[1:], path) if folder else (*names, path)


def settle_names(wanted: dict[str, tuple[str, ...]], taken: Collection[str] = ()) -> dict[str, list[str]]:
    """By path: the name that each source gets, followed by its other names.

    All that want one name give it up, so that a ref from before the clash fails rather than lands on a stranger.
    Only one that has no longer name keeps it. `taken` are the names of other sources, which keep them.
    """
    choices = {path: [*map(_spelled, names), _last_resort(path)] for path, names in wanted.items()}
    left = {path: list(dict.fromkeys(names)) for path, names in choices.items()}
    while True:
        uses = Counter([*_RESERVED, *map(str.casefold, taken), *(names[0].casefold() for names in left.values())])
        clashing = [path for path, names in left.items() if uses[names[0].casefold()] > 1 and names[1:]]
        if not clashing:
            return {path: list(dict.fromkeys([left[path][0], *choices[path][:-1]])) for path in wanted}
        with_a_longer_name = [path for path in clashing if left[path][2:]]
        for path in with_a_longer_name or clashing:
            del left[path][0]


def _spelled(name: str) -> str:
    """A name must survive in a ref, in a list of refs, and on a command line."""
    parts = (re.sub(r"[^\w.-]+", "-", part).strip(".-")[:_LONGEST_PART] for part in name.split("/"))
    return "/".join(filter(None, parts)) or "source"


def _last_resort(path: str) -> str:
    return f"{_spelled(path)}-{zlib.crc32(path.encode('utf-8', 'replace')):08x}"
