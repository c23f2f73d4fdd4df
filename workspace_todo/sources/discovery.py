"""Finding a repo's sources: what each kind finds, less what is not the repo's own, as `sources` adjusts it."""

import os
import posixpath
from typing import Any, NamedTuple

from workspace_todo.sources.bookkeeping import BOOKKEEPING_NAMES
from workspace_todo.sources.finder import MAX_FOLDERS, ListFinder, SourceFinder
from workspace_todo.sources.forges.stored import PARTS, StoredCopy
from workspace_todo.sources.naming import names_from, settle_names
from workspace_todo.sources.registry import KINDS, kind_named
from workspace_todo.sources.source import Found
from workspace_todo.system.git.ignoring import ignored_folders
from workspace_todo.system.storage.files import is_within, size_or_zero
from workspace_todo.system.storage.spelling import real_path
from workspace_todo.system.storage.versions import Version, version_of
from workspace_todo.workspace.model import Repo, Workspace

MAX_FILES = 10_000
MAX_TOTAL_BYTES = 256 * 1024 * 1024
_HOW_TO_NARROW = 'Leave some out with `sources = ["!folder/"]` in WORKSPACE.toml.'


class SourceEntry(NamedTuple):
    """All that is needed to make a `Source`. Its paths are whole."""

    kind: str
    path: str
    real_path: str
    names: list[str]
    """The present one first."""
    parts: list[str]
    is_selected: bool


class Discovery(NamedTuple):
    entries: list[SourceEntry]
    """The main file first."""
    omitted: list[tuple[tuple[Any, ...], tuple[Any, ...]]]
    """The candidates that do not count: each a `SourceEntry` and an `Omission` as plain data."""
    warnings: list[tuple[str, str]]
    """Each is a cause and a remedy."""
    versions: list[Version]
    """Of the folders and files that the answer rests on."""
    top_checksum: int | None
    """Of the names in the repo's own folder."""

    def as_plain_data(self) -> tuple[Any, ...]:
        return [tuple(entry) for entry in self.entries], *self[1:]

    @classmethod
    def from_plain_data(cls, data: tuple[Any, ...]) -> "Discovery":
        entries, *others = data
        return cls([SourceEntry(*entry) for entry in entries], *others)


class _PossibleSource(NamedTuple):
    kind: str
    found: Found


def discover(workspace: Workspace, repo: Repo) -> Discovery:
    finder = SourceFinder(repo, workspace)
    kinds = [kind for kind in KINDS if repo.sources is not None or kind_named(kind).may_be_main]
    everything = _found_by_each(finder, kinds)
    main = next(candidate for candidate in everything if not candidate.found.names)
    others: dict[str, _PossibleSource] = {}
    if repo.sources is not None:
        for candidate in everything:
            others.setdefault(candidate.found.path, candidate)
        del others[finder.main]
        for path in _ignored(finder, [found for _, found in others.values()], workspace.git_timeout):
            del others[path]
        others = _as_configured(finder, others)
    own = _the_repos_own(workspace, finder, list(others.values()))

    warnings = _what_may_be_missed(workspace, finder, kinds)
    if excess := _past_the_limits(finder, [found for _, found in own if not found.omission]):
        warnings.append((f"only the main file of {repo.name} is read, since it has {excess}", _HOW_TO_NARROW))
        own = []
    own += _copies(workspace, finder)
    names = _names_of(own)
    entries, omitted = [], []
    for candidate in own:
        entry = _entry(finder, candidate, names[candidate.found.path])
        if omission := candidate.found.omission:
            omitted.append((tuple(entry), tuple(omission)))
        else:
            entries.append(entry)
    entries.sort(key=lambda entry: entry.names[0].casefold())
    entries.insert(0, _entry(finder, main, [""]))
    return Discovery(entries, omitted, warnings, list(finder.versions.values()), finder.top_checksum)


