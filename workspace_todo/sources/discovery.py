"""Finding a repo's sources: what each kind finds, less what is not the repo's own, as `sources` adjusts it."""

import os
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from workspace_todo.sources.bookkeeping import BOOKKEEPING_NAMES
from workspace_todo.sources.finder import MAX_FOLDERS, ListFinder, SourceFinder
from workspace_todo.sources.naming import names_from, settle_names
from workspace_todo.sources.registry import KINDS, kind_named
from workspace_todo.sources.source import Found
from workspace_todo.system.git.ignoring import ignored_folders
from workspace_todo.system.storage.files import is_within, size_or_zero
from workspace_todo.system.storage.versions import Version
from workspace_todo.workspace.model import Repo, Workspace

MAX_FILES = 10_000
MAX_TOTAL_BYTES = 256 * 1024 * 1024
_TEXT_SUFFIXES = ("", ".md", ".markdown", ".mdx", ".txt", ".text", ".org", ".rst", ".todo")
_HOW_TO_NARROW = 'Leave some out with `sources = ["!folder/"]` in WORKSPACE.toml.'

Row = tuple[str, str, str, list[str], list[str]]
"""A source as plain data: its kind, its path, its real path, its names with the present one first, and its parts."""


class Discovery(NamedTuple):
    rows: list[Row]
    """The main file first."""
    warnings: list[tuple[str, str]]
    """Each is a cause and a remedy."""
    versions: list[Version]
    top_checksum: int | None


def discover(workspace: Workspace, repo: Repo) -> Discovery:
    finder = SourceFinder(repo, workspace.cache, workspace.git_timeout)
    kinds = [kind for kind in KINDS if repo.sources is not None or kind_named(kind).may_be_main]
    everything = [(kind, found) for kind in kinds for found in kind_named(kind).find(finder)]
    main_kind = next(kind for kind, found in everything if not found.names)
    others: dict[str, tuple[str, Found]] = {}
    if repo.sources is not None:
        for kind, found in everything:
            others.setdefault(found.path, (kind, found))
        del others[finder.main]
        for path in _ignored(finder, [found for _, found in others.values()], workspace.git_timeout):
            del others[path]
        others = _as_configured(finder, others)
    own = _the_repos_own(workspace, finder, list(others.values()))

    warnings = [
        (
            f"{finder.absolute(folder)} has over {MAX_FOLDERS:,} folders, so not all were searched",
            "Name the folder in the `sources` pattern.",
        )
        for folder in finder.cut_short
    ]
    if hidden := _hidden_by_sparse_checkout(workspace, finder, kinds):
        more = f" and {len(hidden) - 1} more" if len(hidden) > 1 else ""
        cause = f"its sparse checkout leaves out {hidden[0]}{more}, so any tasks there are not shown"
        warnings.append((cause, "Bring them in with `git sparse-checkout add`."))
    if failure := finder.git_failure:
        cause = f"task files in its subfolders may be missed: {failure.cause}"
        warnings.append((cause, failure.remedy or "Run `git ls-files` there to see why."))
    if excess := _past_the_limits(finder, [found for _, found in own]):
        warnings.append((f"only the main file of {repo.name} is read, since it has {excess}", _HOW_TO_NARROW))
        own = []
    names = settle_names({found.path: found.names for _, found in own})
    rows = [_row(finder, kind, found, names[found.path]) for kind, found in own]
    rows.sort(key=lambda row: row[3][0].casefold())
    main = _row(finder, main_kind, Found(finder.main, ()), [""])
    return Discovery([main, *rows], warnings, list(finder.versions.values()), finder.top_checksum)


def _row(finder: SourceFinder, kind: str, found: Found, names: list[str]) -> Row:
    path = finder.absolute(found.path)
    return kind, path, os.path.realpath(path), names, [finder.absolute(part) for part in found.parts]


def _hidden_by_sparse_checkout(workspace: Workspace, finder: SourceFinder, kinds: list[str]) -> list[str]:
    """The files that would be sources if they were on disk. The main file says for itself that it is missing."""
    reads_only_main = finder.repo.sources is None and finder.is_file(finder.main)
    if reads_only_main or not finder.left_out:
        return []
    whole = ListFinder(finder.repo, finder.tracked)
    sources = {found.path: (kind, found) for kind in kinds for found in kind_named(kind).find(whole) if found.names}
    own = _the_repos_own(workspace, finder, list(_as_configured(whole, sources).values()))
    return sorted(finder.left_out.intersection(part for _, found in own for part in found.parts or [found.path]))


