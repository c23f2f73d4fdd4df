"""A quick look into each of a repo's Markdown files, for the kinds that are found by content.

A glance is cached until its file changes, so searching a repo again opens only what is new.
"""

import os
import re
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from workspace_todo.errors import WtodoError
from workspace_todo.formats.core.form import Trust
from workspace_todo.model import MAX_BYTES, State
from workspace_todo.sources.elsewhere import holds_no_tasks_of_ours, is_among_prompts
from workspace_todo.sources.finder import SourceFinder
from workspace_todo.sources.kinds.common.path_words import PathWords
from workspace_todo.system.storage.files import read_regular
from workspace_todo.system.storage.versions import Version, confirmed, version_of
from workspace_todo.system.text.encoding import decode
from workspace_todo.workspace.edited import MARKDOWN_SUFFIXES

if TYPE_CHECKING:
    from workspace_todo.formats.core.document import Document

MAX_GLANCES = 20_000
# The rest of these folders is the paperwork of a tool whose tasks another kind reads.
_TOOLS_FOLDERS = frozenset(("openspec", ".kiro", ".specify", ".taskmaster", ".beads"))
_BOX = r"(?m)^[ \t]*+(?:[-*+•]|[0-9]{1,9}[.)])?[ \t]*+\[.?\][ \t]"
_LIST_OR_TABLE = r"(?m)^[ \t]*+(?:[-*+•] |[0-9]{1,9}[.)] |\||## )"
_STATUS = r"\s*+---[ \t]*+\n(?:(?!---).*+\n){0,200}?(?i:status|state)[ \t]*+:[ \t\"']*+([^\n\"'#]{1,40})"


class Glance(NamedTuple):
    unfinished: int = 0
    ticked: int = 0
    """These two count its boxes. In a file that is named as a plan, statuses serve as well."""
    has_a_list: bool = False
    """Or a table, or sections: anything but plain prose."""
    status: str = ""
    """In its front matter."""


@lru_cache(maxsize=1)  # two kinds ask in a row
def glances_in(finder: SourceFinder) -> dict[str, Glance]:
    """By path, for the Markdown files that git tracks or that `sources` names, and that could hold tasks of ours."""
    if finder.workspace is None:
        return {}
    paths = [path for path in finder.tracked | finder.selected if path.lower().endswith(MARKDOWN_SUFFIXES)]
    cache, name = finder.workspace.cache, f"glances {finder.repo.path}"
    earlier = (cache.get(name, (name, finder.repo.encoding)) if paths else None) or {}
    paths = [path for path in paths if not finder.patterns.leaves_out(path)]
    paths = [path for path in paths if path in earlier or _could_be_ours(path)]
    paths.sort(key=lambda path: (path.count("/"), path))
    if len(paths) > MAX_GLANCES:
        cause = f"it has {len(paths):,} Markdown files, and only {MAX_GLANCES:,} were searched for tasks"
        finder.shortfalls.append(cause)
        del paths[MAX_GLANCES:]

    rows: dict[str, tuple[Version, tuple[int, int, bool, str]]] = {}
    for path in paths:
        if path in earlier and (version := confirmed(earlier[path][0])):
            rows[path] = (version, earlier[path][1])
        else:
            file = finder.absolute(path)
            rows[path] = (version_of(file), _glance_at(file, finder.repo.encoding)[:])
    if rows != earlier:
        cache.put(name, (name, finder.repo.encoding), rows)
    return {path: Glance(*glance) for path, ((_, stamp, _), glance) in rows.items() if stamp}


def _could_be_ours(path: str) -> bool:
    is_paperwork = not _TOOLS_FOLDERS.isdisjoint(path.split("/"))
    return not (is_paperwork or holds_no_tasks_of_ours(path) or is_among_prompts(path) or PathWords(path).is_a_sample)


def _glance_at(file: str, encoding: str) -> Glance:
    """A link seems empty."""
    try:
        data = None if os.path.islink(file) else read_regular(file, MAX_BYTES)
        decoded = decode(data or b"", encoding)
        text = decoded.text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
        has_boxes = re.search(_BOX, text) is not None
        may_have_statuses = PathWords(os.path.basename(file)).has_the_name_of_a_plan
        document = _read(decoded.lines) if has_boxes or may_have_statuses else None
    except (OSError, WtodoError):
        return Glance(has_a_list=True)  # for all we know, so a plan that cannot be read is still named
    unfinished = sum(task.unfinished for task in document.tasks) if document else 0
    ticked = sum(task.state == State.DONE for task in document.tasks) if document else 0
    # Statuses are a guess, which is trusted only if the file has both kinds.
    if document and document.is_boxless and not (may_have_statuses and unfinished and ticked):
        unfinished = ticked = 0
    status = re.match(_STATUS, text)
    return Glance(unfinished, ticked, re.search(_LIST_OR_TABLE, text) is not None, status[1].strip() if status else "")


def _read(lines: list[str]) -> "Document":
    from workspace_todo.formats.registry import read_markdown  # slow to load, and needed only when a file has changed

    return read_markdown(lines, "", Trust.EXPLICIT)
