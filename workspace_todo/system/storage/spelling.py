"""The one spelling of a path, where the file system takes several.

macOS and Windows ignore letter case, and macOS ignores Unicode form too. wtodo and git compare paths as text, so a path
from a person, an agent or a setting is given the spelling that it has on disk.
"""

import os
import re
import sys
from functools import lru_cache
from unicodedata import normalize


def real_path(path: str) -> str:
    """Whole, without links, and spelled as on disk. It need not exist."""
    return as_on_disk(os.path.realpath(native_path(path)))


def real_path_in(folder: str, path: str) -> str:
    """For a path from a folder that is real already. A plain name in it is quick, as a workspace has many."""
    whole = os.path.join(folder, path)
    is_a_name = path not in ("", os.curdir, os.pardir) and os.path.basename(path) == path
    # On Windows a junction is a link too, which `islink` does not see.
    if is_a_name and sys.platform != "win32" and not os.path.islink(whole):
        return os.path.join(folder, name_on_disk(folder, path))
    return real_path(whole)


def native_path(path: str) -> str:
    """On Windows, `C:/src` for the `/c/src` of Git Bash, the `/cygdrive/c/src` of Cygwin and the `/c:/src` of a URL."""
    if sys.platform == "win32":
        return re.sub(r"^/(?:cygdrive/)?([A-Za-z]):?(?:/|$)", r"\1:/", path)
    return path


def as_on_disk(path: str) -> str:
    """A whole path, with each name in it as its folder lists it. Links stay links."""
    folder, name = os.path.split(path)
    if not name:
        return path
    folder = as_on_disk(folder)
    return os.path.join(folder, name_on_disk(folder, name))


def name_on_disk(folder: str, name: str) -> str:
    """The name under which the folder lists what `name` opens there. `name` itself if that is nothing."""
    is_found_in_another_case = os.access(os.path.join(folder, name.swapcase()), os.F_OK)
    if name.isascii() and not is_found_in_another_case:
        return name
    try:
        names = _names_in(folder, os.stat(folder).st_mtime_ns)
    except OSError:
        return name
    if name in names or not os.path.lexists(os.path.join(folder, name)):
        return name
    return next((listed for listed in names if folded(listed) == folded(name)), name)


def folded(name: str) -> str:
    """The same for any two names that some file system takes for one."""
    if name.isascii():
        return name.lower()
    return normalize("NFC", name).casefold()


@lru_cache(maxsize=256)
def _names_in(folder: str, modified: int) -> frozenset[str]:
    """`modified` is part of the key, so a folder is listed again once it has changed."""
    return frozenset(os.listdir(folder))