def _ignored(finder: SourceFinder, sources: list[Found], timeout: float) -> list[str]:
    """The paths of those that git does not track, and that lie in a folder which it ignores."""
    folders = {
        found.path: finder.absolute(found.path if found.parts else posixpath.dirname(found.path))
        for found in sources
        if (found.parts or "/" in found.path) and finder.tracked.isdisjoint(found.parts or [found.path])
    }
    if not (folders and finder.checkout):
        return []
    ignored, rules = ignored_folders(finder.checkout, [finder.repo.path, *set(folders.values())], timeout)
    finder.versions.update((version[0], version) for version in rules)
    # A member with no git of its own may lie in a folder that the checkout around it ignores whole.
    return [] if finder.repo.path in ignored else [path for path, folder in folders.items() if folder in ignored]


def _as_configured(finder: SourceFinder, found: dict[str, tuple[str, Found]]) -> dict[str, tuple[str, Found]]:
    """The last pattern that matches a path decides, as in a .gitignore."""
    patterns = finder.repo.sources
    if not patterns:
        return found
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines(patterns)
    in_a_folder = {part for _, source in found.values() for part in source.parts}
    added = {
        path: ("todo", _named_file(path))
        for path in _files_that_may_match(finder, patterns)
        if path != finder.main and path not in in_a_folder and spec.check_file(path).include
    }
    return {
        path: (kind, source._replace(parts=tuple(p for p in source.parts if spec.check_file(p).include is not False)))
        for path, (kind, source) in (added | found).items()
        if any(spec.check_file(part).include is not False for part in source.parts or [path])
    }


def _named_file(path: str) -> Found:
    folder, name = posixpath.split(path)
    return Found(path, (*names_from(posixpath.splitext(name)[0].lower(), folder), path))


def _files_that_may_match(finder: SourceFinder, patterns: tuple[str, ...]) -> Iterator[str]:
    for pattern in (pattern for pattern in patterns if not pattern.startswith("!")):
        literal = re.split(r"[*?\[\\]", pattern.lstrip("/"))[0]
        if literal == pattern.lstrip("/") and "/" in pattern and finder.is_file(literal):
            yield literal
            continue
        for path in finder.files_below(posixpath.dirname(literal)):
            if posixpath.splitext(path)[1].lower() in _TEXT_SUFFIXES and not posixpath.basename(path).startswith("."):
                yield path


def _the_repos_own(
    workspace: Workspace, finder: SourceFinder, sources: list[tuple[str, Found]]
) -> list[tuple[str, Found]]:
    """Without what belongs to a repo inside it, to another member, or to wtodo, and with no file twice."""
    repo = finder.repo
    if not sources:
        return []
    others = [other for other in workspace.repos if other.name != repo.name]
    if next((one for one in workspace.repos if one.path == repo.path), repo).name != repo.name:
        # Of the members in one folder, the first has what the conventions find there.
        sources = [(kind, found) for kind, found in sources if _is_named(repo, found.path)]
    inner = [other.path for other in others if other.path != repo.path and is_within(other.path, repo.path)]
    taken = {other.main_path() for other in others if other.todo or other.path == repo.path}
    taken |= {os.path.realpath(finder.absolute(finder.main)), workspace.working_file}
    own = []
    for kind, found in sorted(sources, key=lambda source: os.path.islink(finder.absolute(source[1].path))):
        path = finder.absolute(found.path)
        real = os.path.realpath(path)
        is_anothers = any(is_within(path, folder) for folder in inner) or _is_in_a_nested_repo(finder, found.path)
        if not (is_anothers or real in taken or _is_bookkeeping(found.path)):
            own.append((kind, found))
            taken.add(real)
    return own


def _is_named(repo: Repo, path: str) -> bool:
    if not repo.sources:
        return False
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(repo.sources).match_file(path)


def _is_in_a_nested_repo(finder: SourceFinder, path: str) -> bool:
    if path in finder.tracked:
        return False
    folders = path.split("/")
    above = ("/".join(folders[:depth]) for depth in range(1, len(folders) + 1))
    return any(os.path.lexists(finder.absolute(f"{folder}/.git")) for folder in above)


def _is_bookkeeping(path: str) -> bool:
    return path.endswith("-archive.md") or any(part in BOOKKEEPING_NAMES for part in path.split("/"))


def _past_the_limits(finder: SourceFinder, sources: list[Found]) -> str | None:
    files = [(found, part) for found in sources for part in found.parts or [found.path]]
    if len(files) > MAX_FILES:
        return f"{len(files):,} other files that may hold tasks, and the limit is {MAX_FILES:,}"
    # A file that is too large alone is refused alone.
    sizes = (size_or_zero(finder.absolute(part)) for _, part in files)
    if sum(size for size in sizes if size <= MAX_TOTAL_BYTES // 4) > MAX_TOTAL_BYTES:
        return f"over {MAX_TOTAL_BYTES >> 20} MB of other files that may hold tasks"
    return None