def _found_by_each(finder: SourceFinder, kinds: list[str]) -> list[_PossibleSource]:
    everything = []
    for kind in kinds:
        source_class = kind_named(kind)
        for found in list(source_class.find(finder)):
            everything.append(_PossibleSource(kind, found))
            # What lies beside a plan is its tool's paperwork.
            finder.take([posixpath.dirname(found.path) if source_class.is_plan else found.path])
    return everything


def _names_of(sources: list[_PossibleSource]) -> dict[str, list[str]]:
    """What is found by content comes and goes, so it must not change what the others are called."""
    by_content = {found.path: found.names for kind, found in sources if kind_named(kind).is_found_by_content}
    # A copy may come later still, and its numbers must not take over the refs of a folder that is called `issues`.
    copies = {kind for kind, _ in sources if kind in PARTS}
    by_content = {path: names for path, names in by_content.items() if names[0].casefold() not in copies}
    names = settle_names({found.path: found.names for _, found in sources if found.path not in by_content})
    return names | settle_names(by_content, taken=[name for some in names.values() for name in some])


def _copies(workspace: Workspace, finder: SourceFinder) -> list[_PossibleSource]:
    """The parts of the copy of its forge's issues. Their paths are whole."""
    if not finder.repo.issues:
        return []
    paths = {part: StoredCopy(workspace.state, finder.repo.name).path_of(part) for part in PARTS}
    finder.versions.update((path, version_of(path)) for path in paths.values())
    present = {part: path for part, path in paths.items() if os.path.lexists(path)}
    return [_PossibleSource(part, Found(path, (part, f"forge/{part}"))) for part, path in present.items()]


def _entry(finder: SourceFinder, candidate: _PossibleSource, names: list[str]) -> SourceEntry:
    path = finder.absolute(candidate.found.path)
    parts = [finder.absolute(part) for part in candidate.found.parts]
    is_selected = candidate.found.path in finder.selected
    return SourceEntry(candidate.kind, path, os.path.realpath(path), names, parts, is_selected)


def _what_may_be_missed(workspace: Workspace, finder: SourceFinder, kinds: list[str]) -> list[tuple[str, str]]:
    """A cause and a remedy for each place where the search fell short."""
    warnings = [
        (
            f"{finder.absolute(folder)} has over {MAX_FOLDERS:,} folders, so not all were searched",
            "Name the folder in the `sources` pattern.",
        )
        for folder in finder.cut_short
    ]
    warnings += [(cause, _HOW_TO_NARROW) for cause in finder.shortfalls]
    if hidden := _hidden_by_sparse_checkout(workspace, finder, kinds):
        more = f" and {len(hidden) - 1} more" if len(hidden) > 1 else ""
        cause = f"its sparse checkout leaves out {hidden[0]}{more}, so any tasks there are not shown"
        warnings.append((cause, "Bring them in with `git sparse-checkout add`."))
    if failure := finder.git_failure:
        cause = f"task files in its subfolders may be missed: {failure.cause}"
        warnings.append((cause, failure.remedy or "Run `git ls-files` there to see why."))
    return warnings


def _hidden_by_sparse_checkout(workspace: Workspace, finder: SourceFinder, kinds: list[str]) -> list[str]:
    """The files that would be sources if they were on disk. The main file says for itself that it is missing."""
    reads_only_main = finder.repo.sources is None and finder.is_file(finder.main)
    if reads_only_main or not finder.left_out:
        return []
    whole = ListFinder(finder.repo, finder.tracked)
    sources = {
        found.path: _PossibleSource(kind, found)
        for kind in kinds
        for found in kind_named(kind).find(whole)
        if found.names
    }
    own = _the_repos_own(workspace, finder, list(_as_configured(whole, sources).values()))
    return sorted(finder.left_out.intersection(part for _, found in own for part in found.files))


def _ignored(finder: SourceFinder, sources: list[Found], timeout: float) -> list[str]:
    """The paths of those that git does not track, and that lie in a folder which it ignores."""
    folders = {
        found.path: finder.absolute(found.path if found.parts else posixpath.dirname(found.path))
        for found in sources
        if (found.parts or "/" in found.path) and finder.tracked.isdisjoint(found.files)
        if finder.selected.isdisjoint(found.parts)
    }
    if not (folders and finder.checkout):
        return []
    ignored, rules = ignored_folders(finder.checkout, [finder.repo.path, *set(folders.values())], timeout)
    finder.versions.update((version[0], version) for version in rules)
    # A member with no git of its own may lie in a folder that the checkout around it ignores whole.
    return [] if finder.repo.path in ignored else [path for path, folder in folders.items() if folder in ignored]


def _as_configured(finder: SourceFinder, found: dict[str, _PossibleSource]) -> dict[str, _PossibleSource]:
    """With the files that the repo's `sources` patterns add, and without those that they leave out."""
    if not finder.repo.sources:
        return found
    rules = finder.patterns
    in_a_folder = {part for candidate in found.values() for part in candidate.found.parts}
    added = {
        path: _PossibleSource("todo", _named_file(path))
        for path in sorted(finder.selected)
        if path != finder.main and path not in in_a_folder
    }
    kept = {}
    for path, (kind, source) in (added | found).items():
        if not all(map(rules.leaves_out, source.files)):
            parts = tuple(part for part in source.parts if not rules.leaves_out(part))
            kept[path] = _PossibleSource(kind, source._replace(parts=parts))
    return kept


def _named_file(path: str) -> Found:
    folder, name = posixpath.split(path)
    return Found(path, (*names_from(posixpath.splitext(name)[0].lower(), folder), path))


def _the_repos_own(workspace: Workspace, finder: SourceFinder, sources: list[_PossibleSource]) -> list[_PossibleSource]:
    """Without what belongs to a repo inside it, to another member, or to wtodo, and with no file twice."""
    repo = finder.repo
    if not sources:
        return []
    others = [other for other in workspace.repos if other.name != repo.name]
    if next((one for one in workspace.repos if one.path == repo.path), repo).name != repo.name:
        # Of the members in one folder, the first has what the conventions find there.
        sources = [candidate for candidate in sources if finder.patterns.selects(candidate.found.path)]
    inner = [other.path for other in others if other.path != repo.path and is_within(other.path, repo.path)]
    taken = {other.main_path() for other in others if other.todo or other.path == repo.path}
    taken |= {real_path(finder.absolute(finder.main)), workspace.working_file}
    own = []
    for kind, found in sorted(sources, key=lambda one: os.path.islink(finder.absolute(one.found.path))):
        path = finder.absolute(found.path)
        real = real_path(path)
        is_anothers = any(is_within(path, folder) for folder in inner) or _is_in_a_nested_repo(finder, found.path)
        if not (is_anothers or real in taken or _is_bookkeeping(found.path)):
            own.append(_PossibleSource(kind, found))
            taken.add(real)
    return own


def _is_in_a_nested_repo(finder: SourceFinder, path: str) -> bool:
    if path in finder.tracked:
        return False
    folders = path.split("/")
    above = ("/".join(folders[:depth]) for depth in range(1, len(folders) + 1))
    return any(os.path.lexists(finder.absolute(f"{folder}/.git")) for folder in above)


def _is_bookkeeping(path: str) -> bool:
    return path.endswith("-archive.md") or any(part in BOOKKEEPING_NAMES for part in path.split("/"))


def _past_the_limits(finder: SourceFinder, sources: list[Found]) -> str | None:
    files = [(found, part) for found in sources for part in found.files]
    if len(files) > MAX_FILES:
        return f"{len(files):,} other files that may hold tasks, and the limit is {MAX_FILES:,}"
    # A file that is too large alone is refused alone.
    sizes = (size_or_zero(finder.absolute(part)) for _, part in files)
    if sum(size for size in sizes if size <= MAX_TOTAL_BYTES // 4) > MAX_TOTAL_BYTES:
        return f"over {MAX_TOTAL_BYTES >> 20} MB of other files that may hold tasks"
    return None
